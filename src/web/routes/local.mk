src_libweb_a_SOURCES += \
	src/web/routes/events.c \
	src/web/routes/games.c \
	src/web/routes/list.c \
	src/web/routes/list.h \
	src/web/routes/match.c \
	src/web/routes/matches.c \
	src/web/routes/metrics.c \
	src/web/routes/play.c \
	src/web/routes/players.c \
	src/web/routes/query.c \
	src/web/routes/query.h \
	src/web/routes/review.c \
	src/web/routes/router.c \
	src/web/routes/routes.h \
	src/web/routes/series.c \
	src/web/routes/static_files.c \
	src/web/routes/status.c \
	src/web/routes/tournaments.c
