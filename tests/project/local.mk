program_tests += \
	tests/project/end_to_end.py \
	tests/project/examples.py \
	tests/project/layers.py \
	tests/project/manual.py \
	tests/project/runner.py

check_PROGRAMS += tests/project/failing.test
tests_project_failing_test_SOURCES = tests/project/failing.c
tests_project_failing_test_LDADD = $(CHECK_LINK) $(BASE_LINK)
