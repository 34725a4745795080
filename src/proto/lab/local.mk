src_libproto_a_SOURCES += \
	src/proto/lab/advice.c \
	src/proto/lab/advice.h \
	src/proto/lab/auto_dialect.c \
	src/proto/lab/built_in.c \
	src/proto/lab/dialect.c \
	src/proto/lab/dialect.h \
	src/proto/lab/dialect_load.c \
	src/proto/lab/explicit_dialect.c \
	src/proto/lab/guess.c \
	src/proto/lab/guess.h \
	src/proto/lab/lab.c \
	src/proto/lab/lab.h \
	src/proto/lab/lab_name.c \
	src/proto/lab/lab_name.h \
	src/proto/lab/lab_peer.c \
	src/proto/lab/lab_series.c \
	src/proto/lab/move_format.c \
	src/proto/lab/move_format.h \
	src/proto/lab/quit_message.c \
	src/proto/lab/quit_message.h \
	src/proto/lab/script.c \
	src/proto/lab/script.h \
	src/proto/lab/script_read.c \
	src/proto/lab/silence.c \
	src/proto/lab/silence.h
