unit_tests += tests/client/full.test tests/client/lab.test tests/client/options.test \
	tests/client/resume.test
program_tests += tests/client/reconnecting.py tests/client/lab_hosts.py tests/client/restarts.py

tests_client_full_test_SOURCES = tests/client/full.c tests/client/rig.c tests/client/rig.h
tests_client_full_test_LDADD = $(CHECK_LINK) $(CLIENT_LINK)
tests_client_resume_test_SOURCES = tests/client/resume.c tests/client/rig.c tests/client/rig.h
tests_client_resume_test_LDADD = $(CHECK_LINK) $(CLIENT_LINK)
tests_client_lab_test_SOURCES = tests/client/lab.c tests/client/rig.c tests/client/rig.h
tests_client_lab_test_LDADD = $(CHECK_LINK) $(CLIENT_LINK)
tests_client_options_test_SOURCES = tests/client/options.c
tests_client_options_test_LDADD = $(CHECK_LINK) $(CLIENT_LINK)
