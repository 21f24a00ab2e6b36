"""The client's commands that need no server."""

import json
import subprocess
import sys

import pytest
from programs import (
    BIN,
    BITSLICED,
    HYBRID,
    HYBRID_LEAN,
    NO_GPU,
    RIGGED,
    UNCHECKED,
    VECTORS,
    logarithm_line,
    needs_hybrid,
    run,
    vector_lines,
    walk_options,
)

WALKED = ["ecc2k-130", "practice-81", "practice-65", "practice-59", "practice-53", "practice-39", "practice-21"]
WALKED_ON_GPU = {"hybrid": WALKED[:-1], "bitsliced": ["ecc2k-130", "practice-81", "practice-53"]}
WALKED_ON_GPU["hybrid-lean"] = WALKED_ON_GPU["hybrid"]
# These walk m = 41, where a whole search is short.
SMALL_ENGINES = ["reference", "cpu", HYBRID]
ENGINES = [*SMALL_ENGINES, BITSLICED]


def with_engine(engine, *arguments, **options):
    return run("ecc2k-emulated" if engine in WALKED_ON_GPU else "ecc2k", *arguments, "--engine", engine, **options)


def plant(tmp_path, instance, k):
    path = tmp_path / "planted.txt"
    path.write_text(run("ecc2k-server", "plant", instance, "--k", k).stdout)
    return path


@pytest.mark.parametrize("engine", [*ENGINES, HYBRID_LEAN])
def test_walk_reproduces_the_vectors(engine):
    for instance in WALKED_ON_GPU.get(engine, WALKED):
        walks = with_engine(engine, "walk", instance, *walk_options(instance))
        assert walks.stdout.splitlines() == vector_lines(f"walks-{instance}.txt")
        assert "self-test passed" in walks.stderr


@pytest.mark.slow
@pytest.mark.parametrize("engine", ENGINES)
def test_walk_reproduces_the_real_cutoff(engine):
    lines = sorted(vector_lines("walks-ecc2k-130-cutoff-34.txt"), key=lambda line: int(line.split()[2]))
    for line in lines[:1] if engine in WALKED_ON_GPU else lines:
        seed = line.split()[0]
        assert (
            with_engine(engine, "walk", "ecc2k-130", "--seeds", f"{seed}-{seed}", env=UNCHECKED).stdout == line + "\n"
        )


def test_walk_agrees_with_pari_on_another_target_and_the_last_seeds(tmp_path):
    instance = plant(tmp_path, "practice-65", "1")
    seeds = [f"{seed:x}" for seed in range(2**64 - 8, 2**64)]
    oracle = [sys.executable, VECTORS / "oracle/oracle.py", "walk", instance, "33", "5000", *seeds]
    expected = subprocess.run(oracle, capture_output=True, text=True, check=True).stdout
    assert len(expected.splitlines()) == 8
    assert with_engine("cpu", "walk", instance, "--seeds", f"{seeds[0]}-{seeds[-1]}", "--cutoff", 33).stdout == expected


@pytest.mark.parametrize("engine", SMALL_ENGINES)
def test_solve_finds_a_known_logarithm(engine):
    assert with_engine(engine, "solve", "practice-39").stdout == logarithm_line("practice-39") + "\n"


@pytest.mark.parametrize("engine", [*ENGINES, HYBRID_LEAN])
def test_solve_finds_the_rigged_logarithm(engine):
    rigged = with_engine(engine, "solve", RIGGED, "--seeds", "0-3f", "--cutoff", 50)
    assert rigged.stdout == logarithm_line("rigged-130") + "\n"


@pytest.mark.parametrize("instance", ["practice-21", pytest.param("practice-53", marks=pytest.mark.slow)])
def test_solve_uses_the_cpu_without_a_gpu_and_says_so(instance):
    solved = run("ecc2k", "solve", instance, env=NO_GPU)
    assert solved.stdout == logarithm_line(instance) + "\n"
    assert "Using the cpu engine, as there is no usable GPU" in solved.stderr


@pytest.mark.parametrize("engine", SMALL_ENGINES)
@pytest.mark.parametrize("k", ["1", "800008CE1E"])
def test_solve_finds_plus_and_minus_one(tmp_path, engine, k):
    assert with_engine(engine, "solve", plant(tmp_path, "practice-39", k)).stdout == f"k = {k}\n"


def test_solve_exits_1_when_the_seeds_run_out():
    failed = with_engine("cpu", "solve", RIGGED, "--seeds", "0-29", "--cutoff", 50, code=1)
    assert failed.stdout == ""
    assert "no logarithm" in failed.stderr


