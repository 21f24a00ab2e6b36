"""Runs the client's programs, and reads the vectors."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
VECTORS = ROOT / "tests/vectors"
RIGGED = VECTORS / "instances/rigged-130.txt"
BIN = Path(os.environ["ECC2K_BIN"]).resolve()
SANITIZED = os.environ.get("ECC2K_SANITIZED") == "1"

# Only a test that is failing waits this long.
PATIENCE_SECONDS = 600

# Hides a real GPU from `ecc2k`.
NO_GPU = {"CUDA_VISIBLE_DEVICES": "-1"}
# Makes the emulator three times as fast, for long runs of kernels that shorter ones have checked for races.
UNCHECKED = {"ECC2K_EMULATED_CHECKS": "0"}


def emulated_engines():
    if not (BIN / "ecc2k-emulated").exists():
        return []
    return json.loads(subprocess.check_output([BIN / "ecc2k-emulated", "devices", "--json"]))["gpus"][0]["engines"]


needs_emulator = pytest.mark.skipif(not emulated_engines(), reason="this build has no CUDA kernels")
needs_hybrid = pytest.mark.skipif("hybrid" not in emulated_engines(), reason="this build has no hybrid engine")
HYBRID = pytest.param("hybrid", marks=needs_hybrid)
HYBRID_LEAN = pytest.param("hybrid-lean", marks=needs_hybrid)
BITSLICED = pytest.param("bitsliced", marks=needs_emulator)


def run(program, *arguments, env=None, code=0):
    """Runs a program to its end, and checks its exit code."""
    done = subprocess.run(
        [BIN / program, *map(str, arguments)],
        capture_output=True,
        text=True,
        env=os.environ | (env or {}),
        timeout=PATIENCE_SECONDS,
    )
    assert done.returncode == code, done.stderr
    return done


def vector_lines(name):
    return [line for line in (VECTORS / name).read_text().splitlines() if not line.startswith("#")]


def walk_options(instance):
    """The options that walks-INSTANCE.txt was made with."""
    cutoff, steps = re.search(r"cutoff (\d+), at most (\d+)", (VECTORS / f"walks-{instance}.txt").read_text()).groups()
    return ["--seeds", "0-3f", "--cutoff", cutoff, "--max-steps", steps]


def logarithm_line(instance):
    return "k = " + dict(line.split() for line in vector_lines("logarithms.txt"))[instance]
