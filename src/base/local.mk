noinst_LIBRARIES += src/libbase.a
src_libbase_a_SOURCES = \
	src/base/address.c \
	src/base/address.h \
	src/base/cli.c \
	src/base/cli.h \
	src/base/cli_values.c \
	src/base/duration.c \
	src/base/duration.h \
	src/base/error.c \
	src/base/error.h \
	src/base/json.c \
	src/base/json.h \
	src/base/json_writer.c \
	src/base/json_writer.h \
	src/base/limits.h \
	src/base/log.c \
	src/base/log.h \
	src/base/name.c \
	src/base/name.h \
	src/base/progress.c \
	src/base/progress.h \
	src/base/rng.h \
	src/base/secret.c \
	src/base/secret.h \
	src/base/stop_signals.c \
	src/base/stop_signals.h \
	src/base/table.c \
	src/base/table.h \
	src/base/text.c \
	src/base/text.h \
	src/base/text_file.c \
	src/base/text_file.h \
	src/base/thread.c \
	src/base/thread.h \
	src/base/timers.c \
	src/base/timers.h
