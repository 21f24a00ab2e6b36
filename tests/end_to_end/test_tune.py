"""`ecc2k tune`, and what other commands make of it. tests/host/tuning_test.cpp has the rules of the choice."""

import json
import os
import re
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from nodes import Client, endless_campaign, export_lease, read_batches, read_spool
from programs import BIN, NO_GPU, PATIENCE_SECONDS, UNCHECKED, needs_emulator, needs_hybrid, run

FAULTY = "../tests/bin/ecc2k-faulty"
TINY_WALK = ["walk", "ecc2k-130", "--seeds", "0-1", "--cutoff", 54]
BENCH = ["bench", "practice-53", "--seconds", 0.01, "--json"]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ECC2K_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    with endless_campaign(folder, cutoff=58) as server:
        return folder / "lease", export_lease(server, folder / "lease", 64)


def cards(architectures, fault=""):
    return UNCHECKED | {"ECC2K_EMULATED_DEVICES": architectures, "ECC2K_EMULATED_SMS": "1", "ECC2K_TRIAL_FAULT": fault}


def tune(*options, program="ecc2k-emulated", **settings):
    return json.loads(run(program, "tune", "--json", *options, **settings).stdout)["devices"]


def fewest_warps(card, engine):
    return min(one["warps"] for one in card["candidates"] if one["engine"] == engine)


def make_fastest(file, **winner):
    stored = json.loads(Path(file).read_text())
    for candidate in stored["candidates"]:
        candidate["iterations_per_second"] = 2 if winner.items() <= candidate.items() else 1
    Path(file).write_text(json.dumps(stored))


def test_without_a_gpu_it_times_the_instruction_sets_and_the_cpu_engine_follows():
    sets = json.loads(run("ecc2k", "devices", "--json").stdout)["cpu"]["instruction_sets"]
    done = run("ecc2k", "tune", "--seconds", 0.01, "--threads", 1, "--json", env=NO_GPU)
    assert "Timing the cpu engine's instruction sets, as there is no usable GPU" in done.stderr
    (cpu,) = json.loads(done.stdout)["devices"]
    rates = {candidate["instruction_set"]: candidate["iterations_per_second"] for candidate in cpu["candidates"]}
    assert list(rates) == sets
    assert rates[cpu["winner"]["instruction_set"]] >= 0.99 * max(rates.values()) > 0

    make_fastest(cpu["file"], instruction_set="portable")
    assert "portable" in run("ecc2k", *TINY_WALK, env=NO_GPU).stderr.splitlines()[-1]
    assert json.loads(run("ecc2k", *BENCH, env=NO_GPU).stdout)["limit"] is None
    assert sets[0] in run("ecc2k", *TINY_WALK, "--instruction-set", sets[0]).stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [
        (["--device", 0], 3, "no usable GPU"),
        (["--engine", "hybrid"], 3, "no usable GPU"),
        (["--engine", "hybrid-lean"], 3, "no usable GPU"),
        (["--engine", "reference"], 2, "nothing to tune"),
        (["--engine", "fast"], 2, "no engine 'fast'"),
        (["--seconds", 0], 2, "--seconds must be a time above zero"),
        (["--cache-dir", ""], 2, "--cache-dir is empty"),
    ],
)
def test_what_cannot_be_tuned_is_refused(options, code, cause, cache):
    assert cause in run("ecc2k", "tune", *options, env=NO_GPU, code=code).stderr
    assert not cache.exists()


