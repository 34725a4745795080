"""CUnit's own runner reports success whatever happens, so ours has to be seen to fail."""

import os
import subprocess

from harness import BUILD_DIR, ProgramTest

SUITE = BUILD_DIR / "tests/project/failing.test"


class Runner(ProgramTest):
    def make_check(self, suite):
        summary = self.temp_dir() / "summary.log"
        for suffix in (".log", ".trs"):
            self.addCleanup(SUITE.with_suffix(suffix).unlink, missing_ok=True)
        environment = {key: value for key, value in os.environ.items() if key != "MAKEFLAGS"}
        # No prerequisites: the make that runs this test has built them, and may still be at work.
        command = ["make", "-o", "Makefile", "-o", suite, "check-TESTS", "check_PROGRAMS="]
        command += ["check_LIBRARIES=", f"TESTS={suite}", f"TEST_SUITE_LOG={summary}"]
        result = subprocess.run(
            command, cwd=BUILD_DIR, env=environment, capture_output=True, text=True
        )
        return result, SUITE.with_suffix(".log").read_text()

    def test_a_failing_check_fails_make_check_and_shows_both_values(self):
        result, log = self.make_check(str(SUITE.relative_to(BUILD_DIR)))
        self.assertNotEqual(result.returncode, 0)
        self.assertRegex(result.stdout, r"PASS: .* - holds")
        self.assertRegex(result.stdout, r"FAIL: .* - fails")
        self.assertRegex(result.stdout, r"FAIL: .* - checks_nothing")
        self.assertIn("2 + 2 is 4, not 5", log)
