noinst_LIBRARIES += bots/libarena.a
bots_libarena_a_SOURCES = \
	bots/arena/arena.h \
	bots/arena/conclusions.c \
	bots/arena/conclusions.h \
	bots/arena/contest.c \
	bots/arena/contest.h \
	bots/arena/csv_files.c \
	bots/arena/distinct_counter.c \
	bots/arena/distinct_counter.h \
	bots/arena/entrants.c \
	bots/arena/entrants.h \
	bots/arena/match_queue.c \
	bots/arena/match_runner.c \
	bots/arena/match_runner.h \
	bots/arena/openings.c \
	bots/arena/openings.h \
	bots/arena/options.c \
	bots/arena/options.h \
	bots/arena/ratings.c \
	bots/arena/ratings.h \
	bots/arena/report.h \
	bots/arena/report_json.c \
	bots/arena/report_text.c \
	bots/arena/resume.c \
	bots/arena/resume.h \
	bots/arena/saved_settings.c \
	bots/arena/saved_settings.h \
	bots/arena/schedule.c \
	bots/arena/schedule.h \
	bots/arena/scores.c \
	bots/arena/scores.h \
	bots/arena/stats.c \
	bots/arena/stats.h \
	bots/arena/tables.c \
	bots/arena/tables.h

bin_PROGRAMS += bin/noughts-arena
bin_noughts_arena_SOURCES = bots/arena/main.c
bin_noughts_arena_LDADD = bots/libarena.a $(PLAYER_LINK) $(WEB_LINK)

dist_man_MANS += man/noughts-arena.1
