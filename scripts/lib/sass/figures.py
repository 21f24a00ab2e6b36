"""The figures of one walk kernel, and their table."""

from collections.abc import Sequence
from dataclasses import dataclass

from sass import pipes
from sass.binary import Kernel
from sass.engines import Engine
from sass.listing import INSTRUCTION_BYTES
from sass.occupancy import warps_per_sm
from sass.opcodes import Pipe
from sass.trace import runs_per_step


@dataclass(frozen=True)
class Figures:
    """The field names are those of the JSON output and of the budget file. Pipes and clocks are per iteration."""

    engine: str
    arch: str
    alu: float
    imad: float
    clmad: float
    shared: float
    issue: float
    registers: int
    spill_bytes: int
    loop_bytes: int
    floor_clocks: float
    bound_by: str
    floor_omits: list[str]  # the pipes in use whose width is unknown on this architecture
    tile_bytes: int
    warps_per_sm: int | None


def count(kernel: Kernel, engine: Engine) -> Figures:
    loop = runs_per_step(kernel, engine)
    slots = dict.fromkeys(Pipe, 0.0)
    for instruction, runs in loop:
        for pipe, cost in pipes.cost(instruction).items():
            slots[pipe] += runs * cost / engine.iterations_per_step
    clocks, busiest = pipes.floor(slots, kernel.arch)
    return Figures(
        engine=engine.name,
        arch=kernel.arch,
        alu=slots[Pipe.ALU],
        imad=slots[Pipe.IMAD],
        clmad=slots[Pipe.CLMAD],
        shared=slots[Pipe.SHARED],
        issue=slots[Pipe.ISSUE],
        registers=kernel.registers,
        spill_bytes=kernel.spill_bytes,
        loop_bytes=len(loop) * INSTRUCTION_BYTES,
        floor_clocks=clocks,
        bound_by=busiest.value,
        floor_omits=[pipe.value for pipe in Pipe if slots[pipe] and pipe not in pipes.lanes(kernel.arch)],
        tile_bytes=engine.tile_bytes,
        warps_per_sm=warps_per_sm(kernel, engine),
    )


def format_table(rows: Sequence[Figures]) -> str:
    header = ["engine", "arch", "ALU", "IMAD", "CLMAD", "shared", "issue"]
    header += ["registers", "spill bytes", "loop bytes", "warps/SM", "floor", "bound by"]
    cells = [header, *map(_cells, rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(cell.rjust(width) for cell, width in zip(line, widths, strict=True)) for line in cells]
    notes = [
        "Counts are per iteration at m = 131; shared memory and shuffles are in words.",
        "The floor is the busiest pipe's SM clocks per iteration. It is a bound, not a measurement.",
    ]
    omitted = dict.fromkeys((row.arch, pipe) for row in rows for pipe in row.floor_omits)
    notes += [f"* The {pipe.upper()} rate of {arch} is unknown, so this floor leaves it out." for arch, pipe in omitted]
    return "\n".join([*lines, "", *notes])


def _cells(row: Figures) -> list[str]:
    return [
        row.engine,
        row.arch,
        *(f"{slots:.1f}" for slots in (row.alu, row.imad, row.clmad, row.shared, row.issue)),
        *map(str, (row.registers, row.spill_bytes, row.loop_bytes)),
        str(row.warps_per_sm or "?"),
        f"{row.floor_clocks:.2f}{'*' if row.floor_omits else ' '}",
        row.bound_by,
    ]
