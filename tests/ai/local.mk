unit_tests += tests/ai/levels.test tests/ai/search.test tests/ai/pool.test
tests_ai_levels_test_SOURCES = tests/ai/levels.c
tests_ai_levels_test_LDADD = $(BOARDS_LINK)
tests_ai_search_test_SOURCES = tests/ai/search.c
tests_ai_search_test_LDADD = $(BOARDS_LINK)
tests_ai_pool_test_SOURCES = tests/ai/pool.c
tests_ai_pool_test_LDADD = $(BOARDS_LINK)

unit_tests += tests/ai/queue.test tests/ai/review.test
tests_ai_queue_test_SOURCES = tests/ai/queue.c
tests_ai_queue_test_LDADD = $(CHECK_LINK) $(CORE_LINK)
tests_ai_review_test_SOURCES = tests/ai/review.c
tests_ai_review_test_LDADD = $(CHECK_LINK) $(CORE_LINK)

unit_tests += tests/ai/ultimate.test
tests_ai_ultimate_test_SOURCES = tests/ai/ultimate.c $(train_ultimate_sources)
tests_ai_ultimate_test_LDADD = $(BOARDS_LINK)

unit_tests += tests/ai/gomoku.test
tests_ai_gomoku_test_SOURCES = tests/ai/gomoku.c
tests_ai_gomoku_test_LDADD = $(BOARDS_LINK)

unit_tests += tests/ai/connect4.test
tests_ai_connect4_test_SOURCES = tests/ai/connect4.c
tests_ai_connect4_test_LDADD = $(BOARDS_LINK)
