"""All that the report knows about the engines."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Engine:
    name: str  # as in `ecc2k --engine`, and in the budget file
    iterations_per_step: int  # of one thread
    later_parameters: tuple[int, ...] = ()  # the values of the 32-bit parameters that follow the step count
    # ptxas unrolls a loop up to 16 times. These counts differ by whole trips of any such loop, and leave no remainder.
    few_and_many_steps: tuple[int, int] = (16, 32)
    tile_bytes: int = 0  # the shared memory that it is launched with, for each warp


_DEFAULT_BATCH = 32

# By the walk kernel for m = 131, whose first parameter is a 32-bit step count.
ENGINES = {
    "ecc2k::hybrid::walk_kernel<131>": Engine("hybrid", iterations_per_step=16, tile_bytes=17_408),
    "ecc2k::lean::walk_kernel<131>": Engine("hybrid-lean", iterations_per_step=16, tile_bytes=8_192),
    # A step is long, and its loop is never unrolled.
    "ecc2k::bitsliced::walk_kernel<131>": Engine("bitsliced", _DEFAULT_BATCH, (_DEFAULT_BATCH,), (1, 2), 6_784),
}
