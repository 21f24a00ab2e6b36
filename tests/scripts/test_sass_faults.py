"""The two searches for ptxas's clmad fault: unwritten registers in SASS, and trivial multiplicands in PTX."""

import pytest
from listings import code
from sass.binary import read_kernels, read_ptx
from sass.errors import AnalysisError
from sass.multiplicands import trivial_multiplicands
from sass.unwritten import unwritten_reads

PROLOGUE = """
    S2R R0, SR_TID.X
    ISETP.EQ.AND P0, PT, R0, RZ, PT
    ISETP.GT.AND P1, PT, R0, 0x7, PT
"""


def unwritten(text):
    """The registers that are read too early. R0, P0 and P1 hold data; a semicolon ends a line."""
    listing = PROLOGUE + "\n".join(text.split(";")) + "\nEXIT"
    return [read.register for read in unwritten_reads(code(listing))]


@pytest.mark.parametrize(
    ("text", "registers"),
    [
        ("MOV R2, R3", ["R3"]),
        ("IADD3 R2, R2, 0x1, RZ", ["R2"]),
        ("MOV R2, UR4", ["UR4"]),
        ("@P2 MOV R2, RZ", ["P2"]),
        ("MOV R2, RZ; CLMAD.LO R4, R2, R2, RZ", ["R3"]),
        ("CS2R R4, SRZ; MOV R6, RZ; STS.128 [R0], R4", ["R7"]),
        ("LDS.128 R4, [R0]; STS.64 [R0], R6", []),
        ("MOV R2, RZ; LDG.E R4, desc[UR4][R2.64]", ["R3", "UR4", "UR5"]),
        ("MOV R2, RZ; IMAD.WIDE R4, R0, R0, R2; MOV R6, R5", ["R3"]),
        ("@!PT LDS RZ, [R9]", []),
        ("LOP3.LUT R9, R9, 0xfffffffd, RZ, 0xc0, !PT", []),
        ("LOP3.LUT R8, R9, 0xfffffffd, RZ, 0xc0, !PT", ["R9"]),
        ("LOP3.LUT R9, R9, 0xffff, RZ, 0xc0, !PT", ["R9"]),
    ],
)
def test_operands(text, registers):
    assert unwritten(text) == registers


@pytest.mark.parametrize(
    ("writes", "read", "registers"),
    [
        ("@P0 MOV R2, RZ", "MOV R3, R2", ["R2"]),
        ("@P0 MOV R2, RZ", "@P0 MOV R3, R2", []),
        ("@P0 MOV R2, RZ", "@!P0 MOV R3, R2", ["R2"]),
        ("@P0 MOV R2, RZ", "@P1 MOV R3, R2", ["R2"]),
        ("@P0 MOV R2, RZ; @!P0 MOV R2, R0", "MOV R3, R2", []),
        ("@P0 MOV R2, RZ; @P0 IADD3 R2, R2, R0, RZ", "MOV R3, R2", ["R2"]),
        ("@P0 MOV R2, RZ; ISETP.EQ.AND P0, PT, R0, 0x1, PT; @P0 MOV R2, R0", "MOV R3, R2", []),
        (".L_a:; @P0 MOV R2, RZ; ISETP.EQ.AND P0, PT, R0, 0x1, PT; @P1 BRA `(.L_a)", "MOV R3, R2", ["R2"]),
        ("@P0 MOV R2, RZ; ISETP.LT.AND P0, PT, R0, 0x3, PT", "@P0 MOV R3, R2", ["R2"]),
        ("@P0 MOV R2, RZ; @!P0 EXIT", "MOV R3, R2", []),
    ],
)
def test_predicated_writes(writes, read, registers):
    assert unwritten(f"{writes}; {read}") == registers


@pytest.mark.parametrize(
    ("table", "between", "read", "registers"),
    [
        ("0x80", "NOP", "@UP0", []),
        ("0x80", "NOP", "@!UP0", ["UR6"]),
        ("0x8", "NOP", "@UP0", ["UR6"]),
        ("0x80", "UISETP.NE.AND UP0, UPT, URZ, 0x2, UPT", "@UP0", ["UR6"]),
        ("0x80", "ISETP.EQ.AND P2, PT, R0, 0x1, PT", "@UP0", ["UR6"]),
    ],
)
def test_a_copy_of_a_uniform_predicate_stands_for_it(table, between, read, registers):
    copy = f"UISETP.NE.AND UP0, UPT, URZ, 0x1, UPT; PLOP3.LUT P2, PT, PT, PT, UP0, {table}, 0x0"
    assert unwritten(f"{copy}; {between}; @P2 R2UR UR6, R0; {read} UMOV UR4, UR6") == registers


