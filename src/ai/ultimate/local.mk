src_libai_a_SOURCES += \
	src/ai/ultimate/engine.c \
	src/ai/ultimate/engine.h \
	src/ai/ultimate/evaluator.h \
	src/ai/ultimate/features.c \
	src/ai/ultimate/features.h \
	src/ai/ultimate/network.c \
	src/ai/ultimate/network.h \
	src/ai/ultimate/network_avx2.c \
	src/ai/ultimate/position.c \
	src/ai/ultimate/position.h \
	src/ai/ultimate/search.c \
	src/ai/ultimate/search.h

EXTRA_DIST += src/ai/ultimate/weights.bin
src/ai/ultimate/engine.$(OBJEXT): src/ai/ultimate/weights.bin
