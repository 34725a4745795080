unit_tests += tests/web/review.test
tests_web_review_test_SOURCES = tests/web/review.c
tests_web_review_test_LDADD = $(CHECK_LINK) $(CORE_LINK)
