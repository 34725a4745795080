"""What tools/fuzz does before it needs clang, and that each target has all its parts."""

import re
import subprocess
import unittest

from harness import PATIENCE, SOURCE_DIR

FUZZERS = SOURCE_DIR / "tools/fuzzers"
TARGETS = sorted(source.stem for source in FUZZERS.glob("*.c"))


def fuzz(*arguments):
    command = [str(SOURCE_DIR / "tools/fuzz"), *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)


class Command(unittest.TestCase):
    def test_each_target_is_listed_and_has_its_parts(self):
        listed = dict(line.split(maxsplit=1) for line in fuzz("list").stdout.splitlines())
        self.assertEqual(sorted(listed), TARGETS)
        for target in TARGETS:
            with self.subTest(target):
                self.assertTrue((FUZZERS / f"dictionaries/{target}.dict").exists())
                self.assertIn(f"\ntarget {target}\n", (FUZZERS / "bugs").read_text())
                self.assertIn(f"+= tools/fuzzers/{target}.test", (FUZZERS / "local.mk").read_text())

    def test_the_page_has_every_flag_command_and_target(self):
        page = (SOURCE_DIR / "man/noughts-fuzz.1").read_text()
        flags = re.findall(r"^  -(-[a-z]+)", fuzz("--help").stdout, re.MULTILINE)
        commands = re.findall(r"^  ([a-z]+) ", fuzz("--help").stdout, re.MULTILINE)
        self.assertIn("-time", flags)
        self.assertIn("plant", commands)
        for word in flags + commands + TARGETS:
            self.assertRegex(page, rf"(?m)^\.It (Fl|Cm) (.* )?{word}\b")

    def test_a_mistake_is_named_before_anything_is_built(self):
        cases = [
            ([], 2, "give a command"),
            (["dance"], 2, '"dance"'),
            (["run", "--fast"], 2, "--fast"),
            (["run", "hbu"], 2, "the targets are auto"),
            (["run", "--time"], 2, "needs a value"),
            (["run", "--time", "10"], 2, "needs a unit"),
            (["--time=0s", "run"], 2, "not a duration"),
            (["run", "--seed", "-1"], 2, "whole number"),
            (["replay", "hub"], 2, "a target and a file"),
            (["replay", "hub", "no such input"], 1, "no such input: no such file"),
        ]
        for arguments, status, cause in cases:
            with self.subTest(" ".join(arguments)):
                refused = fuzz(*arguments)
                self.assertEqual((refused.returncode, refused.stdout), (status, ""))
                self.assertIn(cause, refused.stderr)
