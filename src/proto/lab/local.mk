src_libproto_a_SOURCES += \
	src/proto/lab/auto.c \
	src/proto/lab/built_in.c \
	src/proto/lab/cure.c \
	src/proto/lab/cure.h \
	src/proto/lab/dialect.c \
	src/proto/lab/dialect.h \
	src/proto/lab/dialect_load.c \
	src/proto/lab/dialect_private.h \
	src/proto/lab/farewell.c \
	src/proto/lab/farewell.h \
	src/proto/lab/form.c \
	src/proto/lab/form.h \
	src/proto/lab/guess.c \
	src/proto/lab/guess.h \
	src/proto/lab/lab.c \
	src/proto/lab/lab.h \
	src/proto/lab/lab_peer.c \
	src/proto/lab/script.c \
	src/proto/lab/script.h \
	src/proto/lab/script_private.h \
	src/proto/lab/script_read.c \
	src/proto/lab/stated.c
