unit_tests += tests/tournament/formats.test
tests_tournament_formats_test_SOURCES = tests/tournament/formats.c
tests_tournament_formats_test_LDADD = $(CHECK_LINK) $(CORE_LINK)
