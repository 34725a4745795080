noinst_LIBRARIES += src/libproto.a
src_libproto_a_SOURCES = \
	src/proto/line.c \
	src/proto/line.h \
	src/proto/session.h \
	src/proto/speaker.h
