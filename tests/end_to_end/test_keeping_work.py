"""A client keeps its work through stops, kills, outages, bad disks and copies."""

import random
import resource
import shutil
import signal
import subprocess
import time

import pytest
from hand_client import HandClient
from nodes import (
    ON_CPU,
    Client,
    client_arguments,
    endless_campaign,
    export_lease,
    held_seeds,
    read_checkpoint,
    read_spool,
    server_options,
    wait_for_points,
    wait_for_saved_walks,
)
from programs import BIN, SANITIZED, run
from running_server import RunningServer, wait_for

OFTEN = (*ON_CPU, "--save-every", "0.1s")
# Many more than the portable code finishes before a test stops it.
EXPORTED_SEEDS = 5_000 if SANITIZED else 20_000


@pytest.fixture
def server(tmp_path):
    with endless_campaign(tmp_path) as running:
        yield running


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """A server, a lease of its first seeds, and that lease's reports."""
    folder = tmp_path_factory.mktemp("exported")
    with endless_campaign(folder, cutoff=48) as running:
        yield running, folder / "lease", export_lease(running, folder / "lease", EXPORTED_SEEDS)


def files_in(state):
    return {file.name: file.read_bytes() for file in state.rglob("*") if file.is_file()}


def failing_sync(flag):
    library = BIN.parent / "tests/host/libfailing_sync.so"
    return {"LD_PRELOAD": str(library), "ECC2K_FAIL_SYNC": str(flag), "ASAN_OPTIONS": "verify_asan_link_order=0"}


def assert_every_seed_is_accounted_for(server, state):
    """For one client that has only ever been stopped: a seed that it has started is stored, or under way.

    One walk in 500 million is abandoned, which is left out.
    """
    run("ecc2k", "upload", *server_options(server), state)
    ranges, walks = read_checkpoint(state)
    unstarted = min(first for first, _ in ranges)
    # Leases jump when PostgreSQL restarts.
    started = f"SELECT sum(least(last_seed + 1, {unstarted}) - first_seed) FROM lease WHERE first_seed < {unstarted}"
    assert server.status()["points"] + len(walks) == int(server.sql(started))


def test_every_signal_saves_and_any_engine_resumes(server, state):
    earlier = {}
    # The reference engine has room for few of the saved walks, and must keep the others.
    for stop_signal, engine in (
        (signal.SIGTERM, "cpu"),
        (signal.SIGINT, "reference"),
        (signal.SIGUSR1, "cpu"),
        (signal.SIGHUP, "cpu"),
    ):
        with Client(server, state, "--engine", engine, "--threads", 1) as client:
            wait_for_points(server)
            assert client.stop(stop_signal) == 75
        assert_every_seed_is_accounted_for(server, state)
        walks = read_checkpoint(state)[1]
        assert all(walks[seed] >= steps for seed, steps in earlier.items() if seed in walks)
        earlier = walks
    run("ecc2k", *client_arguments(server, state), "--max-time", "1s", code=75)
    assert_every_seed_is_accounted_for(server, state)


def test_stopping_and_resuming_gives_the_reports_of_one_run(exported, state):
    server, lease, expected = exported
    for threads in (1, 2, 1):
        with Client(lease, state, "--engine", "cpu", "--threads", threads, "--instruction-set", "portable") as client:
            client.wait_for_log("self-test passed")
            time.sleep(0.3)
            assert client.stop() == 75
    assert 0 < len(read_spool(state)) < len(expected)
    for _ in range(2):
        with Client(lease, state, env={"ECC2K_SERVER": server.url}) as client:
            assert client.wait() == 0
        assert read_spool(state) == expected


def test_kills_at_any_moment_lose_no_report_and_an_upload_counts_each_once(exported, state, tmp_path):
    server, lease, expected = exported
    moments = random.Random(130)
    for _ in range(12):
        with Client(lease, state, *ON_CPU, "--save-every", "0.01s", "--instruction-set", "portable") as client:
            time.sleep(moments.uniform(0, 0.7))
            assert client.stop(signal.SIGKILL) == -signal.SIGKILL
    with Client(lease, state) as client:
        assert client.wait() == 0
    assert sorted(set(read_spool(state))) == expected
    assert not list(state.rglob("*.damaged*"))

    carried = shutil.copytree(state / "spool", tmp_path / "carried")
    assert run("ecc2k", "upload", *server_options(server), carried).stdout.startswith(
        f"{len(expected)} reports accepted"
    )
    assert run("ecc2k", "upload", *server_options(server), state).stdout.startswith("0 reports accepted")
    assert server.status()["points"] == len(expected)
    assert int(server.status()["iterations"]) == sum(steps for *_, steps in expected)
    assert read_spool(state) == []


