"""Dynamic counts, against figures worked out by hand."""

from dataclasses import replace

import pytest
from listings import STEPS, kernel
from sass.binary import read_kernels
from sass.engines import Engine
from sass.errors import AnalysisError
from sass.figures import count

PER_STEP = Engine("test", iterations_per_step=1)


def mean(products_in_step):
    """The report counts steps 16 to 31."""
    return sum(map(products_in_step, range(16, 32))) / 16


def step_loop(body, arch="sm_90"):
    """The loop itself costs two ALU instructions and a branch."""
    text = f"""
        MOV R0, {STEPS}
        .L_step:
        {body.strip()}
        IADD3 R0, R0, -0x1, RZ
        ISETP.NE.AND P6, PT, R0, RZ, PT
        @P6 BRA `(.L_step)
        EXIT
    """
    return kernel(text, arch)


@pytest.fixture(scope="module")
def compiled(build):
    """Each kernel of loops.cu by name, for all five architectures."""
    kernels = list(read_kernels(build("loops.cu")))

    def named(name):
        found = [kernel for kernel in kernels if kernel.name == name]
        assert [kernel.arch for kernel in found] == ["sm_80", "sm_86", "sm_90", "sm_100", "sm_120"]
        return found

    return named


@pytest.mark.parametrize(
    ("name", "products"),
    [
        ("nested", 5 * 7),
        ("triangular", 55),
        ("doubling", 1 + 2 + 4 + 8 + 16),
        ("unrolled", 1),
        ("calling", 2 * 3),
        ("dividing", mean(lambda s: s % 7 + s // 3)),
        ("clamping", mean(lambda s: min(max((s - 24) >> 1, -3), 2) + 3)),
        ("masking", mean(lambda s: (s & 7) + 1 + ((s ^ s >> 2) & 5))),
        ("wide", mean(lambda s: len(range(s << 29, 0x500000000, 0x70000001)))),
    ],
)
def test_products_in_a_step(compiled, name, products):
    assert [count(kernel, PER_STEP).clmad for kernel in compiled(name)] == [products] * 5


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("steered_by_data", "branches on a value that is not known"),
        ("steered_by_lane", "branches on a value that is not known"),
        ("floating", "DADD.* has an unclassified opcode"),
    ],
)
def test_refuses_to_guess(compiled, name, message):
    for refused in compiled(name):
        with pytest.raises(AnalysisError, match=message):
            count(refused, PER_STEP)


@pytest.mark.parametrize(
    ("changes", "tile_bytes", "warps"),
    [
        ({}, 0, 32),
        ({"most_threads": 384}, 0, 12),
        ({"registers": 168}, 0, 12),
        ({"registers": 169}, 0, 8),
        ({"arch": "sm_86"}, 8192, 12),
        ({"arch": "sm_86"}, 8449, 11),
        ({"arch": "sm_999"}, 8192, None),
    ],
)
def test_warps_are_the_fewest_that_any_limit_allows(changes, tile_bytes, warps):
    walk = replace(step_loop("NOP"), **changes)
    assert count(walk, replace(PER_STEP, tile_bytes=tile_bytes)).warps_per_sm == warps


def test_every_pipe():
    body = """
        LOP3.LUT R2, R2, R3, RZ, 0x3c, !PT
        @P0 SHF.L.U32 R2, R2, 0x1, RZ
        IMAD R2, R2, R3, RZ
        IMAD.WIDE.U32 R4, R2, R3, R4
        IMAD.HI.U32 R2, R2, R3, RZ
        CLMAD.LO R4, R4, R6, RZ
        LDS.128 R8, [R2]
        STS.64 [R2], R8
        LDS.U8 R8, [R2]
        SHFL.BFLY PT, R2, R2, 0x1, 0x1f
        LDG.E R2, desc[UR4][R4.64]
        UIADD3 UR6, UR6, 0x1, URZ
    """
    figures = count(step_loop(body), Engine("test", iterations_per_step=2))
    assert (figures.alu, figures.imad, figures.clmad, figures.shared, figures.issue) == (2, 2.5, 0.5, 4, 7.5)
    assert figures.loop_bytes == 15 * 16
    assert (figures.floor_clocks, figures.bound_by) == (4 / 32, "shared")


@pytest.mark.parametrize(
    ("arch", "clocks", "pipe", "omitted"),
    [
        ("sm_80", 9 / 128, "issue", ["clmad"]),
        ("sm_86", 6 / 2, "clmad", []),
        ("sm_90", 6 / 30, "clmad", []),
        ("sm_100", 6 / 29, "clmad", []),
        ("sm_120", 6 / 2, "clmad", []),
    ],
)
def test_floor_follows_the_architecture(arch, clocks, pipe, omitted):
    figures = count(step_loop("CLMAD.LO R4, R4, R6, RZ\n" * 6, arch), PER_STEP)
    assert (figures.floor_clocks, figures.bound_by, figures.floor_omits) == (clocks, pipe, omitted)


SPILLED_COUNTER = """
    MOV R2, 0x5
    STL [R1+0x8], R2
    .L_inner:
    CLMAD.LO R2, R4, R6, RZ
    {}
    LDL.LU R2, [R1+0x8]
    IADD3 R2, R2, -0x1, RZ
    STL [R1+0x8], R2
    ISETP.GT.AND P0, PT, R2, RZ, PT
    @P0 BRA `(.L_inner)
"""


def test_follows_a_counter_through_the_stack():
    assert count(step_loop(SPILLED_COUNTER.format("STL.64 [R1], R2")), PER_STEP).clmad == 5


@pytest.mark.parametrize(
    "store", ["STL.64 [R1+0x4], R2", "STL [R9], RZ", "STL.U8 [R1+0x9], RZ", "@P3 STL [R1+0x8], RZ"]
)
def test_forgets_a_counter_that_may_be_overwritten(store):
    with pytest.raises(AnalysisError, match="not known"):
        count(step_loop(SPILLED_COUNTER.format(store)), PER_STEP)


@pytest.mark.parametrize("write", ["@P3 MOV R0, 0x1", "POPC R0, R0", "IMAD.SAT R0, R0, 0x1, RZ", "LDS R0, [R0]"])
def test_forgets_a_register_that_it_cannot_follow(write):
    with pytest.raises(AnalysisError, match="not known"):
        count(step_loop(write), PER_STEP)


def test_a_converged_warp_skips_the_divergent_path():
    body = """
        BRA.DIV UR4, `(.L_diverged)
        CLMAD.LO R4, R4, R6, RZ
        .L_diverged:
    """
    assert count(step_loop(body), PER_STEP).clmad == 1


def test_refuses_a_kernel_that_ignores_the_step_count():
    with pytest.raises(AnalysisError, match="does not count the trips"):
        count(kernel("EXIT"), PER_STEP)


def test_refuses_an_endless_loop(monkeypatch):
    monkeypatch.setattr("sass.trace._MOST_INSTRUCTIONS", 1000)
    with pytest.raises(AnalysisError, match="still running"):
        count(step_loop("MOV R0, 0x7"), PER_STEP)
