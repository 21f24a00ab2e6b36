"""What a client is told, by flags, variables or a file, and what it tells: its status line, and never its token."""

import contextlib
import copy
import http.client
import http.server
import json
import os
import pty
import re
import socket
import ssl
import subprocess
import threading

import pytest
from nodes import ON_CPU, Client, client_arguments, endless_campaign, server_options, wait_for_points
from programs import BIN, NO_GPU, run
from running_server import certify, wait_for


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with endless_campaign(tmp_path_factory.mktemp("campaign"), cutoff=48) as running:
        yield running


@contextlib.contextmanager
def serving(answer, tls=None):
    """An HTTP server on loopback, whose `answer(request, body)` gives a status and a body. Yields its port."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = answer(self, self.rfile.read(int(self.headers.get("Content-Length", 0))))
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def do_POST(self):
            self.do_GET()

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        if tls:
            listener.socket = tls.wrap_socket(listener.socket, server_side=True)
        threading.Thread(target=listener.serve_forever, args=(0.02,)).start()
        try:
            yield listener.server_port
        finally:
            listener.shutdown()


def forward(server, request, body):
    with contextlib.closing(http.client.HTTPConnection(server.address)) as connection:
        connection.request(
            request.command, request.path, body or None, {"Authorization": request.headers["Authorization"]}
        )
        response = connection.getresponse()
        return response.status, response.read()


def test_flags_come_before_variables_and_those_before_the_file(server, tmp_path):
    (tmp_path / "token").write_text(server.token)
    config = tmp_path / "client.toml"
    config.write_text(
        f'# A node\nServer = "{server.url}"\ntoken_file = "token"\nstate-dir = "from-file"\n'
        'engine = "reference"\nmax-time = 1.0\ndesktop = true\n',
        encoding="utf-16",
        newline="\r\n",
    )
    run("ecc2k", "run", "--config", config, code=75)
    env = {"ECC2K_CONFIG": str(config), "ECC2K_STATE_DIR": str(tmp_path / "from-variable")}
    run("ecc2k", "run", env=env, code=75)
    run("ecc2k", "run", "--state-dir", tmp_path / "from-flag", env=env, code=75)
    assert {file.parent.name for file in tmp_path.glob("*/ledger")} == {"from-file", "from-variable", "from-flag"}
    assert "reports accepted" in run("ecc2k", "upload", "--config", config, tmp_path / "from-file").stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('\nsever = "x"', "bad.toml:2: there is no setting 'sever'"),
        ("token-file = s3cret", "bad.toml:1: this is not TOML from column 14"),
        ('token = "s3cret"', "bad.toml:1: the token belongs in a file"),
        ('[client]\nengine = "cpu"', "bad.toml:1: settings have no sections"),
        ("threads = 1\nthreads = 2", "bad.toml:2: this setting is given twice"),
        ("max-time = 1\nmax_time = 2", "bad.toml:2: this setting is given twice, also at "),
        ("token-file = “s3cret”", "bad.toml:1: this is not TOML from column 14 on; use straight quotes"),
        ("threads = 1O", "a number in digits alone"),
        ("My node\nthreads = 1", "bad.toml:1: this is not TOML from column 4 on; write name"),
        pytest.param("#" * 65537, "bad.toml: cannot read the settings: it is larger than 65536 bytes", id="large"),
        ('max-time = "soon"', "bad.toml:1: --max-time must be"),
        ("threads = -1", "bad.toml:1: --threads must be"),
        ("threads = [1, 2]", "bad.toml:1: threads must be text in quotes"),
        ('desktop = "maybe"', "bad.toml:1: "),
        ('state-dir = ""', "bad.toml:1: state-dir is empty"),
        ('server = "http://me:s3cret@127.0.0.1"\ntoken-file = "token"', "--server takes no user"),
        ('server = "127.0.0.1:8130"\ntoken-file = "token"', "--server must be a URL"),
        ('server = "http://127.0.0.1:99999"\ntoken-file = "token"', "--server must be a URL"),
        ('server = "http://127.0.0.1:1"\ntoken-file = "missing"', "cannot read the token file"),
        ('server = "http://127.0.0.1:1"\ntoken-file = "token"\nca-file = "token"', "begins with https://"),
        ('server = "https://127.0.0.1:1"\ntoken-file = "token"\nca-file = "token"', "cannot read a certificate"),
        ('server = "http://127.0.0.1:1"\ntoken-file = "token"\ndevices = [0, "x"]\nengine = "cpu"', "only for a GPU"),
        ('server = "http://127.0.0.1:1"', "--token-file is required"),
        ("", "--server is required"),
    ],
)
def test_bad_settings_exit_2_before_any_connection(tmp_path, text, cause):
    (tmp_path / "token").write_text("s3cret\n")
    (tmp_path / "bad.toml").write_text(text)
    message = run("ecc2k", "run", "--config", tmp_path / "bad.toml", code=2).stderr
    assert cause in message
    assert "s3cret" not in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("s3cret\n\ns3cret\n", "token:3: a token file holds one word of ASCII, but this is a second line"),
        ("# mine\ntoken = s3cret\n", "token:2: a token file holds one word of ASCII, but this line has a space"),
        ("“s3cret”", "token:1: a token file holds one word of ASCII, but this line has another character"),
        ("# s3cret\n", "token: the token file is empty"),
        pytest.param("s3cret" * 683, "token: cannot read the token file: it is larger than 4096 bytes", id="large"),
    ],
)
def test_a_bad_token_file_exits_2_without_showing_it(server, tmp_path, text, cause):
    (tmp_path / "token").write_text(text, encoding="utf-8")
    options = ["--server", server.url, "--token-file", tmp_path / "token", "--output", tmp_path / "lease"]
    message = run("ecc2k", "lease", *options, "--seeds", 1, code=2).stderr
    assert cause in message
    assert "s3cret" not in message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_settings_and_a_token_may_come_from_windows(server, tmp_path, encoding):
    (tmp_path / "🔑").write_text(f"# The lab's\n\n\t{server.token}\u00a0\n", encoding=encoding, newline="\r\n")
    settings = f'# A node\n\nTOKEN_FILE\t=\u00a0"🔑"\nserver = "{server.url}"\n'
    (tmp_path / "client.toml").write_text(settings, encoding=encoding, newline="\r\n")
    run("ecc2k", "lease", "--config", tmp_path / "client.toml", "--seeds", 1, "--output", tmp_path / "lease")
    assert (tmp_path / "lease").exists()


def test_a_bad_variable_is_named():
    assert "ECC2K_SAVE_EVERY: --save-every must be" in run("ecc2k", "run", env={"ECC2K_SAVE_EVERY": "0"}, code=2).stderr


def test_https_verifies_the_certificate_and_its_name(server, tmp_path):
    def secure(address):
        file, key = certify(tmp_path, address)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(file, key)
        return file, tls

    requests = []

    def answer(request, body):
        requests.append(request.path)
        return forward(server, request, body)

    def join(port, *options, code):
        command = ["run", "--server", f"https://127.0.0.1:{port}", "--token-file", server.token_file, *ON_CPU]
        return run("ecc2k", *command, "--state-dir", tmp_path / "state", "--max-time", 2, *options, code=code).stderr

    (right, right_tls), (misnamed, misnamed_tls) = secure("127.0.0.1"), secure("127.0.0.2")
    with serving(answer, right_tls) as port, serving(answer, misnamed_tls) as misnamed_port:
        assert "give --ca-file" in join(port, code=5)
        assert "is not trusted" in join(port, "--ca-file", misnamed, code=5)
        assert "another name" in join(misnamed_port, "--ca-file", misnamed, code=5)
        assert requests == []
        join(port, "--ca-file", right, code=75)
    assert "/api/v1/claims" in requests


def test_the_token_is_not_logged_even_when_it_is_refused_or_echoed(server, tmp_path):
    (tmp_path / "wrong").write_text("not-the-token\n")
    with serving(lambda request, _: (401, request.headers["Authorization"].encode())) as port:
        for url in (server.url, f"http://127.0.0.1:{port}"):
            command = ["run", "--server", url, "--token-file", tmp_path / "wrong", "--state-dir", tmp_path / "state"]
            refused = run("ecc2k", *command, code=5).stderr
            assert "the token was refused" in refused
            assert "not-the-token" not in refused


def test_a_proxy_that_answers_in_the_servers_place_is_an_outage_and_takes_no_report(server, tmp_path):
    lies = iter([(200, b"<html>Log in</html>"), (200, b'{"accepted":0,"duplicates":0,"rejected":0,"state":"running"}')])
    sent, delivered = [], []

    def answer(request, body):
        if request.path.endswith("reports") and len(body) > 1000:
            if lie := next(lies, None):
                sent.append(body)
                return lie
            delivered.append(body)
        return forward(server, request, body)

    with serving(answer) as port, Client(server, tmp_path / "state", *ON_CPU, url=f"http://127.0.0.1:{port}") as client:
        client.wait_for_log("The server is back")
        assert client.stop() == 75
    assert len(sent) == 2
    assert set(sent) <= set(delivered)


def test_a_node_uses_the_servers_own_tls_at_the_pace_allowed_and_claims_its_rate(tmp_path):
    certificate, key = certify(tmp_path)
    with (
        endless_campaign(tmp_path, "--tls-cert", certificate, "--tls-key", key, "--rate-limit", "1") as strict,
        Client(strict, tmp_path / "state") as client,
    ):
        client.wait_for_log("asking less often")
        # Asking for the status would use up the node's requests.
        wait_for(lambda: strict.sql("SELECT 1 FROM worker, work_tally WHERE rate > 1000 AND points > 0"), "reports")
        assert client.stop() == 75
        assert "CPU agrees with the server on 6 fresh walks" in client.log()
        assert "unreachable" not in client.log()
        run("ecc2k", "upload", *server_options(strict), tmp_path / "state")
        assert not list(tmp_path.glob("state/spool/*"))


def test_in_quarantine_a_node_delivers_and_waits_for_leases(server, tmp_path):
    guest, state = copy.copy(server), tmp_path / "state"
    guest.token_file = tmp_path / "token"
    guest.token_file.write_text(server.add_contributor("guest"))
    lease = ["lease", *server_options(guest), "--seeds", 10, "--output"]
    run("ecc2k", *lease, tmp_path / "lease")
    run("ecc2k", "run", "--lease", tmp_path / "lease", "--state-dir", state, "--engine", "reference")
    server.sql("UPDATE contributor SET quarantined = now() WHERE name = 'guest'")
    assert "quarantine" in run("ecc2k", *lease, tmp_path / "refused", code=5).stderr

    before = server.status()["points"]
    with Client(guest, state) as client:
        client.wait_for_log("in quarantine")
        wait_for(lambda: server.status()["points"] == before + 10, "the spool")
        server.sql("UPDATE contributor SET quarantined = NULL")
        client.wait_for_log("grants leases again")
        wait_for_points(server)
        assert client.stop() == 75


def test_a_device_that_disagrees_with_the_servers_answers_does_no_work(server, tmp_path):
    def answer(request, body):
        status, text = forward(server, request, body)
        if not request.path.endswith("known-answers"):
            return status, text
        answers = json.loads(text)
        answers["walks"][-1]["y"] = answers["walks"][-1]["x"]
        return status, json.dumps(answers).encode()

    before = server.status()["points"]
    with serving(answer) as port, Client(server, tmp_path / "state", url=f"http://127.0.0.1:{port}") as client:
        client.wait_for_log("is not the server's")
        assert client.stop() == 75
        assert "self-test passed" not in client.log()
    assert server.status()["points"] == before


def test_a_server_that_never_answers_does_not_keep_the_client_from_stopping(tmp_path):
    (tmp_path / "token").write_text("token\n")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        command = ["run", "--server", f"http://127.0.0.1:{silent.getsockname()[1]}", "--token-file", tmp_path / "token"]
        assert run("ecc2k", *command, "--state-dir", tmp_path / "state", "--max-time", "1s", code=75).stdout == ""


def test_the_status_in_json_sets_points_against_their_expected_yield(server, tmp_path):
    with Client(server, tmp_path / "state", *ON_CPU, "--log-format", "json") as client:
        wait_for_points(server, 5000)
        status = client.next_status()
        assert client.stop() == 75
    assert {json.loads(line)["level"] for line in client.log().splitlines()} == {"info"}
    assert server.token not in client.log()
    assert 0.8 < status["points"] / status["expected_points"] < 1.1
    assert (status["server"], status["devices"][0]["state"]) == ("connected", "walking")
    assert status["iterations_per_second"] > 0 <= status["spool"]
    assert status["checkpoint_age_seconds"] > 0


@pytest.mark.slow
def test_the_status_counts_points_that_wait_for_their_audit(tmp_path):
    """Walks this long are audited only every 5 s, which is after the first status."""
    options = (*ON_CPU, "--log-format", "json")
    with endless_campaign(tmp_path, cutoff=36) as server, Client(server, tmp_path / "state", *options) as client:
        wait_for(lambda: any(status["points"] for status in client.statuses()), "a point")
        for status in client.statuses():
            assert abs(status["points"] - status["expected_points"]) < 2 + 3 * status["expected_points"] ** 0.5


def test_the_status_is_one_live_line_on_a_terminal(server, tmp_path):
    ours, theirs = pty.openpty()
    command = [BIN / "ecc2k", *client_arguments(server, tmp_path / "state"), *ON_CPU]
    with subprocess.Popen(command, stderr=theirs, env=os.environ | NO_GPU | {"TERM": "xterm"}) as process:
        os.close(theirs)
        screen = b""
        while screen.count(b"server connected\x1b") < 3:
            screen += os.read(ours, 4096)
        process.terminate()
    os.close(ours)
    line = rb"\r\x1b\[K[^\r\n]* iterations/s, \d+ points of \d+ expected, spool \d+, checkpoint [\d.]+ s old, [^\r\n]*"
    assert re.search(b"(" + line + b"){2}", screen)


def test_upload_needs_a_folder_with_reports(server, tmp_path):
    (tmp_path / "0/spool").mkdir(parents=True)
    assert "not a state directory" in run("ecc2k", "upload", *server_options(server), tmp_path, code=2).stderr
    assert run("ecc2k", "upload", *server_options(server), tmp_path / "0/spool").stdout.startswith("0 reports")
    assert "not a state directory" in run("ecc2k", "upload", *server_options(server), tmp_path / "none", code=2).stderr
