src_libproto_a_SOURCES += \
	src/proto/lab/built_in.c \
	src/proto/lab/dialect.c \
	src/proto/lab/dialect.h \
	src/proto/lab/dialect_load.c \
	src/proto/lab/dialect_private.h \
	src/proto/lab/script.c \
	src/proto/lab/script.h \
	src/proto/lab/script_private.h \
	src/proto/lab/script_read.c
