noinst_LIBRARIES += src/libcore.a
src_libcore_a_SOURCES = \
	src/core/guess.c \
	src/core/hub.c \
	src/core/hub.h \
	src/core/internal.h \
	src/core/live_match.c \
	src/core/lobby.c \
	src/core/match.c \
	src/core/match.h \
	src/core/names.c \
	src/core/open_seeks.c \
	src/core/opponent.c \
	src/core/peer.c \
	src/core/peer.h \
	src/core/referee.c \
	src/core/refusal.c \
	src/core/refusal.h \
	src/core/series.c \
	src/core/tally_json.c \
	src/core/tally_json.h \
	src/core/watch.c