@pytest.mark.parametrize(
    ("text", "registers"),
    [
        ("@P0 BRA `(.L_a); MOV R2, RZ; .L_a:; MOV R3, R2", ["R2"]),
        ("@P0 BRA `(.L_a); MOV R2, RZ; .L_a:; @!P0 MOV R3, R2", []),
        ("@P0 BRA P1, `(.L_a); MOV R2, RZ; .L_a:; @P1 MOV R3, R2", ["R2"]),
        ("@P0 BRA `(.L_a); MOV R2, RZ; BRA `(.L_b); .L_a:; MOV R2, R0; .L_b:; MOV R3, R2", []),
        # The listing has a write before the read, but no path does.
        ("BRA `(.L_a); MOV R2, RZ; .L_a:; MOV R3, R2", ["R2"]),
        ("BRA `(.L_b); .L_a:; MOV R3, R2; EXIT; .L_b:; MOV R2, RZ; BRA `(.L_a)", []),
        # Only the first trip is wrong.
        (".L_a:; MOV R3, R2; MOV R2, R0; @P0 BRA `(.L_a)", ["R2"]),
        ("BRA.DIV ~URZ, `(.L_a); MOV R3, R2; EXIT; .L_a:; MOV R3, R4", ["R2", "R4"]),
        ('CS2R R4, SRZ; BRX R4 -0x50 (*"BRANCH_TARGETS .L_a,.L_b"*); .L_a:; MOV R2, RZ; .L_b:; MOV R3, R2', ["R2"]),
    ],
)
def test_paths(text, registers):
    assert unwritten(text) == registers


def test_each_call_returns_to_its_own_caller():
    call = "CS2R R8, SRZ; CALL.REL.NOINC `($f)"
    text = f"{call}; MOV R2, R4; {call}; IADD3 R3, R2, R5, RZ; EXIT; $f:; MOV R4, RZ; RET.REL.NODEC R8 `(kernel)"
    assert unwritten(text) == ["R5"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("CS2R R4, SRZ; BRX R4 -0x50", "does not say where"),
        ("CALL.ABS.NOINC `(vprintf)", "does not say where"),
        ("$f:; CALL.REL.NOINC `($f)", "recursive"),
        ("HMMA.16816.F32 R4, R8, R12, R4", "unclassified opcode"),
    ],
)
def test_refuses_code_that_it_cannot_follow(text, message):
    with pytest.raises(AnalysisError, match=message):
        unwritten(text)


def test_correct_kernels_with_branches_are_clean(build):
    binary = build("assorted.cu")
    kernels = list(read_kernels(binary))
    assert len(kernels) == 3 * 5
    assert [f"{kernel}: {read}" for kernel in kernels for read in unwritten_reads(kernel.code)] == []
    assert trivial_multiplicands(read_ptx(binary)) == []


def test_the_real_fault_shows_on_every_architecture(build):
    """If a newer ptxas fails this test, it may have lost the fault."""
    kernels = read_kernels(build("engine.cu", "-DFAULT"))
    found = [(kernel.name, kernel.arch, read) for kernel in kernels for read in unwritten_reads(kernel.code)]
    assert [arch for _, arch, _ in found] == ["sm_80", "sm_86", "sm_90", "sm_100", "sm_120"]
    for name, _, read in found:
        assert name == "ecc2k::hybrid::start_kernel<41>"
        assert read.instruction.opcode == "STG"
        low_word = int(read.instruction.operands[1].removeprefix("R"))
        assert read.register == f"R{low_word + 1}"


@pytest.mark.parametrize(
    ("body", "trivial"),
    [
        ("clmad.lo.u64 %rd1, %rd2, 1, %rd3;", True),
        ("mov.u64 %rd2, 1;\nclmad.lo.u64 %rd1,%rd2,%rd3,%rd4;", True),
        ("mov.b64 %rd3, 0;\nclmad.hi.u64 %rd1, %rd2, %rd3, %rd4;", True),
        ("mov.u64 %rd4, 0;\nclmad.lo.u64 %rd1, %rd2, %rd3, %rd4;", False),
        ("mov.u64 %rd2, 13;\nclmad.lo.u64 %rd1, %rd2, %rd3, %rd4;", False),
        ("mov.u64 %rd2, 0;\n@%p1 ld.global.u64 %rd2, [%rd5];\nclmad.lo.u64 %rd1, %rd2, %rd3, %rd4;", False),
    ],
)
def test_trivial_multiplicands(body, trivial):
    # The first kernel's constants must not count in the second.
    ptx = f".entry first()\n{{\nmov.u64 %rd2, 1;\n}}\n.entry second()\n{{\n{body}\n}}"
    assert [symbol for symbol, _ in trivial_multiplicands(ptx)] == (["second"] if trivial else [])
