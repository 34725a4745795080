noinst_LIBRARIES += src/libdaemon.a
src_libdaemon_a_SOURCES = \
	src/daemon/state_dir.c \
	src/daemon/state_dir.h
