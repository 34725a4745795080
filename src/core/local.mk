noinst_LIBRARIES += src/libcore.a
src_libcore_a_SOURCES = \
	src/core/director.c \
	src/core/director.h \
	src/core/director_private.h \
	src/core/entries.c \
	src/core/held_seats.c \
	src/core/hub.c \
	src/core/hub.h \
	src/core/hub_private.h \
	src/core/kick.c \
	src/core/live_match.c \
	src/core/lobby.c \
	src/core/names.c \
	src/core/open_seeks.c \
	src/core/peer.c \
	src/core/peer.h \
	src/core/provisional.c \
	src/core/referee.c \
	src/core/rounds.c \
	src/core/saving.c \
	src/core/seating.c \
	src/core/series.c \
	src/core/watch.c
