"""Firefox, headless. Debian has no geckodriver, so this speaks Marionette, which that wraps."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import PATIENCE, eventually

PREFERENCES = {
    "marionette.port": 0,
    # It talks to nothing but the page under test.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    # Fewer processes, and none of its own pages.
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtabpage.enabled": False,
}


class Firefox:
    """As much of selenium's interface as the tests of playing use."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), 2 * PATIENCE)
        self.replies = self.socket.makefile("rb")
        self.receive()
        self.call("NewSession")

    def receive(self):
        length = b"".join(iter(lambda: self.replies.read(1) or b":", b":"))
        return json.loads(self.replies.read(int(length)))

    def call(self, command, **parameters):
        text = json.dumps([0, 1, f"WebDriver:{command}", parameters])
        self.socket.sendall(f"{len(text)}:{text}".encode())
        _, _, error, result = self.receive()
        assert not error, error
        return result and result.get("value")

    def get(self, url):
        self.call("Navigate", url=url)

    def refresh(self):
        self.call("Refresh")

    def execute_script(self, script, *arguments):
        return self.call("ExecuteScript", script=script, args=arguments)

    def execute_async_script(self, script, *arguments):
        return self.call("ExecuteAsyncScript", script=script, args=arguments)

    def set_script_timeout(self, seconds):
        self.call("SetTimeouts", script=seconds * 1000)

    def execute(self, command, parameters):
        self.call({"actions": "PerformActions"}[command], **parameters)

    def close(self):
        self.replies.close()
        self.socket.close()


def open_firefox(add_cleanup):
    """Skips the calling test where there is no Firefox."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        raise unittest.SkipTest("no test in Firefox: install firefox-esr")
    profile = Path(tempfile.mkdtemp(prefix="noughts-browser-"))
    add_cleanup(shutil.rmtree, profile, ignore_errors=True)
    (profile / "user.js").write_text(
        "".join(f'user_pref("{key}", {json.dumps(value)});\n' for key, value in PREFERENCES.items())
    )
    # The suite makes GLib's warnings fatal for our programs; the browser's are not our concern.
    environment = {key: value for key, value in os.environ.items() if key != "G_DEBUG"}
    process = subprocess.Popen(
        [program, "--headless", "--marionette", "--no-remote", "--profile", profile],
        env={**environment, "HOME": str(profile)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    add_cleanup(process.wait)
    add_cleanup(process.terminate)
    port = profile / "MarionetteActivePort"
    browser = Firefox(int(eventually(lambda: port.exists() and port.read_text(), "Firefox")))
    add_cleanup(browser.close)
    return browser
