program_tests += tests/ctl/players.py tests/ctl/daemon_commands.py tests/ctl/backup_verify.py

unit_tests += tests/ctl/find_state.test
tests_ctl_find_state_test_SOURCES = tests/ctl/find_state.c tools/ctl/find_state.c
tests_ctl_find_state_test_LDADD = $(CHECK_LINK) src/libdaemon.a $(BASE_LINK)

program_tests += tests/ctl/course.py tests/ctl/import_class.py tests/ctl/lab_codes.py
EXTRA_DIST += tests/ctl/class_lists

unit_tests += tests/ctl/local_time.test
tests_ctl_local_time_test_SOURCES = tests/ctl/local_time.c tools/ctl/local_time.c
tests_ctl_local_time_test_LDADD = $(CHECK_LINK) $(BASE_LINK)

unit_tests += tests/ctl/guessing.test
tests_ctl_guessing_test_SOURCES = tests/ctl/guessing.c
tests_ctl_guessing_test_LDADD = $(CHECK_LINK) $(PROTO_LINK)
