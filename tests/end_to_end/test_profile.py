"""ecc2k profile. Nothing here depends on how long anything takes."""

import csv
import json

import pytest
from programs import BIN, NO_GPU, UNCHECKED, VECTORS, needs_emulator, needs_hybrid, run

TIMED = ("cycles_per_call", "cycles_per_iteration", "cycles_deviation", "share")
HYBRID_STEP = {"complete iteration": 1, "to planes": 2, "to normal": 2, "hamming": 1, "below": 1, "sqseq": 2}
HYBRID_STEP |= {"multprep": 2, "from planes": 2, "forward pass": 1, "backward pass": 1}


def emulated(*options, **settings):
    return run("ecc2k-emulated", "profile", *options, **settings).stdout


def on_cpu(*options, **settings):
    return run("ecc2k", "profile", "--engine", "cpu", "--runs", 2, *options, **settings)


def calls(profile):
    return {row["operation"]: row["calls_per_iteration"] for row in profile["rows"]}


@pytest.fixture(scope="module")
def bitsliced():
    return json.loads(emulated("--engine", "bitsliced", "--json", env=UNCHECKED))


@needs_emulator
def test_bitsliced_has_the_papers_call_counts(bitsliced):
    assert bitsliced["description"].endswith("batch 128")
    ours = {
        row["operation"]: (row["calls_per_iteration"], row["paper_calls_per_iteration"]) for row in bitsliced["rows"]
    }
    for name in ("ppp", "ppn", "sqseq", "hamming", "add", "cadd", "below", "msq", "131-bit poly mult", "27xmult16"):
        assert ours[name][0] == pytest.approx(ours[name][1], abs=1e-4), name
    assert calls(bitsliced)["131-bit poly mult"] == 645 / 128
    # docs/profiling.md says why these differ.
    different = {"multprep": 528 / 128, "readfen": 7, "writefen": 5, "readbit": 1, "writebit": 1, "copy": 0}
    assert {name: ours[name][0] for name in different} == different


@needs_emulator
def test_the_emulator_counts_conflicts_and_times_nothing(bitsliced):
    assert (bitsliced["emulated"], bitsliced["timing"]) == (True, None)
    assert {row[key] for row in bitsliced["rows"] for key in TIMED} == {None}
    assert {row["bank_conflicts"] for row in bitsliced["rows"] if row["calls_per_iteration"]} == {0}
    assert [kernel["kernel"] for kernel in bitsliced["kernels"]] == ["start", "walk", "harvest"]
    assert {kernel[key] for kernel in bitsliced["kernels"] for key in ("seconds", "cycles", "registers")} == {None}
    assert {pipe[key] for pipe in bitsliced["pipes"] for key in ("lanes_per_cycle", "limit_cycles", "share")} == {None}


@needs_emulator
def test_the_table_shows_the_paper_alongside():
    lines = [line.split() for line in emulated("--batch", 2).splitlines()]
    assert ["ppn", "6.0000", "0.0000", "2.0625", "329.05", "28.3%"] in lines


@needs_hybrid
@pytest.mark.parametrize("engine", ["hybrid", "hybrid-lean"])
def test_hybrid_inverts_once_for_a_warp(engine):
    assert calls(json.loads(emulated("--engine", engine, "--json"))) == HYBRID_STEP | {"inversion": 1 / 512}


@pytest.mark.slow
def test_the_cpu_is_timed_by_its_counter():
    profile = json.loads(on_cpu("--instruction-set", "portable", "--json").stdout)
    assert calls(profile) == HYBRID_STEP | {"inversion": 1 / 2048}
    assert all(row["cycles_per_iteration"] > 0 and row["bank_conflicts"] is None for row in profile["rows"])
    parts = sum(row["share"] for row in profile["rows"] if row["kind"] == "part")
    assert profile["timing"]["share_of_parts"] == pytest.approx(parts)
    assert profile["timing"]["probe_cycles"] > 0
    assert (profile["runs"], profile["kernels"], profile["pipes"]) == (2, [], [])


def test_without_a_gpu_it_profiles_the_cpu_with_bars():
    done = run("ecc2k", "profile", "--runs", 2, env=NO_GPU)
    assert "Using the cpu engine" in done.stderr
    assert "100.0%  " + 20 * "█" in done.stdout
    assert "from the whole" in done.stdout


@needs_emulator
def test_csv_has_the_rows_of_the_json():
    rows = json.loads(emulated("--batch", 1, "--json"))["rows"]
    as_text = [{key: "" if value is None else str(value) for key, value in row.items()} for row in rows]
    assert list(csv.DictReader(emulated("--batch", 1, "--csv").splitlines())) == as_text


@needs_emulator
def test_compare_shows_what_a_batch_changes(tmp_path):
    old = tmp_path / "old.json"
    old.write_text(emulated("--batch", 1, "--json"), encoding="utf-16")
    assert emulated("--batch", 1, "--compare", old).endswith("Nothing has changed beyond the noise.\n")
    lines = [line.split() for line in emulated("--batch", 2, "--compare", old).splitlines()]
    assert ["ppn", "calls", "per", "iteration", "10", "6", "-40.0%"] in lines
    changes = json.loads(emulated("--batch", 2, "--compare", old, "--json"))["changes"]
    assert {"subject": "ppp", "figure": "calls_per_iteration", "before": 0, "after": 1.5} in changes
    assert "pass --engine bitsliced" in on_cpu("--compare", old, code=2).stderr


def test_compare_reads_version_1():
    assert "Compared with" in on_cpu("--compare", VECTORS / "formats/profile-1.json").stdout


@needs_emulator
def test_the_phases_are_nvtx_ranges():
    logger = {"NVTX_INJECTION64_PATH": str(BIN.parent / "tests/kernels/libnvtx_logger.so")}
    log = run("ecc2k-emulated", "walk", "ecc2k-130", "--seeds", "7", "--cutoff", 50, env=logger).stderr
    ranges = {line for line in log.splitlines() if line.startswith("range ")}
    outer = {f"range 0 {name}" for name in ("start", "advance", "collect", "save")}
    assert ranges == outer | {"range 1 walk", "range 1 harvest"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--engine reference", "the reference engine has no probes"),
        ("--runs 1", "--runs must be a decimal number from 2"),
        ("--json --csv", "excludes"),
        ("--compare missing.json", "missing.json"),
        ("--batch 0", "--batch must be a decimal number from 1 to 512"),
        ("--batch 513", "512"),
        ("--engine cpu --batch 4", "--batch is only for the bitsliced"),
    ],
)
def test_bad_usage_exits_2_with_its_cause(options, cause):
    assert cause in run("ecc2k", "profile", *options.split(), code=2).stderr
