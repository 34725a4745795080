noinst_LIBRARIES += bots/libarena.a
bots_libarena_a_SOURCES = \
	bots/arena/arena.c \
	bots/arena/arena.h \
	bots/arena/arena_private.h \
	bots/arena/distinct.c \
	bots/arena/distinct.h \
	bots/arena/match_csv.c \
	bots/arena/match_csv.h \
	bots/arena/matches.c \
	bots/arena/options.c \
	bots/arena/options.h \
	bots/arena/plan.c \
	bots/arena/plan.h \
	bots/arena/umpire.c \
	bots/arena/umpire.h \
	bots/arena/report.h \
	bots/arena/report_json.c \
	bots/arena/report_text.c \
	bots/arena/resume.c \
	bots/arena/resume.h \
	bots/arena/scores.c \
	bots/arena/scores.h \
	bots/arena/stats.c \
	bots/arena/stats.h \
	bots/arena/verdict.c \
	bots/arena/verdict.h

bin_PROGRAMS += bin/noughts-arena
bin_noughts_arena_SOURCES = bots/arena/main.c
bin_noughts_arena_LDADD = bots/libarena.a $(PLAYER_LINK) src/libclient.a $(WEB_LINK)

dist_man_MANS += man/noughts-arena.1
