"""The built kernels, as scripts/sass-report counts them. It takes a minute, so these tests share one run."""

import json
import subprocess

import pytest
from programs import BIN, ROOT, UNCHECKED, needs_hybrid, run

# The budgets are for the pinned compiler, which has clmad.
pytestmark = needs_hybrid


@pytest.fixture(scope="module")
def report():
    command = [ROOT / "scripts/sass-report", "--check", "--json", BIN.parent / "kernels/libecc2k_kernels.a"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_every_kernel_is_sound_and_within_its_budget(report):
    assert report.returncode == 0, report.stderr


def test_the_profiles_pipe_loads_and_tiles_agree_with_the_counts(report):
    counted = json.loads(report.stdout)
    for engine in {row["engine"] for row in counted}:
        batch = ["--batch", 32] if engine == "bitsliced" else []
        profile = json.loads(
            run("ecc2k-emulated", "profile", "--engine", engine, *batch, "--json", env=UNCHECKED).stdout
        )
        walk = profile["kernels"][1]
        for row in (row for row in counted if row["engine"] == engine):
            assert row["tile_bytes"] * walk["threads"] == walk["shared_bytes"] * 32
            loads = [pipe["lanes_per_iteration"] for pipe in profile["pipes"]]
            # There CLMAD takes over ten times as long as the ALU, so the limit does not depend on the ALU's load.
            slack = 0.2 if (engine, row["arch"]) == ("hybrid", "sm_120") else 0.07
            assert loads[0] == pytest.approx(row["alu"], rel=slack), row
            assert loads[1:] == pytest.approx([row["clmad"], row["shared"]], rel=0.07), row
