"""The HTTP port under requests that are odd, slow, large or many."""

import json
import os
import resource

from harness import eventually
from fixtures import ODD_PATHS, SpectatorTest


def read_to_end(connection):
    with connection.makefile("rb") as stream:
        return stream.read()


class Transport(SpectatorTest):
    def exchange(self, request):
        """The status, head and body of the reply to raw bytes."""
        with self.dial() as connection:
            connection.sendall(request)
            head, _, body = read_to_end(connection).partition(b"\r\n\r\n")
        return int(head.split()[1]), head.decode(), body

    def ask(self, line, *headers, body=""):
        lines = [f"{line} HTTP/1.1", "Host: test", *headers, "", body]
        return self.exchange("\r\n".join(lines).encode())

    def descriptors(self):
        return len(os.listdir(f"/proc/{self.server.pid}/fd"))

    def test_head_is_get_without_the_body(self):
        length = len(self.ask("GET /games")[2])
        self.assertIn(f"Content-Length: {length}", self.ask("HEAD /games")[1])
        for path, status in [("/games", 200), ("/events", 200), ("/matches?format=csv", 200)]:
            self.assertEqual(self.ask(f"HEAD {path}")[::2], (status, b""))
        self.assertEqual(self.ask("HEAD /nope")[::2], (404, b""))
        self.assertEqual(self.metric("http_feeds"), 0)

    def test_expect_changes_no_response(self):
        self.finish()
        for path in ("/games", "/matches?format=csv", "/nope"):
            status, head, body = self.ask(f"GET {path}", "Expect: 100-continue")
            self.assertEqual((status, body), self.ask(f"GET {path}")[::2])
            self.assertIn("Content-Type: ", head)
        feed = self.dial()
        feed.sendall(b"GET /events HTTP/1.1\r\nHost: test\r\nExpect: 100-continue\r\n\r\n")
        self.assertRegex(feed.recv(4096), b"(?s)^HTTP/1.1 200 .*text/event-stream")

    def test_every_refusal_has_a_date_and_no_body_for_head(self):
        for status, word, rest in (
            (400, "Host", "/ HTTP/1.1\r\n\r\n"),
            (400, "Expect", "/ HTTP/1.1\r\nHost: test\r\nExpect: much\r\n\r\n"),
            (400, "%20", "/players/ann lee HTTP/1.1\r\nHost: test\r\n\r\n"),
            (400, "limit", "/games?limit=x HTTP/1.0\r\n\r\n"),
            (404, "/nope", "/nope HTTP/1.0\r\n\r\n"),
            (413, "no body", "/ HTTP/1.0\r\nContent-Length: 1\r\n\r\n"),
            (431, "at most", "/" + "a" * 20000),
        ):
            with self.subTest(word):
                got, head, body = self.exchange(f"GET {rest}".encode())
                self.assertEqual(got, status)
                self.assertIn("\r\nDate: ", head)
                self.assertIn(word, json.loads(body)["error"]["text"])
                got, head, nothing = self.exchange(f"HEAD {rest}".encode())
                self.assertEqual((got, nothing), (status, b""))
                self.assertIn(f"Content-Length: {len(body)}", head)

    def test_a_broken_escape_is_blamed_on_its_parameter(self):
        for value in ("%zz", "%", "ann%2", "%00", "%ff", "\xff"):
            status, _, body = self.ask(f"GET /matches?player={value}")
            error = json.loads(body)["error"]
            self.assertEqual((status, error["code"]), (400, "bad-parameter"), value)
            self.assertRegex(error["text"], "^player: ")
        self.assertEqual(self.ask("GET /healthz?probe=100%")[0], 200)
        self.assertEqual(self.ask("GET /players/%zz")[0], 404)

    def test_no_odd_spelling_of_a_path_reaches_a_route(self):
        for path in ODD_PATHS + ["//", "/.", "/players/..", "http://test/x/../metrics"]:
            self.assertEqual(self.ask(f"GET {path}")[0], 404, path)
        for path in ("/metrics", "/metrics/", "http://test/metrics", "http://test?format=json"):
            self.assertEqual(self.ask(f"GET {path}")[0], 200, path)

    def test_other_methods_are_refused(self):
        for method in ("POST", "PUT", "DELETE", "PATCH", "OPTIONS", "BREW"):
            reply = self.assert_refused("/status", 405, "method-not-allowed", method=method)
            self.assertEqual(reply.headers["Allow"], "GET, HEAD")

    def test_a_body_is_refused_before_it_arrives(self):
        for line in ("GET /status", "POST /status", "GET /events"):
            for headers in (
                ["Content-Length: 9000000000"],
                ["Transfer-Encoding: chunked"],
                ["Content-Length: 5", "Expect: 100-continue"],
            ):
                status, _, body = self.ask(line, *headers)
                self.assertEqual(status, 413)
                self.assertEqual(json.loads(body)["error"]["code"], "body-not-allowed")
        self.assertEqual(self.ask("GET /status", "Content-Length: 0")[0], 200)

    def test_the_refusal_of_a_large_body_reaches_its_sender(self):
        body = "x" * 1000000
        self.assertEqual(self.ask("POST /", f"Content-Length: {len(body)}", body=body)[0], 413)

    def test_an_endless_head_is_refused(self):
        self.assertEqual(self.exchange(b"GET /" + b"a" * 20000)[0], 431)

    def test_a_range_is_ignored(self):
        whole = self.ask("GET /games")[2]
        for wanted in ("bytes=90000-99999", "bytes=0-1,5-99999"):
            self.assertEqual(self.ask("GET /games", f"Range: {wanted}")[::2], (200, whole))

    def test_what_is_not_http_is_a_bad_request(self):
        for request in (
            b"hello ann\n\n",
            b"\x16\x03\x01\x00\xff\n\n",
            b"GET / HTTP/9.9\r\n\r\n",
            b"GET / HTTP/1.1\r\n\r\n",
            b"GET / HTTP/1.1\r\nHost: [\r\n\r\n",
            b"GET /\xff\x00 HTTP/1.1\r\nHost: test\r\n\r\n",
            b"GET * HTTP/1.1\r\nHost: test\r\n\r\n",
            b"OPTIONS * HTTP/1.1\r\nHost: test\r\n\r\n",
            b"CONNECT test:1 HTTP/1.1\r\nHost: test\r\n\r\n",
            b"GET /page/../../x HTTP/1.1\r\nHost: test\r\n\r\n",
            b"GET /%zz?%=% HTTP/1.1\r\nHost: test\r\n\r\n",
        ):
            with self.subTest(request):
                status, _, body = self.exchange(request)
                self.assertIn(status, (400, 404, 405))
                self.assertIn("error", json.loads(body))

    def test_a_request_may_arrive_byte_by_byte(self):
        connection = self.dial()
        for byte in b"GET /healthz HTTP/1.0\r\n\r\n":
            connection.sendall(bytes([byte]))
            self.server.get("/healthz")
        self.assertTrue(read_to_end(connection).endswith(b'{"status":"ok"}\n'))

    def test_http_1_0_gets_csv_without_chunks(self):
        _, head, body = self.exchange(b"GET /games?format=csv HTTP/1.0\n\n")
        self.assertNotIn("chunked", head)
        self.assertTrue(body.startswith(b"name,solved,summary\r\ntictactoe,"), body)

    def test_a_query_is_read_without_a_host_header(self):
        self.finish()
        _, _, body = self.exchange(b"GET /matches?player=house%3Aeasy HTTP/1.0\r\n\r\n")
        self.assertEqual(json.loads(body), {"matches": [], "next": None})

    def test_keep_alive_leaks_no_descriptor(self):
        self.server.get("/status")
        before = self.descriptors()
        for _ in range(50):
            self.assertIn("Connection: close", self.ask("GET /status", "Connection: keep-alive")[1])
        eventually(lambda: self.descriptors() <= before, "the descriptors to close")

    def test_it_accepts_again_after_descriptors_ran_out(self):
        limits = resource.prlimit(self.server.pid, resource.RLIMIT_NOFILE)
        room = self.descriptors() + 2
        resource.prlimit(self.server.pid, resource.RLIMIT_NOFILE, (room, limits[1]))
        silent = [self.dial() for _ in range(8)]
        eventually(lambda: self.descriptors() >= room, "the descriptors to run out")
        for connection in silent:
            connection.close()
        resource.prlimit(self.server.pid, resource.RLIMIT_NOFILE, limits)
        self.assertEqual(self.ask("GET /healthz")[0], 200)

    def test_neither_silence_nor_feeds_keep_requests_out(self):
        limit = (resource.RLIMIT_NOFILE, (128, 128))
        self.server = self.daemon(preexec_fn=lambda: resource.setrlimit(*limit))
        for _ in range(100):
            self.dial()
        self.assertLessEqual(self.metric("http_connections"), 32)
        for _ in range(28):
            self.assertIn(" 200 ", self.follow().head)
        self.assert_refused("/events", 503, "server-full")
        self.assertEqual(self.metric("http_feeds"), 28)
        self.finish()

        def is_turned_away():
            """A connection that its client leaves open keeps its place for a while."""
            connection = self.dial()
            connection.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
            return b"all 32 HTTP connections are in use" in connection.recv(4096)

        def is_head_turned_away():
            connection = self.dial()
            connection.sendall(b"HEAD /healthz HTTP/1.0\r\n\r\n")
            head, _, body = read_to_end(connection).partition(b"\r\n\r\n")
            self.assertEqual((b"\r\nDate: " in head, body), (True, b""))
            return b" 503 " in head

        eventually(is_turned_away, "a full port")
        eventually(is_head_turned_away, "a full port")

    def test_ten_seconds_drop_a_slow_request_and_bring_a_feed_its_heartbeat(self):
        slow = self.dial()
        slow.sendall(b"GET /status HTTP/1.1\r\n")
        feed = self.follow()
        feed.heartbeat()
        self.assertEqual(read_to_end(slow), b"")
        feed.heartbeat()
