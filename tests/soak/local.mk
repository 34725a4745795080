program_tests += tests/soak/soak.py tests/soak/kills.py
