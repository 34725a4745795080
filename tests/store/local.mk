check_LIBRARIES += tests/store/librig.a
tests_store_librig_a_SOURCES = tests/store/rig.c tests/store/rig.h
STORE_RIG_LINK = tests/store/librig.a $(CHECK_LINK) $(STORE_LINK)

unit_tests += tests/store/writing.test tests/store/finding.test tests/store/ratings.test
tests_store_writing_test_SOURCES = tests/store/writing.c
tests_store_writing_test_LDADD = $(STORE_RIG_LINK)
tests_store_finding_test_SOURCES = tests/store/finding.c
tests_store_finding_test_LDADD = $(STORE_RIG_LINK)
tests_store_ratings_test_SOURCES = tests/store/ratings.c
tests_store_ratings_test_LDADD = $(STORE_RIG_LINK)

program_tests += tests/store/durability.py tests/store/refusals.py tests/store/versions.py
EXTRA_DIST += tests/store/version1.db
