"""How many warps of a walk kernel an SM holds. The engines run one block on each."""

from sass.binary import Kernel
from sass.engines import Engine

_WARP = 32
_MOST_THREADS = 1024
_SCHEDULERS = 4
# A scheduler has this many registers for each lane, and gives them out in eights.
_REGISTERS, _REGISTER_UNIT = 512, 8
# The most that a block can opt in to.
_SHARED_KIB = {"sm_75": 64, "sm_80": 163, "sm_86": 99, "sm_89": 99, "sm_90": 227, "sm_100": 227, "sm_120": 99}


def warps_per_sm(kernel: Kernel, engine: Engine) -> int | None:
    """The fewest that its launch bounds, registers and tile allow, if the architecture's shared memory is known."""
    if kernel.arch not in _SHARED_KIB:
        return None
    units = -(-kernel.registers // _REGISTER_UNIT)
    return min(
        (kernel.most_threads or _MOST_THREADS) // _WARP,
        _REGISTERS // (units * _REGISTER_UNIT) * _SCHEDULERS,
        _SHARED_KIB[kernel.arch] * 1024 // max(engine.tile_bytes, 1),
    )
