"""How tools/run gets its packages, on a PATH that holds no compiler and only stand-in tools."""

import shutil
import subprocess

from harness import SOURCE_DIR, ProgramTest

STAND_INS = {
    "apt-get": 'echo "apt-get ran: $*"; exit 1',
    "sudo": 'echo "sudo ran"; "$@"',
    "make": "",
}


class MissingPackages(ProgramTest):
    def complaint(self, user_id, *present):
        path = self.temp_dir()
        for name in "sh", "cat", "dirname", "env":
            (path / name).symlink_to(shutil.which(name))
        scripts = {"id": f"echo {user_id}", **{name: STAND_INS[name] for name in present}}
        for name, body in scripts.items():
            (path / name).write_text(f"#!/bin/sh\n{body}\n")
            (path / name).chmod(0o755)
        result = subprocess.run(
            [SOURCE_DIR / "tools/run"], env={"PATH": path}, capture_output=True, text=True
        )
        self.assertEqual(result.returncode, 1, result.stderr)
        return result.stderr

    def test_other_systems_get_a_list_of_what_is_missing(self):
        self.assertRegex(self.complaint(1000), "equivalents .*: gcc libc6-dev make autoconf ")
        self.assertIn(": gcc libc6-dev autoconf ", self.complaint(1000, "make"))

    def test_without_sudo_the_command_is_given(self):
        complaint = self.complaint(1000, "apt-get")
        self.assertIn("As root, run: apt-get install gcc ", complaint)
        self.assertNotIn("apt-get ran", complaint)

    def test_sudo_is_used_only_when_needed(self):
        for user_id in 0, 1000:
            complaint = self.complaint(user_id, "apt-get", "sudo")
            self.assertRegex(complaint, "apt-get ran: .* install gcc .* libsoup-3.0-dev")
            self.assertEqual("sudo ran" in complaint, user_id != 0)