def test_a_signal_stops_it_and_nothing_is_saved(cache):
    command = [BIN / "ecc2k", "tune", "--engine", "cpu", "--threads", "1", "--seconds", "1h"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as tuning:
        try:
            assert "Tuning CPU" in tuning.stderr.readline()
            tuning.send_signal(signal.SIGINT)
            assert tuning.wait(PATIENCE_SECONDS) == 75
        finally:
            tuning.kill()
    assert not list(cache.rglob("*.json"))


@needs_emulator
def test_each_kind_of_card_is_tried_once_and_the_emulator_has_no_rates():
    env = cards("75,70,86,75")
    done = run("ecc2k-emulated", "tune", "--json", env=env)
    assert "Leaving a card out: GPU 1" in done.stderr
    tuned = json.loads(done.stdout)["devices"]
    assert [(card["index"], card["same_as"]) for card in tuned] == [(0, None), (2, None), (3, 0)]
    assert tuned[0]["file"] == tuned[2]["file"] != tuned[1]["file"]
    gpus = json.loads(run("ecc2k-emulated", "devices", "--json", env=env).stdout)["gpus"]
    for card in tuned:
        assert card["hardware"]["emulated"]
        assert {(one["verdict"], one["iterations_per_second"]) for one in card["candidates"]} == {("passed", None)}
        assert {one["engine"] for one in card["candidates"]} == set(gpus[card["index"]]["engines"])
        assert card["winner"] == gpus[card["index"]]["tuned"]
        assert card["winner"]["engine"] == gpus[card["index"]]["engines"][0]


@needs_hybrid
def test_the_stored_winner_decides_the_engine_and_the_geometry():
    env = cards("90")
    (card,) = tune(env=env)
    warps = fewest_warps(card, "bitsliced")
    make_fastest(card["file"], engine="bitsliced", warps=warps)
    done = run("ecc2k-emulated", *BENCH, env=env)
    assert "Tuning" not in done.stderr
    assert re.match(f"bitsliced on .* 1 x {32 * warps} threads", json.loads(done.stdout)["description"])
    assert "bitsliced on" in run("ecc2k-emulated", *TINY_WALK, env=env).stderr
    assert "takes hybrid" in run("ecc2k-emulated", "walk", "practice-39", "--seeds", "0-1", env=env).stderr

    warps = fewest_warps(card, "hybrid")
    make_fastest(card["file"], engine="hybrid", warps=warps)
    named = json.loads(run("ecc2k-emulated", *BENCH, "--engine", "hybrid", env=env).stdout)
    assert f"1 x {32 * warps} threads" in named["description"]
    assert f"takes hybrid with {warps} warps" in run("ecc2k-emulated", "profile", env=env).stderr


@needs_emulator
def test_auto_tunes_once_but_not_for_a_tiny_job_or_a_named_engine(cache):
    for arguments in (TINY_WALK, [*BENCH, "--engine", "bitsliced"]):
        assert "Tuning" not in run("ecc2k-emulated", *arguments, env=cards("75")).stderr
    assert not cache.exists()
    with ThreadPoolExecutor() as pool:
        logs = list(pool.map(lambda _: run("ecc2k-emulated", *BENCH, env=cards("75")).stderr, range(3)))
    assert sum("Tuning GPU 0" in log for log in logs) == 1
    assert all("as tuned on the emulator" in log for log in logs)


@needs_emulator
def test_another_build_does_not_inherit_a_result(tmp_path):
    tune(env=cards("75"))
    copy = shutil.copy(BIN / "ecc2k-emulated", tmp_path)
    assert "tuned: bitsliced" in run(copy, "devices", env=cards("75")).stdout
    with Path(copy).open("ab") as program:
        program.write(b"\0")
    assert "tuned" not in run(copy, "devices", env=cards("75")).stdout


@needs_emulator
def test_the_cache_is_where_the_user_says(tmp_path):
    env = cards("75") | {"ECC2K_CACHE_DIR": "", "XDG_CACHE_HOME": "relative", "HOME": str(tmp_path / "home")}
    for options, variables, place in [
        ([], {}, "home/.cache/ecc2k"),
        ([], {"XDG_CACHE_HOME": str(tmp_path / "xdg")}, "xdg/ecc2k"),
        (["--cache-dir", tmp_path / "flag"], {"ECC2K_CACHE_DIR": str(tmp_path / "variable")}, "flag"),
    ]:
        assert tune(*options, env=env | variables)[0]["file"].startswith(str(tmp_path / place / "tuning"))
    assert "HOME is not set" in run("ecc2k-emulated", "tune", env=env | {"HOME": ""}, code=6).stderr


@needs_emulator
def test_a_bad_cache_fails_tune_and_no_other_command(cache):
    file = Path(tune(env=cards("75"))[0]["file"])
    file.unlink()
    os.mkfifo(file)
    assert "Ignoring the stored tuning" in run("ecc2k-emulated", *TINY_WALK, env=cards("75")).stderr
    shutil.rmtree(cache)
    cache.write_text("not a folder")
    assert "The next start will tune again" in run("ecc2k-emulated", *BENCH, env=cards("75")).stderr
    done = run("ecc2k-emulated", "tune", env=cards("75"), code=6)
    assert "and wins" in done.stdout
    assert "the result is not saved" in done.stderr


@needs_hybrid
@pytest.mark.parametrize(("fault", "verdict", "code"), [("seed", "wrong", 4), ("crash", "cannot run", 0)])
def test_a_failing_engine_is_reported_and_never_wins(fault, verdict, code):
    env = cards("90", f"0 {fault} hybrid")
    (card,) = tune(program=FAULTY, env=env, code=code)
    for one in card["candidates"]:
        assert one["verdict"] == (verdict if one["engine"] == "hybrid" else "passed")
    assert card["winner"]["engine"] != "hybrid"
    assert f"takes {card['winner']['engine']} with" in run(FAULTY, *TINY_WALK, env=env).stderr
    mended = run(FAULTY, *TINY_WALK, "--engine", "hybrid", env=cards("90")).stderr
    assert "failed its tuning" in mended
    assert "self-test passed" in mended


@needs_emulator
def test_a_card_that_runs_nothing_does_not_speak_for_its_twin():
    broken, sound = tune(program=FAULTY, env=cards("75,75", "0 crash bitsliced"), code=3)
    assert (broken["winner"], broken["file"]) == (None, None)
    assert (sound["same_as"], sound["winner"]["engine"]) == (None, "bitsliced")


@needs_hybrid
@pytest.mark.parametrize("faulty", [0, 1])
def test_a_card_that_walks_wrongly_is_named_and_its_sound_twin_speaks_for_both(faulty):
    env = cards("90,90", f"{faulty} seed hybrid")
    done = run(FAULTY, "tune", env=env, code=4)
    assert f"GPU {faulty} walks wrongly" in done.stderr
    tables = done.stdout.split("GPU 1:")
    assert f"Not saved: cards of this kind follow GPU {1 - faulty}" in tables[faulty]
    assert "Saved in" not in tables[faulty]
    stored = json.loads(Path(re.search("Saved in (.*)", tables[1 - faulty])[1]).read_text())
    assert {candidate["verdict"] for candidate in stored["candidates"]} == {"passed"}


@needs_hybrid
def test_the_daemon_tunes_each_kind_of_card_and_works_round_a_bad_engine(exported, tmp_path):
    lease, expected = exported
    (tmp_path / "client.toml").write_text('cache-dir = "own"')
    env = cards("90,75,75", "0 seed hybrid") | {"ECC2K_CACHE_DIR": ""}
    with Client(lease, tmp_path / "state", "--config", tmp_path / "client.toml", program=FAULTY, env=env) as client:
        assert client.wait() == 0
        assert re.findall(r"Tuning (GPU \d)", client.log()) == ["GPU 0", "GPU 1"]
        assert "GPU 0 leaves out hybrid with" in client.log()
    assert read_spool(tmp_path / "state") == expected
    assert not any(device.startswith("hybrid on") for device, _ in read_batches(tmp_path / "state"))
    assert len(list((tmp_path / "own").rglob("*.json"))) == 1


@needs_emulator
def test_the_daemon_stops_while_a_card_hangs_in_its_tuning(exported, tmp_path):
    env = cards("75", "0 hang bitsliced")
    with Client(exported[0], tmp_path / "state", "--engine", "auto", program=FAULTY, env=env) as client:
        client.wait_for_log("the card hangs")
        assert client.stop() == 75
        assert "did not answer" not in client.log()
