"""noughts-check between, with two lab programs or two bare sockets at its ends."""

import json
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

from harness import PATIENCE, ProgramTest, run
from lab_peers import KINDS, Client, Host, pairs

TIE = [0, 1, 2, 4, 3, 5, 7, 6, 8]


class Thorough:
    """Its first match is a tie, which plays every cell."""

    def choose(self):
        if self.totals["played"] > 0:
            return super().choose()
        return TIE[9 - len(self.free_cells())]


class ThoroughClient(Thorough, Client):
    pass


class ThoroughHost(Thorough, Host):
    pass


class Between(ProgramTest):
    def between(self, address, *flags):
        checker = self.start("noughts-check", "between", address, "--listen", "127.0.0.1:0", *flags)
        return checker, int(checker.expect(r"listening on \S+:(\d+)\s")[1])

    def bare_ends(self, *flags):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(PATIENCE)
            checker, port = self.between(f"127.0.0.1:{listener.getsockname()[1]}", *flags)
            client = socket.create_connection(("127.0.0.1", port), PATIENCE)
            host, _ = listener.accept()
        host.settimeout(PATIENCE)
        self.addCleanup(client.close)
        self.addCleanup(host.close)
        return checker, client, host

    def say(self, sender, receiver, message):
        sender.sendall(message)
        self.assertEqual(receiver.recv(1024), message)

    def checks(self, checker):
        report = json.loads(checker.expect(r"^\{.*\}$")[0])
        return {check["name"]: check for check in report["checks"]}

    def test_the_daemon_serves_each_client_with_the_saved_file(self):
        directory = self.temp_dir()
        kinds = ["column first", "words", "greeting", "wrapped names", "chatter", "host first"]

        def learn(kind):
            path = directory / f"{kinds.index(kind)}-learnt.json"
            dialect = {**KINDS[kind], "gap_ms": 400}
            host = ThoroughHost(dialect, matches=2).start()
            checker, port = self.between(host.address, "--save-dialect", path)
            ThoroughClient(dialect, matches=2).run(port)
            self.assertEqual(checker.wait(), 0, checker.output)
            self.assertIn("Match 1 is over: a tie", checker.output)
            return path

        with ThreadPoolExecutor(len(kinds)) as pool:
            paths = list(pool.map(learn, kinds))
        daemon = self.daemon(*[f"--lab=127.0.0.1:0={path}" for path in paths])
        clients = []
        for kind, path in zip(kinds, paths):
            port = int(daemon.expect(rf"^(?=.*{path.name}).*127.0.0.1:(\d+)")[1])
            clients.append(Client(KINDS[kind], f"bob{len(clients)}", matches=2).start(port))
        self.assertEqual([client.finish()["played"] for client in clients], [2] * len(kinds))

    def test_writes_and_half_closes_pass_unchanged(self):
        checker, client, host = self.bare_ends()
        self.say(host, client, b"\x00\x1b[2J\xff")
        for piece in (b"1", b",", b"1"):
            self.say(client, host, piece)
        client.shutdown(socket.SHUT_WR)
        self.assertEqual(host.recv(1024), b"")
        self.say(host, client, b"still here")
        host.close()
        self.assertEqual(client.recv(1024), b"")
        self.assertEqual(checker.wait(), 1)
        self.assertNotIn("\x1b", checker.output)

    def test_more_than_it_records_still_passes(self):
        checker, client, host = self.bare_ends("--json")
        flood = b"0123456789" * 300_000
        with ThreadPoolExecutor() as pool, host.makefile("rb") as stream:
            received = pool.submit(stream.read)
            client.sendall(flood)
            client.close()
            self.assertEqual(received.result(), flood)
        host.close()
        self.assertIn('"complete":false', checker.expect(r"^\{.*\}$")[0].replace(" ", ""))

    def test_a_hang_is_explained_while_it_lasts_and_on_ctrl_c(self):
        checker, client, host = self.bare_ends("--silence", "50ms", "--json")
        self.say(client, host, b"ann")
        self.say(host, client, b"player1")
        for ply, cell in enumerate([0, 3, 4, 5, 8]):
            self.say(*((host, client) if ply % 2 else (client, host)), pairs()[cell].encode())
        over = checker.expect("Match 1 is over: the client won")
        checker.expect(r"waiting for each other.*\n.*Game Over", over.end())
        self.assertIn(" O | X | O", checker.output)
        self.assertEqual(checker.stop(signal.SIGINT), 1)
        rules = self.checks(checker)["rules"]
        self.assertEqual((rules["status"], rules["side"]), ("fail", "client"))
        self.assertEqual(rules["transcript"][-1], 'client "2,2"')

    def test_a_faulty_pair_leaves_an_earlier_file_alone(self):
        path = self.temp_dir() / "course.json"
        path.write_text("earlier")
        checker, client, host = self.bare_ends("--save-dialect", path, "--json")
        self.say(client, host, b"ann")
        self.say(host, client, b"player1")
        self.say(client, host, b"9")
        self.say(host, client, b"9")
        client.close()
        host.close()
        self.assertEqual(checker.wait(), 1)
        self.assertEqual(self.checks(checker)["rules"]["side"], "host")
        self.assertEqual(path.read_text(), "earlier")

    def test_a_host_that_is_not_there_is_named(self):
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            checker, port = self.between(f"127.0.0.1:{unused.getsockname()[1]}")
            with socket.create_connection(("127.0.0.1", port), PATIENCE) as client:
                self.assertEqual(client.recv(1), b"")
            self.assertEqual(checker.wait(), 1)
        self.assertIn("start the host first", checker.output)

    def test_it_needs_the_address_of_the_host(self):
        result = run("noughts-check", "between", "--listen", "127.0.0.1:0")
        self.assertEqual(result.returncode, 2)
        self.assertIn("give the host's address", result.stderr)
