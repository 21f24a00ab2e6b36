"""The throughput model: what an instruction costs, and the floor that the costs set."""

from collections.abc import Mapping

from sass.listing import Instruction
from sass.opcodes import Pipe, data_words, pipe_of

# Lanes per SM clock. Shared memory is in four-byte words.
_LANES = {Pipe.ALU: 64, Pipe.IMAD: 64, Pipe.SHARED: 32, Pipe.ISSUE: 128}
# From published probes, of which there is none for sm_80. sm_89 is presumed to be like its neighbours.
_CLMAD_LANES = {"sm_86": 2, "sm_89": 2, "sm_90": 30, "sm_100": 29, "sm_120": 2}


def cost(instruction: Instruction) -> dict[Pipe, int]:
    """The slots that one thread's instruction takes. A false guard does not give them back."""
    pipe = pipe_of(instruction)
    slots = 1
    if pipe is Pipe.SHARED:
        slots = data_words(instruction)
    elif pipe is Pipe.IMAD and {"WIDE", "HI"}.intersection(instruction.modifiers):
        slots = 2
    return {pipe: slots, Pipe.ISSUE: 1}


def lanes(arch: str) -> dict[Pipe, int]:
    """The width of each pipe whose width is known."""
    return _LANES | ({Pipe.CLMAD: _CLMAD_LANES[arch]} if arch in _CLMAD_LANES else {})


def floor(slots: Mapping[Pipe, float], arch: str) -> tuple[float, Pipe]:
    """The SM clocks that the busiest pipe of known width needs, and that pipe."""
    clocks = {pipe: slots[pipe] / width for pipe, width in lanes(arch).items()}
    busiest = max(clocks, key=clocks.__getitem__)
    return clocks[busiest], busiest
