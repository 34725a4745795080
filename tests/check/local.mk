program_tests += tests/check/faults.py tests/check/findings.py tests/check/save_dialect.py
EXTRA_DIST += tests/check/broken_peers.py tests/check/checker_test.py
