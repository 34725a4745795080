"""The nginx sample of docs/hosting.md, in a real nginx."""

import http.client
import os
import pathlib
import re
import shutil
import socket
import subprocess
import tempfile
import unittest

from harness import PATIENCE, eventually
from fixtures import ODD_PATHS, Feed, SpectatorTest

NGINX = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")
HOSTING = pathlib.Path(__file__).resolve().parents[2] / "docs/hosting.md"
CONFIG = """
daemon off; master_process off; pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    %s
}
"""


@unittest.skipUnless(NGINX, "nginx is not installed")
class Proxy(SpectatorTest):
    def setUp(self):
        """Only the sample's two addresses change, and it loses its certificate."""
        super().setUp()
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.address = f"{folder}/socket"
        sample = re.search(r"```nginx\n(.*?)```", HOSTING.read_text(), re.S)[1]
        sample = re.sub(r"listen .*", f"listen unix:{self.address};", sample)
        sample = re.sub(r"ssl_certificate.*", "", sample)
        sample = sample.replace(":7380", f":{self.server.http_port}")
        pathlib.Path(folder, "nginx.conf").write_text(CONFIG % sample)
        nginx = subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "error.log"])
        self.addCleanup(nginx.wait)
        self.addCleanup(nginx.terminate)
        eventually(pathlib.Path(folder, "nginx.pid").exists, "nginx to listen")

    def dial(self):
        connection = self.enterContext(socket.socket(socket.AF_UNIX))
        connection.settimeout(PATIENCE)
        connection.connect(self.address)
        return connection

    def get(self, path):
        connection = self.dial()
        connection.sendall(f"GET {path} HTTP/1.1\r\nHost: test\r\n\r\n".encode())
        with http.client.HTTPResponse(connection) as response:
            response.begin()
            return response.status, response.read().decode()

    def test_no_spelling_of_a_path_reaches_the_metrics(self):
        self.assertIn("noughts_healthy", self.server.fetch("/metrics").text)
        self.assertEqual(self.get("/metrics")[0], 403)
        for path in ODD_PATHS:
            self.assertNotIn("noughts_healthy", self.get(path)[1], path)

    def test_pages_and_downloads_pass_unchanged(self):
        self.finish()
        for path in ("/players/%61nn", "/matches?player=house%3Aeasy", "/matches?format=csv"):
            self.assertEqual(self.get(path), (200, self.server.fetch(path).text))

    def test_a_feed_is_not_held_back(self):
        feed = Feed(self.dial(), "")
        self.addCleanup(feed.close)
        self.assertIn(" 200 ", feed.head)
        self.begin()
        while (line := feed.lines.readline()) != "event: start\n":
            self.assertTrue(line, "the feed ended")
