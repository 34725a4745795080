noinst_LIBRARIES += src/libtournament.a
src_libtournament_a_SOURCES = \
	src/tournament/formats.c \
	src/tournament/matching.c \
	src/tournament/matching.h \
	src/tournament/record.c \
	src/tournament/record.h \
	src/tournament/report.c \
	src/tournament/report.h \
	src/tournament/report_private.h \
	src/tournament/report_text.c \
	src/tournament/standings.c \
	src/tournament/swiss.c \
	src/tournament/tournament.c \
	src/tournament/tournament.h \
	src/tournament/tournament_private.h
