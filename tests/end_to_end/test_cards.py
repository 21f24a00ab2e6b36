"""One client on several emulated cards, some of which misbehave as tests/kernels/faulty_cards.cpp describes."""

import json
import re

import pytest
from hand_client import HandClient
from nodes import Client, endless_campaign, export_lease, held_seeds, read_batches, read_spool, wait_for_points
from programs import BIN, UNCHECKED, needs_hybrid, run

pytestmark = needs_hybrid


def cards(architectures, fault=""):
    return UNCHECKED | {"ECC2K_EMULATED_DEVICES": architectures, "ECC2K_EMULATED_SMS": "1", "ECC2K_FAULT": fault}


def on_cards(source, state, env, *options):
    return Client(source, state, "--log-format", "json", *options, program="../tests/bin/ecc2k-faulty", env=env)


def uuids(architectures):
    return [
        gpu["uuid"]
        for gpu in json.loads(run("ecc2k-emulated", "devices", "--json", env=cards(architectures)).stdout)["gpus"]
    ]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """A server, a lease of two fills of a card, and that lease's reports."""
    folder = tmp_path_factory.mktemp("exported")
    with endless_campaign(folder, cutoff=54) as server:
        yield server, folder / "lease", export_lease(server, folder / "lease", 2 * 4096)


@pytest.fixture(scope="module")
def plenty(exported):
    """A lease that one card cannot use up while another is still testing itself, and its reports."""
    server, first_lease, _ = exported
    lease = first_lease.with_name("plenty")
    return lease, export_lease(server, lease, 8 * 4096, first=HandClient(server).lease(1).stop)


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


def test_one_process_drives_every_card_that_it_can_use(plenty, state):
    lease, expected = plenty
    with on_cards(lease, state, cards("90,70,100")) as client:
        assert client.wait() == 0
        assert client.log().count("needs sm_75") == 1
    assert read_spool(state) == expected
    first, _, last = uuids("90,70,100")
    assert {re.search(r"GPU-[\w-]+", device)[0] for device, _ in read_batches(state)} == {first, last}


def test_a_checkpoint_moves_between_cards_engines_and_geometries(exported, state):
    _, lease, expected = exported
    for architectures, engine in (("90,90", "hybrid"), ("75", "bitsliced"), ("86", "hybrid-lean")):
        with on_cards(lease, state, cards(architectures), "--engine", engine) as client:
            client.wait_for_log("self-test passed", times=architectures.count(",") + 1)
            assert client.stop() == 75
    with Client(lease, state) as client:
        assert client.wait() == 0
    assert read_spool(state) == expected


@pytest.mark.parametrize(
    ("fault", "sign"),
    [
        ("coordinate", "curve"),
        ("seed", "a walk that it cannot have"),
        ("steps", "a walk that it cannot have"),
        ("jump", "back to their seeds.*other steps than it does on the CPU"),
        ("crash", "CUDA failed"),
    ],
)
def test_no_bad_point_leaves_a_faulty_card_and_a_retry_loses_nothing(exported, state, fault, sign):
    _, lease, expected = exported
    with on_cards(lease, state, cards("90", f"0 {fault} 1")) as client:
        assert client.wait() == 0
        assert re.search(f"GPU 0 failed, and will be tried again.*{sign}", client.log())
    assert sorted(set(read_spool(state))) == expected


def test_a_card_that_keeps_failing_is_set_aside_and_the_other_goes_on(exported, state):
    server, *_ = exported
    with on_cards(server, state, cards("90,90", "0 steps 9")) as client:
        client.wait_for_log("GPU 0 keeps failing, and is set aside")
        wait_for_points(server)
        assert [device["state"] for device in client.next_status()["devices"]] == ["set aside", "walking"]
        assert client.stop() == 75


def test_with_no_card_left_it_saves_and_exits_4(exported, state):
    _, lease, expected = exported
    with on_cards(lease, state, cards("90", "0 jump 9")) as client:
        assert client.wait() == 4
        assert client.log().count("will be tried again") == 1
        assert json.loads(client.log().splitlines()[-1])["level"] == "error"
    assert held_seeds(state) | {seed for seed, *_ in read_spool(state)} == {seed for seed, *_ in expected}