def test_a_kill_before_any_checkpoint_loses_no_lease(server, state):
    with Client(server, state) as client:
        wait_for_points(server, 300)
        client.stop(signal.SIGKILL)
    assert held_seeds(state) == set()
    with Client(server, state) as client:
        wait_for_points(server, 300)
        assert client.stop() == 75
    run("ecc2k", "upload", *server_options(server), state)

    # The receipts for made-up reports tell which seeds the server has.
    ranges, walks = read_checkpoint(state)
    done = [seed for seed in range(min(first for first, _ in ranges)) if seed not in walks]
    assert len(done) >= 300
    assert HandClient(server).send([(seed, seed + 1, 1) for seed in done]) == (0, len(done), 0)


def test_a_damaged_checkpoint_is_set_aside_by_name_and_the_older_one_loads(exported, state):
    _, lease, expected = exported
    with Client(lease, state, *OFTEN, "--instruction-set", "portable") as client:
        wait_for_saved_walks(state)
        assert client.stop() == 75
    damaged = (state / "checkpoint").read_bytes()[:-1]
    (state / "checkpoint").write_bytes(damaged)
    with Client(lease, state) as client:
        assert client.wait() == 0
        assert "set aside as checkpoint.damaged-1" in client.log()
        assert "Resuming from the checkpoint before it" in client.log()
    assert (state / "checkpoint.damaged-1").read_bytes() == damaged
    assert sorted(set(read_spool(state))) == expected


def test_it_walks_through_an_outage_and_starts_and_stops_during_one(server, state):
    with Client(server, state) as client:
        wait_for_points(server, 300)
        server.stop()
        client.wait_for_log("server unreachable")
        assert client.stop() == 75
    spooled = len(read_spool(state))
    assert spooled > 0
    assert len(held_seeds(state)) > 200 * 2048

    with Client(server, state, *OFTEN) as client:
        client.wait_for_log(f"{spooled} unsent reports")
        wait_for(lambda: len(read_spool(state)) > spooled, "more reports in the spool")
        server.start()
        client.wait_for_log("The server is back")
        assert client.stop() == 75
    assert_every_seed_is_accounted_for(server, state)


def test_leases_lost_in_a_restore_are_given_up_and_their_batches_kept(server, state, tmp_path):
    HandClient(server).lease(1)
    server.stop()
    backup = tmp_path / "backup"
    subprocess.run(["cp", "-a", server.data_dir, backup], check=True)
    server.start()
    with Client(server, state, *OFTEN) as client:
        wait_for_points(server)
        server.stop()
        client.wait_for_log("Walking on, and retrying")
        assert client.stop() == 75
    lost_ranges, spooled = read_checkpoint(state)[0], read_spool(state)
    carried = shutil.copytree(state / "spool", tmp_path / "carried")
    shutil.rmtree(server.data_dir)
    backup.rename(server.data_dir)
    server.start()

    assert "restore from a backup" in run("ecc2k", "upload", *server_options(server), carried).stderr
    assert {file.suffix for file in carried.iterdir()} == {".forgotten"}
    with Client(server, state) as client:
        wait_for_points(server, 300)
        assert client.stop() == 75
        assert client.log().count("restore from a backup") == 1
    assert min(first for first, _ in read_checkpoint(state)[0]) > max(last for _, last in lost_ranges)
    # The walks that were under way add to those that were in the spool.
    assert set(spooled) < set(read_spool(state, "*.forgotten"))


def test_a_new_client_waits_for_its_server(server, state):
    server.stop()
    with Client(server, state) as client:
        client.wait_for_log("Waiting for the server")
        server.start()
        wait_for_points(server)


def test_a_frozen_server_holds_up_neither_a_stop_nor_a_start(server, state):
    with Client(server, state) as client:
        wait_for_points(server)
        server.process.send_signal(signal.SIGSTOP)
        try:
            assert client.stop() == 75
            earlier = read_checkpoint(state)
            with Client(server, state, *OFTEN) as again:
                wait_for(lambda: set(wait_for_saved_walks(state)) != set(earlier[1]), "new walks")
                assert again.stop() == 75
        finally:
            server.process.send_signal(signal.SIGCONT)
    assert_every_seed_is_accounted_for(server, state)


