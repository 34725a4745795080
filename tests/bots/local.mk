program_tests += tests/bots/playing.py tests/bots/outside.py
program_tests += tests/bots/gomocup.py
EXTRA_DIST += tests/bots/codingame_bot.c tests/bots/gomocup_engine.py

unit_tests += tests/bots/lines.test
tests_bots_lines_test_SOURCES = tests/bots/lines.c
tests_bots_lines_test_LDADD = src/libproto.a $(BOARDS_LINK)

program_tests += tests/bots/handed_in.py tests/bots/sandbox.py tests/bots/tournament.py
EXTRA_DIST += tests/support/submissions.py