@pytest.mark.parametrize("engine", SMALL_ENGINES)
def test_bench_counts_iterations_that_its_points_bear_out(engine):
    result = json.loads(with_engine(engine, "bench", "practice-39", "--cutoff", 16, "--seconds", 0.5, "--json").stdout)
    assert result["engine"] == engine
    assert result["iterations_per_second"] == pytest.approx(result["iterations"] / result["seconds"])
    # A share p = 0.1341 of points has even weight up to 16, and a step finds one with that chance.
    assert result["points"] / (result["points"] + result["iterations"]) == pytest.approx(0.1341, rel=0.35)


def test_selftest_skips_the_gpu_that_it_does_not_have():
    lines = run("ecc2k", "selftest", env=NO_GPU).stdout.splitlines()
    assert "passed   cpu with portable, on 7 instances" in lines
    assert {"skipped  bitsliced", "skipped  hybrid", "skipped  hybrid-lean"} <= {line.split(";")[0] for line in lines}


@needs_hybrid
def test_devices_and_selftest_see_every_card():
    cards = {"ECC2K_EMULATED_DEVICES": "70,75,86,90"}
    gpus = json.loads(run("ecc2k-emulated", "devices", "--json", env=cards).stdout)["gpus"]
    assert [(gpu["arch"], gpu["usable"], gpu["engines"]) for gpu in gpus] == [
        ("sm_70", False, []),
        ("sm_75", True, ["bitsliced"]),
        ("sm_86", True, ["hybrid-lean", "bitsliced", "hybrid"]),
        ("sm_90", True, ["hybrid", "hybrid-lean", "bitsliced"]),
    ]
    assert "not usable: the bitsliced engine needs sm_75" in run("ecc2k-emulated", "devices", env=cards).stdout
    assert with_engine("hybrid", "selftest", env=cards).stdout.count("passed") == 2
    assert with_engine("bitsliced", "selftest", "--device", 1, env=cards).stdout.endswith("on 3 instances\n")


@pytest.mark.parametrize("engine", ["hybrid", "hybrid-lean", "bitsliced"])
@pytest.mark.parametrize(
    "command", [["solve", "practice-53"], ["walk", "ecc2k-130", "--seeds", "0-1"], ["bench"], ["selftest"], ["profile"]]
)
def test_a_gpu_engine_without_a_gpu_exits_3(engine, command):
    assert "no usable GPU" in run("ecc2k", *command, "--engine", engine, env=NO_GPU, code=3).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "a command is needed"),
        ("slove practice-39", "ecc2k: there is no command 'slove'"),
        ("solve practice-39 --fast", "does not take '--fast'"),
        ("solve practice-39 extra", "does not take 'extra'"),
        ("solve", "INSTANCE is required"),
        ("solve practice-40", "neither a file nor a built-in"),
        ("solve ecc2k-95", "GF(2^97) is unsupported"),
        ("solve practice-21 --engine hybrid", "GF(2^23) is unsupported by the hybrid engine"),
        ("solve practice-65 --engine bitsliced", "unsupported by the bitsliced engine, which walks m = 131, 83"),
        ("solve practice-39 --engine fast", "no engine 'fast'"),
        ("solve practice-39 --cutoff 41", "cutoff 41 is impossible"),
        ("solve practice-65 --cutoff 0", "cutoff 0 is impossible"),
        ("solve practice-39 --cutoff 1", "cutoff 1 is impossible"),
        ("solve ecc2k-130 --cutoff 10", "more than 2^48 steps"),
        ("solve practice-39 --cutoff -1", "--cutoff must be a decimal number"),
        ("solve practice-39 --threads 0", "--threads must be a decimal number from 1"),
        ("solve practice-39 --engine cpu --device 0", "--device is only for a GPU engine"),
        ("solve practice-39 --instruction-set mmx", "no instruction set 'mmx'"),
        ("walk practice-39", "--seeds is required"),
        ("walk practice-39 --seeds 9-1", "run backwards"),
        ("bench --seconds 0", "--seconds must be a time above zero"),
    ],
)
def test_bad_usage_exits_2_with_its_cause(arguments, cause):
    refused = run("ecc2k", *arguments.split(), code=2)
    assert cause in refused.stderr
    assert refused.stdout == ""


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("4D077BE8", "4D077BE9", "bad.txt:7: P is not on the curve"), ("CE1F", "CE21", "bad.txt:6: n is composite")],
)
def test_a_bad_instance_exits_2_with_its_cause(tmp_path, old, new, cause):
    (tmp_path / "bad.txt").write_text((VECTORS / "instances/practice-39.txt").read_text().replace(old, new))
    assert cause in run("ecc2k", "solve", tmp_path / "bad.txt", code=2).stderr


def test_a_result_that_cannot_be_written_is_an_error():
    command = f"'{BIN}/ecc2k' walk practice-39 --seeds 0-3f >/dev/full"
    assert subprocess.run(command, shell=True, capture_output=True).returncode == 6
