"""scripts/gpu-check: its bundle, and its verdicts with the emulator standing in for a card."""

import json
import shutil
import subprocess

import pytest
from programs import BIN, NO_GPU, PATIENCE_SECONDS, ROOT, UNCHECKED, VECTORS, emulated_engines, needs_hybrid

SMALL = UNCHECKED | {"ECC2K_EMULATED_SMS": "1"}


def gpu_check(script, folder, *arguments, env=None):
    done = subprocess.run(
        [script, *arguments],
        cwd=folder,
        env={"PATH": "/usr/bin:/bin"} | (env or {}),
        capture_output=True,
        timeout=PATIENCE_SECONDS,
    )
    report = json.loads((folder / "gpu-check.json").read_text())
    return done.returncode, report, {check["name"]: check for check in report["checks"]}


@pytest.fixture
def emulated_bundle(tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/ecc2k").symlink_to(BIN / "ecc2k-emulated")
    (tmp_path / "bin/gpu_tests").symlink_to(BIN.parent / "tests/bin/emulated_tests")
    shutil.copytree(VECTORS, tmp_path / "vectors")
    shutil.copy(ROOT / "scripts/gpu-check", tmp_path)
    return tmp_path


def test_the_bundle_is_small_and_runs_elsewhere(tmp_path):
    moved = shutil.copytree(BIN.parent / "bundle", tmp_path / "moved")
    assert sum(file.stat().st_size for file in moved.rglob("*")) < 50e6
    for program in (moved / "bin").iterdir():
        libraries = subprocess.run(["ldd", program], capture_output=True, text=True, check=True).stdout
        for place in (line.split()[2] for line in libraries.splitlines() if "=>" in line):
            assert place.startswith((str(moved), "/lib", "/usr/lib")), libraries

    code, report, checks = gpu_check(moved / "gpu-check", tmp_path, env=NO_GPU)
    assert (code, report["result"]) == (3, "no GPU")
    assert {check["status"] for check in checks.values()} == {"skipped"}


def test_passes_a_sound_device(emulated_bundle):
    code, report, checks = gpu_check(emulated_bundle / "gpu-check", emulated_bundle, "--quick", env=SMALL)
    assert (code, report["result"]) == (0, "passed")
    assert [name for name, check in checks.items() if check["status"] == "skipped"] == [
        "memcheck",
        "racecheck",
        "initcheck",
    ]
    (tuned,) = checks["tune"]["figures"]["devices"]
    assert {candidate["engine"] for candidate in tuned["candidates"]} == set(emulated_engines())
    for engine in emulated_engines():
        assert f"takes {engine} with" in checks[f"{engine} bench ecc2k-130"]["output"]
        assert f"{engine} on Emulated" in checks[f"{engine} bench ecc2k-130"]["figures"]["description"]
        assert checks[f"{engine} profile"]["figures"]["engine"] == engine


def test_fails_on_wrong_answers_and_on_skipped_tests(emulated_bundle):
    for name, old, new in [
        ("walks-practice-53.txt", "77b434cd", "00000000"),
        ("walks-ecc2k-130-cutoff-34.txt", "8dcf0de6", "8dcf0de7"),
        ("logarithms.txt", "AFCA03CD34", "1000000000"),
    ]:
        path = emulated_bundle / "vectors" / name
        path.write_text(path.read_text().replace(old, new))
    (emulated_bundle / "bin/gpu_tests").unlink()
    (emulated_bundle / "bin/gpu_tests").symlink_to(BIN.parent / "tests/bin/gpu_tests")

    code, report, checks = gpu_check(
        emulated_bundle / "gpu-check",
        emulated_bundle,
        "--quick",
        env=NO_GPU | SMALL | {"ECC2K_EMULATED_DEVICES": "70,75"},
    )
    assert (code, report["result"]) == (4, "failed")
    failed = [name for name, check in checks.items() if check["status"] == "failed"]
    assert failed == [
        "kernel tests",
        "bitsliced vectors",
        "bitsliced vectors at cutoff 34",
        "bitsliced solve rigged-130",
    ]


@needs_hybrid
def test_fails_a_tuning_in_which_one_engine_crashes(emulated_bundle):
    shutil.rmtree(emulated_bundle / "bin")
    program = emulated_bundle / "bin/ecc2k"
    program.parent.mkdir()
    faulty = BIN.parent / "tests/bin/ecc2k-faulty"
    program.write_text(f'#!/bin/sh\ncase $1 in devices | tune) exec "{faulty}" "$@" ;; esac\nexit 1\n')
    program.chmod(0o755)

    env = SMALL | {"ECC2K_TRIAL_FAULT": "0 crash hybrid"}
    tune = gpu_check(emulated_bundle / "gpu-check", emulated_bundle, "--quick", env=env)[2]["tune"]
    assert tune["figures"]["devices"][0]["winner"]
    assert (tune["status"], tune["output"].splitlines()[-1]) == ("failed", "a candidate cannot run")
