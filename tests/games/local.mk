check_LIBRARIES += tests/games/libboards.a
tests_games_libboards_a_SOURCES = tests/games/boards.c tests/games/boards.h
BOARDS_LINK = tests/games/libboards.a $(CHECK_LINK) $(CORE_LINK)

unit_tests += tests/games/conformance.test tests/games/figures.test tests/games/rules.test
tests_games_conformance_test_SOURCES = tests/games/conformance.c
tests_games_conformance_test_LDADD = $(BOARDS_LINK)
tests_games_figures_test_SOURCES = tests/games/figures.c
tests_games_figures_test_LDADD = $(BOARDS_LINK)
unit_tests += tests/games/gomoku.test
tests_games_gomoku_test_SOURCES = tests/games/gomoku.c
tests_games_gomoku_test_LDADD = $(BOARDS_LINK)
tests_games_rules_test_SOURCES = tests/games/rules.c
tests_games_rules_test_LDADD = $(BOARDS_LINK)
