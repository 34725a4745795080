program_tests += tests/soak/soak.py
