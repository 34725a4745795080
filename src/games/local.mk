noinst_LIBRARIES += src/libgames.a
src_libgames_a_SOURCES = \
	src/games/board.c \
	src/games/board.h \
	src/games/board_text.c \
	src/games/board_text.h \
	src/games/connect4.c \
	src/games/eight.c \
	src/games/game.c \
	src/games/game.h \
	src/games/registry.c \
	src/games/registry.h \
	src/games/tictactoe.c \
	src/games/ultimate.c
