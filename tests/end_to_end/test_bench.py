"""What `ecc2k bench` reports. No test judges a speed."""

import json
import shutil
import subprocess

import pytest
from programs import BIN, UNCHECKED, needs_hybrid, run

BRIEFLY = ["--engine", "cpu", "--threads", 2, "--seconds", 0.2]
needs_ntl = pytest.mark.skipif(
    not (BIN.parent / "lib/libecc2k_ntl_walk.so").exists(), reason="this is not a benchmark build"
)


def bench(*options, program="ecc2k"):
    return json.loads(run(program, "bench", *BRIEFLY, *options, "--json").stdout)


def test_gives_the_spread_the_yield_the_limit_and_the_years():
    result = bench()
    rate, spread, found = result["iterations_per_second"], result["spread"], result["yield"]
    assert 0 < spread["least"] <= spread["median"] <= spread["greatest"]
    assert result["seconds"] >= 0.2
    assert result["cutoff"] == 34 < found["cutoff"]
    assert found["conclusive"] == (found["tolerance"] <= 0.25)
    assert result["ecc2k130_years"] == pytest.approx(2**60.9 / rate / (365.25 * 86400), rel=0.02)
    assert (result["emulated"], result["gpu_walking_share"], result["host_core_share"]) == (False, None, None)
    if "portable" not in result["description"]:
        assert min(result["cycles"]["per_iteration"], result["cycles"]["core_hertz"]) > 0
        assert result["limit"]["share"] == pytest.approx(rate / result["limit"]["iterations_per_second"])


def test_says_what_it_cannot_know():
    text = run("ecc2k", "bench", "practice-21", *BRIEFLY, "--instruction-set", "portable").stdout
    assert "too small a sample" in text
    assert "Limit" not in text
    assert "ECC2K-130" not in text
    assert "years" not in run("ecc2k", "bench", *BRIEFLY, "--cutoff", 130).stdout


@needs_ntl
@pytest.mark.parametrize("instance", ["ecc2k-130", "practice-65", "practice-21"])
def test_the_baseline_takes_the_references_steps(instance):
    baseline = bench(instance)["baseline"]
    assert min(baseline["ratio"], baseline["iterations_per_second"]) > 0
    assert "PCLMULQDQ" in baseline["description"]


@needs_ntl
def test_the_client_does_without_ntl(tmp_path):
    assert "libntl" not in subprocess.check_output(["ldd", BIN / "ecc2k"], text=True)
    assert bench(program=shutil.copy(BIN / "ecc2k", tmp_path))["baseline"] is None


@needs_hybrid
def test_the_emulator_has_no_speed():
    command = ["ecc2k-emulated", "bench", "--seconds", 0.1]
    env = UNCHECKED | {"ECC2K_EMULATED_SMS": "1"}
    result = json.loads(run(*command, "--json", env=env).stdout)
    assert result["emulated"]
    speeds = ["spread", "cycles", "limit", "baseline", "gpu_walking_share", "host_core_share", "ecc2k130_years"]
    assert [result[key] for key in speeds] == [None] * len(speeds)
    assert "no measure of a GPU's speed" in run(*command, "practice-39", env=env).stdout
