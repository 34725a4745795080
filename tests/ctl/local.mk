program_tests += tests/ctl/players.py tests/ctl/daemon_commands.py tests/ctl/backup_verify.py

unit_tests += tests/ctl/find_state.test
tests_ctl_find_state_test_SOURCES = tests/ctl/find_state.c tools/ctl/find_state.c
tests_ctl_find_state_test_LDADD = $(CHECK_LINK) src/libdaemon.a $(BASE_LINK)