@pytest.mark.parametrize("cause", ["File too large", "Input/output error"])
def test_a_bad_disk_never_says_saved_and_harms_nothing(server, state, tmp_path, cause):
    flag = tmp_path / "failing"

    def break_disk(broken):
        if cause == "File too large":
            limit = 50_000 if broken else resource.RLIM_INFINITY
            resource.prlimit(client.process.pid, resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
        elif broken:
            flag.touch()
        else:
            flag.unlink()

    with Client(server, state, *OFTEN, env=failing_sync(flag)) as client:
        wait_for_saved_walks(state)
        break_disk(True)
        client.wait_for_log("Walking on without a new checkpoint")
        break_disk(False)
        client.wait_for_log("Checkpoints can be written again")
        break_disk(True)
        client.wait_for_log("Walking on without a new checkpoint", times=2)
        before = {name: data for name, data in files_in(state).items() if name in ("checkpoint", "checkpoint.previous")}
        wait_for_points(server, 100)
        assert client.stop() == 6
        assert cause in client.log().splitlines()[-1]
        assert "saved" not in client.log()
    assert before.items() <= files_in(state).items()
    with Client(server, state) as client:
        client.wait_for_log("self-test passed")
        assert "Resuming" in client.log()
        assert "damaged" not in client.log()


def test_on_a_bad_disk_it_starts_only_to_deliver_its_spool(server, state, tmp_path):
    with Client(server, state) as client:
        wait_for_points(server)
        server.stop()
        client.wait_for_log("server unreachable")
        assert client.stop() == 75
    server.start()
    assert read_spool(state)
    (tmp_path / "failing").touch()
    with Client(server, state, env=failing_sync(tmp_path / "failing")) as client:
        wait_for(lambda: not list(state.glob("spool/*.batch")), "an empty spool")
        assert client.stop() == 6
    refused = run("ecc2k", *client_arguments(server, state), env=failing_sync(tmp_path / "failing"), code=6)
    assert "self-test" not in refused.stderr


def test_a_moved_directory_resumes_and_its_copy_gets_seeds_of_its_own(server, state, tmp_path):
    with Client(server, state) as client:
        wait_for_points(server)
        assert client.stop() == 75
    moved = shutil.copytree(state, tmp_path / "moved")
    shared = held_seeds(state)
    with Client(server, moved) as first:
        wait_for_points(server)
        with Client(server, state) as second:
            second.wait_for_log("gets seeds of its own")
            second.wait_for_log("self-test passed")
            assert (first.stop(), second.stop()) == (75, 75)
        assert "copied" not in first.log()
    assert held_seeds(moved) & shared
    assert not held_seeds(state) & (shared | held_seeds(moved))
    assert (state / "checkpoint.copied-1").exists()


def test_of_a_running_client_and_its_clone_only_one_keeps_the_walks(server, state, tmp_path):
    with Client(server, state, *OFTEN) as original:
        wait_for_saved_walks(state)
        original.process.send_signal(signal.SIGSTOP)
        clone = shutil.copytree(state, tmp_path / "clone", ignore=shutil.ignore_patterns("*.new"))
        with Client(server, clone, *OFTEN) as second:
            second.wait_for_log("self-test passed")
            original.process.send_signal(signal.SIGCONT)
            original.wait_for_log("gets seeds of its own")
            # Until it is set aside, the old checkpoint would pass for the new one.
            original.wait_for_log("checkpoint.copied-1")
            wait_for_saved_walks(state)
            assert (original.stop(), second.stop()) == (75, 75)
    assert not held_seeds(state) & held_seeds(clone)


def test_refusals_have_their_exit_codes_and_delete_nothing(server, state, tmp_path, exported):
    with Client(server, state) as client:
        wait_for_points(server)
        assert "another process" in run("ecc2k", *client_arguments(server, state), code=6).stderr
        server.stop()
        client.wait_for_log("server unreachable")
        assert client.stop() == 75
    saved = files_in(state)

    other, lease, _ = exported
    assert "another campaign" in run("ecc2k", *client_arguments(other, state), code=5).stderr
    assert "another campaign" in run("ecc2k", "run", "--lease", lease, "--state-dir", state, code=5).stderr
    assert "another campaign" in run("ecc2k", "upload", *server_options(other), state, code=5).stderr
    assert "try again" in run("ecc2k", "upload", *server_options(server), state, code=1).stderr
    with RunningServer(tmp_path / "emptied", "ecc2k-130", "--cutoff", "46") as emptied:
        assert "did not lease" in run("ecc2k", "upload", *server_options(emptied), state, code=5).stderr
    assert files_in(state) == saved


def test_a_lease_is_never_overwritten_and_a_damaged_one_is_refused(exported, tmp_path):
    server, lease, _ = exported
    assert "exists" in run("ecc2k", "lease", *server_options(server), "--seeds", 1, "--output", lease, code=2).stderr
    (tmp_path / "cut").write_bytes(lease.read_bytes()[:-1])
    assert "cannot use the lease" in run("ecc2k", "run", "--lease", tmp_path / "cut", code=2).stderr


def test_the_default_directory_is_under_the_users_home_and_is_found_in_an_outage(server, tmp_path):
    env = {"HOME": str(tmp_path), "XDG_STATE_HOME": ""}
    command = ["run", "--server", server.url + "/", "--token-file", server.token_file, *ON_CPU, "--max-time", "2"]
    run("ecc2k", *command, env=env, code=75)
    server.stop()
    assert "Walking on" in run("ecc2k", *command, env=env, code=75).stderr
    assert len(list(tmp_path.glob(".local/state/ecc2k/*/*/checkpoint"))) == 1
