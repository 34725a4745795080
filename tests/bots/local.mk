program_tests += tests/bots/playing.py tests/bots/outside.py
EXTRA_DIST += tests/bots/codingame_bot.c
