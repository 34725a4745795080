src_libai_a_SOURCES += \
	src/ai/connect4/book.c \
	src/ai/connect4/book.h \
	src/ai/connect4/engine.c \
	src/ai/connect4/engine.h \
	src/ai/connect4/move_order.h \
	src/ai/connect4/pairing.h \
	src/ai/connect4/position.h \
	src/ai/connect4/search.c \
	src/ai/connect4/search.h \
	src/ai/connect4/table.h

# Made by train-connect4; see docs/performance.md.
EXTRA_DIST += src/ai/connect4/book.bin
src/ai/connect4/book.$(OBJEXT): src/ai/connect4/book.bin
