bots_libarena_a_SOURCES += \
	bots/arena/workers/launch.c \
	bots/arena/workers/launch.h \
	bots/arena/workers/lines.c \
	bots/arena/workers/lines.h \
	bots/arena/workers/pool.c \
	bots/arena/workers/pool.h \
	bots/arena/workers/pool_private.h \
	bots/arena/workers/reader.c \
	bots/arena/workers/reader.h \
	bots/arena/workers/remote.c \
	bots/arena/workers/worker.c \
	bots/arena/workers/worker.h