def test_the_walks_of_a_stalled_card_go_to_the_other(plenty, state):
    lease, expected = plenty
    with on_cards(lease, state, cards("90,90", "1 hang 1"), "--stall-time", "3s", "--save-every", "1s") as client:
        assert client.wait() == 0
        assert "GPU 1 has stalled" in client.log()
    assert sorted(set(read_spool(state))) == expected


def test_a_stop_does_not_wait_for_a_hung_card_and_keeps_its_work(exported, state):
    _, lease, expected = exported
    with on_cards(lease, state, cards("90", "0 hang 1")) as client:
        client.wait_for_log("the card hangs")
        assert client.stop() == 75
        assert "GPU 0 does not answer" in client.log()
    assert held_seeds(state) | {seed for seed, *_ in read_spool(state)} == {seed for seed, *_ in expected}


def test_a_hot_or_hungry_card_pauses_until_it_has_cooled(exported, state, tmp_path):
    server, *_ = exported
    _, second, third = uuids("90,90,90")

    def sense(uuid, celsius, watts):
        (tmp_path / "new").write_text(f"{celsius} {1000 * watts}")
        (tmp_path / "new").replace(tmp_path / uuid)

    sense(second, 81, 100)
    sense(third, 40, 301)
    env = cards("90,90,90") | {"LD_LIBRARY_PATH": str(BIN.parent / "tests/kernels"), "ECC2K_SENSORS": str(tmp_path)}
    options = ["--devices", f"2, {second.upper()}", "--max-temperature", 80, "--max-power", 300]
    with on_cards(server, state, env, *options) as client:
        client.wait_for_log("GPU 1 pauses at 81 °C")
        client.wait_for_log("GPU 2 pauses at 301 W")
        sense(second, 76, 100)
        client.next_status()
        seen = [
            (gpu["name"], gpu["state"], gpu["celsius"], gpu["iterations"]) for gpu in client.next_status()["devices"]
        ]
        assert seen == [("GPU 2", "paused", 40, "0"), ("GPU 1", "paused", 76, "0")]
        sense(second, 75, 100)
        client.wait_for_log("GPU 1 walks again")
        wait_for_points(server)
        assert client.stop() == 75


def test_desktop_keeps_launches_short(tmp_path, state):
    """A step takes over 5 ms here, and walks are long enough for launches of any length."""
    with (
        endless_campaign(tmp_path, cutoff=34) as server,
        on_cards(server, state, cards("90", "0 slow 1"), "--desktop") as client,
    ):
        client.wait_for_log("launch of", times=20)
        assert max(map(int, re.findall(r"launch of (\d+)", client.log()))) * 5 <= 25


@pytest.mark.parametrize(
    ("architectures", "options", "code", "cause"),
    [
        ("70", "", 3, "needs sm_75 or later; use --engine cpu"),
        ("75,75", "--engine hybrid", 3, "needs sm_80 or later; use --engine bitsliced"),
        ("90,70", "--devices 0,1", 3, "needs sm_75"),
        ("90", "--devices 1", 3, "there is no GPU 1"),
        ("90", "--devices GPU-ffff", 3, "there is no GPU GPU-ffff"),
        ("none", "--devices all", 3, "no usable GPU"),
        ("90,90", "--devices GPU-65", 2, "fits several GPUs"),
        ("90,90", "--devices 1,1", 2, "names GPU 1 twice"),
        ("90", "--devices first", 2, "--devices takes all, or"),
        ("90", "--devices 0 --engine cpu", 2, "only for a GPU engine"),
    ],
)
def test_a_card_that_cannot_be_used_gets_one_message(exported, state, architectures, options, code, cause):
    _, lease, _ = exported
    command = ["run", "--lease", lease, "--state-dir", state, *options.split()]
    (message,) = run("ecc2k-emulated", *command, env=cards(architectures), code=code).stderr.splitlines()
    assert cause in message
    assert not state.exists()
