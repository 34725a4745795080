check_LIBRARIES += tests/store/libtest_store.a
tests_store_libtest_store_a_SOURCES = tests/store/test_store.c tests/store/test_store.h
TEST_STORE_LINK = tests/store/libtest_store.a $(CHECK_LINK) $(STORE_LINK)

unit_tests += tests/store/writing.test tests/store/reading.test tests/store/ratings.test \
	tests/store/temporary.test tests/store/tournaments.test
tests_store_tournaments_test_SOURCES = tests/store/tournaments.c
tests_store_tournaments_test_LDADD = $(TEST_STORE_LINK)
tests_store_writing_test_SOURCES = tests/store/writing.c
tests_store_writing_test_LDADD = $(TEST_STORE_LINK)
tests_store_reading_test_SOURCES = tests/store/reading.c
tests_store_reading_test_LDADD = $(TEST_STORE_LINK)
tests_store_ratings_test_SOURCES = tests/store/ratings.c
tests_store_ratings_test_LDADD = $(TEST_STORE_LINK)
tests_store_temporary_test_SOURCES = tests/store/temporary.c
tests_store_temporary_test_LDADD = $(TEST_STORE_LINK)

program_tests += tests/store/damage.py
program_tests += tests/store/durability.py tests/store/refusals.py tests/store/versions.py
EXTRA_DIST += \
	tests/store/version2/answers.json \
	tests/store/version2/noughts.db \
	tests/store/version1/arena/answers.json \
	tests/store/version1/arena/noughts.db \
	tests/store/version1/crashed/answers.json \
	tests/store/version1/crashed/noughts.db \
	tests/store/version1/crashed/noughts.db-wal \
	tests/store/version1/daemon/noughts.db
