"""scripts/sass-report as a user runs it."""

import json
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts/sass-report"
ARCHITECTURES = ["sm_80", "sm_86", "sm_90", "sm_100", "sm_120"]
LIMITS = {"alu": 9, "imad": 9, "clmad": 3, "shared": 0, "issue": 99, "spill_bytes": 0, "loop_bytes": 9999}
LIMITS["floor_clocks"] = 1.5


def run(*arguments):
    return subprocess.run([SCRIPT, *arguments], capture_output=True, text=True, check=False, cwd="/")


def table(arch, **changes):
    return f"[hybrid.{arch}]\n" + "".join(f"{name} = {limit}\n" for name, limit in (LIMITS | changes).items())


@pytest.fixture
def check(tmp_path):
    def run_check(binary, budgets):
        path = tmp_path / "budgets.toml"
        path.write_text(budgets)
        return run("--check", "--budgets", path, binary)

    return run_check


@pytest.fixture
def cubin(build):
    return build("engine.cu", "-cubin", architectures=(90,))


def test_json_has_one_object_for_each_architecture(build):
    result = run("--json", build("engine.cu", "-lib"))
    rows = json.loads(result.stdout)
    assert result.returncode == 0
    assert [(row["engine"], row["arch"]) for row in rows] == [("hybrid", arch) for arch in ARCHITECTURES]
    assert [(row["clmad"], row["spill_bytes"]) for row in rows] == [(3, 0)] * 5
    assert [row["floor_clocks"] for row in rows] == [rows[0]["issue"] / 128, 3 / 2, 3 / 30, 3 / 29, 3 / 2]
    assert [row["floor_omits"] for row in rows] == [["clmad"], [], [], [], []]
    assert [row["warps_per_sm"] for row in rows] == [9, 5, 13, 13, 5]
    assert all(row["issue"] > row["alu"] + row["clmad"] and 48 < row["registers"] <= 64 for row in rows)


def test_the_table_says_what_a_floor_is_not(build):
    lines = run(build("engine.cu")).stdout.splitlines()
    assert [line.split()[1] for line in lines[1:6]] == ARCHITECTURES
    assert ["*" in line for line in lines[1:6]] == [True, False, False, False, False]
    assert "It is a bound, not a measurement." in lines[-2]
    assert "CLMAD rate of sm_80 is unknown" in lines[-1]


def test_check_passes_at_the_budget(build, check):
    result = check(build("engine.cu"), "".join(map(table, ARCHITECTURES)))
    assert (result.returncode, result.stderr) == (0, "Checked the registers of 15 kernels and the budgets of 5.\n")


def test_check_fails_over_the_budget(cubin, check):
    result = check(cubin, table("sm_90", clmad=2.9))
    assert result.returncode == 1
    assert "walk_kernel<131> on sm_90: clmad is 3, over its budget of 2.9" in result.stderr


def test_check_fails_without_a_budget(cubin, check):
    result = check(cubin, table("sm_80"))
    assert result.returncode == 1
    assert "no budget; add [hybrid.sm_90]" in result.stderr


def test_check_fails_on_a_spill(build, check):
    result = check(build("engine.cu", "-DSPILL", "-cubin", architectures=(90,)), table("sm_90"))
    assert result.returncode == 1
    assert "on sm_90: spill_bytes is " in result.stderr


def test_check_fails_on_the_ptxas_fault_in_any_kernel(build, check):
    result = check(build("engine.cu", "-DFAULT", architectures=(120,)), table("sm_120"))
    in_ptx, in_sass = (line for line in result.stderr.splitlines() if line.startswith("error: "))
    assert result.returncode == 1
    assert "start_kernel<41> in PTX" in in_ptx and "multiplies by the constant 1" in in_ptx
    assert "start_kernel<41> on sm_120" in in_sass and "before it is written" in in_sass


@pytest.mark.parametrize(
    ("budgets", "message"),
    [
        ("[hybrid", "cannot read the budgets"),
        ("alu = 3", "outside any [ENGINE.ARCH] table"),
        ("[hybrid.sm_90]\nalu = 3", "must have exactly the keys"),
        (table("sm_90", aul=3), "must have exactly the keys"),
        (table("sm_90", alu="nan"), "must be a number"),
        (table("sm_90", alu='"9"'), "must be a number"),
    ],
)
def test_bad_budgets(cubin, check, budgets, message):
    result = check(cubin, budgets)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_bad_binaries(build, tmp_path):
    cases = {
        tmp_path / "absent.a": "run scripts/build",
        SCRIPT: "does not contain device code",
        build("engine.cu", architectures=()): "holds no SASS",
        build("assorted.cu", "-cubin", architectures=(90,)): "has no walk kernel",
    }
    for binary, message in cases.items():
        result = run("--json", binary)
        assert (result.returncode, result.stdout) == (2, "")
        assert message in result.stderr
