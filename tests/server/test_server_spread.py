"""`run` on two more PostgreSQL servers. Each belongs to an ecc2k-server that does nothing else."""

import contextlib
import random
import shutil
import tempfile
from pathlib import Path

import pytest
from archive.export_file import read_points
from hand_client import PRACTICE_21, RIGGED_130, RIGGED_K, HandClient, rigged_report
from own_postgres import as_points, kill_postgres, select, stored_points
from running_server import RunningServer, run_command, wait_for

# Holds a commit that added runs for as long as the sequence stays at 1. A sequence is seen from any snapshot.
GATE = """
    CREATE SEQUENCE gate;
    CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN WHILE (SELECT last_value FROM public.gate) = 1 LOOP PERFORM pg_sleep(0.05); END LOOP; RETURN NULL; END $$;
    CREATE CONSTRAINT TRIGGER hold AFTER INSERT ON {} INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION hold()"""


@contextlib.contextmanager
def host():
    """The campaign's PostgreSQL may run as another user, and must reach this one's socket."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        with RunningServer(Path(folder), *PRACTICE_21) as running:
            yield running


def spread(server, to, shards):
    url = f"postgresql://ecc2k@/postgres?host={to.data_dir}/postgres&port=5432"
    return run_command("spread", url, "--shards", shards, "--data-dir", server.data_dir)


def is_holding(other):
    return select(other, "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'") != ["0"]


def test_two_more_servers_hold_the_runs_and_one_dies_during_a_seal(tmp_path):
    chance = random.Random(1)
    first, last = rigged_report(5), rigged_report(0x2A)
    with host() as left, host() as right, RunningServer(tmp_path, *RIGGED_130) as server:
        client = HandClient(server)
        seeds = client.lease(600)
        made_up = [(seed, chance.getrandbits(64), 1) for seed in seeds[100:]]
        client.send([first, *made_up[:200]])
        assert run_command("seal", "--data-dir", tmp_path).stdout == "sealed 201 points\n"

        assert spread(server, left, "0-2047").returncode == 0
        listing = [line.split() for line in spread(server, right, "2048-4000").stdout.splitlines()[1:]]
        assert [row[0] for row in listing] == ["0-2047", "2048-4000", "4001-4095"]
        tables = {left: listing[0][-1], right: listing[1][-1], server: "run_here"}

        def held():
            statement = "SELECT coalesce(sum(length(entries)), 0) / 16 FROM {}"
            return {place: int(select(place, statement.format(table))[0]) for place, table in tables.items()}

        before = held()
        assert list(before.values()) == [int(row[1]) for row in listing]
        assert sum(before.values()) == 201
        refused = spread(server, left, "4000-4095")
        assert (refused.returncode, "2048 to 4000" in refused.stderr) == (2, True)

        # The worst moment: one has committed its part of the seal, and the other has not.
        for other in (left, right):
            select(other, GATE.format(tables[other]))
        client.send(made_up[200:])
        select(server, "UPDATE inbox SET received = now() - interval '1 day'")
        sooner = wait_for(lambda: next(filter(is_holding, (left, right)), None), "the seal to commit")
        later = right if sooner is left else left
        select(sooner, "SELECT setval('gate', 2)")
        wait_for(lambda: is_holding(later), "the seal's second commit")
        assert held()[sooner] > before[sooner]
        kill_postgres(later)
        wait_for(lambda: "the sealer failed" in server.log(), "the seal to fail")
        assert server.status()["unsealed_points"] == 300

        wait_for(lambda: later.request("status")[0] == 200, "the killed server to come back")
        select(later, "SELECT setval('gate', 2)")
        wait_for(lambda: server.status()["unsealed_points"] == 0, "the next seal")
        assert sum(held().values()) > 501
        assert stored_points(server) == as_points([first, *made_up])
        assert run_command("export", tmp_path / "whole.e2ka", "--data-dir", tmp_path).returncode == 0
        assert read_points((tmp_path / "whole.e2ka").read_bytes()) == as_points([first, *made_up])
        client.send([last])
        assert server.wait_until_solved() == RIGGED_K


@pytest.mark.slow
def test_a_restored_copy_leaves_the_runs_of_the_live_campaign_alone(tmp_path):
    first, last = rigged_report(5), rigged_report(0x2A)
    live, copy = RunningServer(tmp_path / "live", *RIGGED_130), RunningServer(tmp_path / "copy")
    with host() as other:
        with live:
            select(live, "UPDATE campaign SET shard_bits = 1")
            assert spread(live, other, "0-1").returncode == 0
            client = HandClient(live)
            client.lease(64)
            client.send([(1, 1, 1), (2, 2**63, 1)])
        shutil.copytree(live.data_dir, copy.data_dir)
        with live:
            client.send([first])
            assert run_command("seal", "--data-dir", live.data_dir).returncode == 0
            with copy:
                assert run_command("seal", "--data-dir", copy.data_dir).returncode == 0
                assert stored_points(copy) == [(1, 1), (2, 2**63)]
            assert stored_points(live) == [(1, 1), (2, 2**63), first[:2]]

            client.fill()
            client.send([last])
            assert run_command("seal", "--data-dir", live.data_dir).returncode == 0
            assert live.wait_until_solved() == RIGGED_K
