program_tests += tests/check/faults.py tests/check/findings.py tests/check/save_dialect.py
EXTRA_DIST += tests/check/broken_peers.py tests/check/checker_test.py
program_tests += tests/check/between.py

ANALYSIS_LINK = tools/check/libanalysis.a $(PROTO_LINK)
unit_tests += tests/check/inference.test tests/check/verdicts.test
tests_check_inference_test_SOURCES = tests/check/inference.c
tests_check_inference_test_LDADD = $(CHECK_LINK) $(ANALYSIS_LINK)
tests_check_verdicts_test_SOURCES = \
	tests/check/verdicts.c \
	tools/fuzzers/support/transcript_text.c tools/fuzzers/support/transcript_text.h
tests_check_verdicts_test_LDADD = $(CHECK_LINK) $(ANALYSIS_LINK)
