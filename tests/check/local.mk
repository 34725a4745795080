program_tests += tests/check/findings.py tests/check/save_dialect.py
EXTRA_DIST += tests/check/broken_peers.py
