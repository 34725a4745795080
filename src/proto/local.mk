noinst_LIBRARIES += src/libproto.a
src_libproto_a_SOURCES = \
	src/proto/detect.c \
	src/proto/detect.h \
	src/proto/event_line.c \
	src/proto/event_line.h \
	src/proto/full/commands.c \
	src/proto/full/full.h \
	src/proto/full/handler.c \
	src/proto/full/hints.c \
	src/proto/full/replies.c \
	src/proto/handler.h \
	src/proto/lab_codes.c \
	src/proto/lab_codes.h \
	src/proto/line.c \
	src/proto/line.h \
	src/proto/line_writer.c \
	src/proto/line_writer.h \
	src/proto/session.c \
	src/proto/session.h

dist_man_MANS += man/noughts-protocol.7
