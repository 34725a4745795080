unit_tests += tests/base/parsing.test
tests_base_parsing_test_SOURCES = tests/base/parsing.c
tests_base_parsing_test_LDADD = $(CHECK_LINK) $(BASE_LINK)
