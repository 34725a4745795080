noinst_LIBRARIES += src/libcore.a
src_libcore_a_SOURCES = \
	src/core/hub.h \
	src/core/match.c \
	src/core/match.h \
	src/core/peer.h \
	src/core/refusal.c \
	src/core/refusal.h
