unit_tests += tests/lab/dialects.test tests/lab/forms.test tests/lab/in_step.test
tests_lab_dialects_test_SOURCES = tests/lab/dialects.c
tests_lab_dialects_test_LDADD = $(CHECK_LINK) $(PROTO_LINK)
tests_lab_forms_test_SOURCES = tests/lab/forms.c
tests_lab_forms_test_LDADD = $(CHECK_LINK) $(PROTO_LINK)
tests_lab_in_step_test_SOURCES = tests/lab/in_step.c tests/proto/rig.c tests/proto/rig.h
tests_lab_in_step_test_LDADD = $(CHECK_LINK) $(PROTO_LINK)
EXTRA_DIST += tests/support/lab_peers.py
