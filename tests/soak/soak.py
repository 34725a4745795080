"""noughts-soak passes a sound daemon, and catches one whose replies or totals are wrong."""

import json
import re
import signal
import socket
import socketserver
import threading

from harness import Process, ProgramTest, eventually, program, run


class Forger(socketserver.BaseRequestHandler):
    """Relays one connection, and rewrites the daemon's side of it."""

    def relay(self, source, sink, rewrite):
        try:
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while chunk := source.recv(65536):
                sink.sendall(rewrite(chunk))
            sink.shutdown(socket.SHUT_WR)
        except OSError:
            pass

    def handle(self):
        with socket.create_connection(("127.0.0.1", self.server.daemon_port)) as daemon:
            upstream = threading.Thread(target=self.relay, args=(self.request, daemon, bytes))
            upstream.start()
            self.relay(daemon, self.request, self.server.rewrite)
            upstream.join()


class Soak(ProgramTest):
    def soak(self, address, *flags):
        result = run("noughts-soak", address, "--pairs", 28, "--json", *flags)
        return result.returncode, json.loads(result.stdout)

    def forged(self, daemon, pattern, replacement):
        server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Forger, False)
        server.request_queue_size = 128
        server.daemon_threads = True
        server.daemon_port = daemon.port
        server.rewrite = lambda chunk: re.sub(pattern, replacement, chunk)
        server.server_bind()
        server.server_activate()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return f"127.0.0.1:{server.server_address[1]}"

    def test_chaos_changes_no_result(self):
        daemon = self.daemon()
        soak = self.start(
            "noughts-soak", daemon.address, "--http", daemon.http_address,
            "--pairs", 200, "--duration", "10m", "--chaos", "--json",
        )
        eventually(lambda: daemon.get("/status")["played"] > 1500, "enough matches")
        self.assertEqual(soak.stop(signal.SIGINT), 0, soak.output)
        report = json.loads(soak.expect(r"^\{.*\}$")[0])
        self.assertEqual((report["findings"], report["totals_compared"]), ([], True))
        self.assertEqual(report["played"], daemon.get("/status")["played"])
        counts = {**report["by_game"], **report["chaos"], "lab": report["lab_played"]}
        self.assertEqual([name for name, count in counts.items() if count == 0], [])

    def test_a_daemon_with_a_stated_dialect_is_spoken_to_in_it(self):
        daemon = self.daemon("--dialect", "comma0")
        status, report = self.soak(daemon.address, "--duration", "1s", "--dialect", "comma0")
        self.assertEqual((status, report["findings"], report["totals_compared"]), (0, [], False))
        self.assertGreater(report["lab_played"], 0)

    def test_totals_that_differ_exit_1(self):
        daemon, other = self.daemon(), self.daemon()
        status, report = self.soak(daemon.address, "--http", other.http_address, "--duration", "1s")
        self.assertEqual(status, 1)
        self.assertRegex(report["findings"][0], "grew by played=0 .*soak counted played=[1-9]")

    def test_each_kind_of_wrong_reply_is_named(self):
        lies = [
            (rb"result=loss", rb"result=tie", "expected result=loss"),
            (rb"position=\.", rb"position=X", "expected position=."),
            (rb"legal=1,", rb"legal=", "expected legal=1,"),
            (rb"(ply=2 seat=first move=)", rb"\g<1>0", "expected move="),
            (rb"moved match=\d+ ply=1 .*\n", rb"", "not this player's turn"),
            (rb" wins=", rb" wins=1", "expected wins="),
            (rb"(code=)stale-move", rb"\1busy", "expected code=stale-move"),
            (rb"\Aplayer1\n", rb"player1\n1\n1\n", "in the dialect lines"),
        ]
        daemon = self.daemon()
        for pattern, replacement, finding in lies:
            with self.subTest(finding):
                address = self.forged(daemon, pattern, replacement)
                status, report = self.soak(address, "--duration", "2m", "--chaos")
                self.assertEqual(status, 1)
                self.assertIn(finding, "\n".join(report["findings"]))

    def test_a_termination_ends_the_run_with_its_report(self):
        daemon = self.daemon()
        soak = self.start("noughts-soak", daemon.address, "--pairs", 2, "--duration", "10m")
        eventually(lambda: daemon.get("/status")["played"], "a match")
        self.assertEqual(soak.stop(), 0, soak.output)
        self.assertIn("Every reply was right", soak.output)

    def test_a_report_that_cannot_be_written_is_a_failure(self):
        command = [program("noughts-soak"), self.daemon().address, "--duration", "1ms"]
        soak = Process(["sh", "-c", '"$@" >/dev/full', "sh", *command])
        self.addCleanup(soak.close)
        self.assertEqual(soak.wait(), 1)
        self.assertIn("cannot write the output", soak.output)

    def test_an_absent_daemon_is_an_error_before_any_match(self):
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            result = run("noughts-soak", f"127.0.0.1:{unused.getsockname()[1]}")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn("Connection refused", result.stderr)
