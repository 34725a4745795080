unit_tests += tests/arena/stats.test tests/arena/schedule.test
tests_arena_stats_test_SOURCES = tests/arena/stats.c
tests_arena_stats_test_LDADD = bots/libarena.a $(CHECK_LINK) $(CORE_LINK)
tests_arena_schedule_test_SOURCES = tests/arena/schedule.c
tests_arena_schedule_test_LDADD = bots/libarena.a $(CHECK_LINK) $(CORE_LINK)

unit_tests += tests/arena/ratings.test
tests_arena_ratings_test_SOURCES = tests/arena/ratings.c
tests_arena_ratings_test_LDADD = bots/libarena.a $(CHECK_LINK) $(CORE_LINK)

program_tests += tests/arena/arena.py tests/arena/contests.py

program_tests += tests/arena/workers.py
EXTRA_DIST += tests/arena/slurm.py tests/support/arena_runs.py tools/check-slurm
