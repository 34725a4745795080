noinst_LIBRARIES += src/libai.a
src_libai_a_SOURCES = \
	src/ai/level.c \
	src/ai/level.h \
	src/ai/quick.c \
	src/ai/quick.h \
	src/ai/search_pool.h \
	src/ai/solver.c \
	src/ai/solver.h
