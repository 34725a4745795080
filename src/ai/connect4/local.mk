src_libai_a_SOURCES += \
	src/ai/connect4/book.c \
	src/ai/connect4/book.h \
	src/ai/connect4/connect4.c \
	src/ai/connect4/connect4.h \
	src/ai/connect4/move_order.h \
	src/ai/connect4/pairing.h \
	src/ai/connect4/position.h \
	src/ai/connect4/search.c \
	src/ai/connect4/search.h \
	src/ai/connect4/table.h

EXTRA_DIST += src/ai/connect4/book.bin
src/ai/connect4/book.$(OBJEXT): src/ai/connect4/book.bin
