src_libai_a_SOURCES += \
	src/ai/gomoku/engine.c \
	src/ai/gomoku/engine.h \
	src/ai/gomoku/patterns.c \
	src/ai/gomoku/patterns.h \
	src/ai/gomoku/position.c \
	src/ai/gomoku/position.h \
	src/ai/gomoku/search.c \
	src/ai/gomoku/search.h

# Made by train-gomoku; see docs/performance.md.
EXTRA_DIST += src/ai/gomoku/weights.bin
src/ai/gomoku/engine.$(OBJEXT): src/ai/gomoku/weights.bin
