bin_PROGRAMS += bin/noughts-soak
bin_noughts_soak_SOURCES = \
	tools/soak/chaos_connection.c \
	tools/soak/chaos_connection.h \
	tools/soak/compare_totals.c \
	tools/soak/compare_totals.h \
	tools/soak/entrant_bot.c \
	tools/soak/full_bot.c \
	tools/soak/full_bot.h \
	tools/soak/full_bot_outage.c \
	tools/soak/lab_bot.c \
	tools/soak/latency.c \
	tools/soak/latency.h \
	tools/soak/main.c \
	tools/soak/pair.c \
	tools/soak/pair.h \
	tools/soak/referee.c \
	tools/soak/referee.h \
	tools/soak/report.c \
	tools/soak/report.h \
	tools/soak/scratch_daemon.c \
	tools/soak/scratch_daemon.h \
	tools/soak/soak.c \
	tools/soak/soak.h \
	tools/soak/tournament.c \
	tools/soak/tournament.h \
	tools/soak/tournament_check.c \
	tools/soak/transports.c \
	tools/soak/transports.h
bin_noughts_soak_LDADD = $(CLIENT_LINK) $(SOUP_LIBS)

dist_man_MANS += man/noughts-soak.1
