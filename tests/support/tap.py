"""Runs one file of unittest cases and prints TAP: tap.py FILE [NAME-PART]..."""

import importlib
import re
import signal
import sys
import traceback
import unittest
from pathlib import Path


class TapResult(unittest.TestResult):
    def __init__(self):
        super().__init__()
        self.count = 0

    def report(self, verdict, test, suffix="", error=None):
        if error:
            for line in "".join(traceback.format_exception(*error)).splitlines():
                print("#", line)
        self.count += 1
        name = re.sub(r"\w+\.", "", test.id(), count=1).replace("#", "")
        print(f"{verdict} {self.count} - {name}{suffix}", flush=True)

    def addSuccess(self, test):
        self.report("ok", test)

    def addSkip(self, test, reason):
        self.report("ok", test, f" # SKIP {reason}")

    def addError(self, test, error):
        super().addError(test, error)
        self.report("not ok", test, error=error)

    addFailure = addError

    def addSubTest(self, test, subtest, error):
        if error:
            self.addError(subtest, error)


def stop_passing_on_ignored_signals():
    """nohup and `&` ignore signals for all descendants. A handler ends at exec instead."""
    for number in [signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTSTP]:
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


def main(path, *parts):
    stop_passing_on_ignored_signals()
    sys.path.insert(0, str(Path(path).resolve().parent))
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{part}*" for part in parts] or None
    result = TapResult()
    loader.loadTestsFromModule(importlib.import_module(Path(path).stem)).run(result)
    print(f"1..{result.count}")
    return 0 if result.wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
