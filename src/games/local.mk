# One line a game, in the order in which users see them. NAME.c defines NAME_rules.
game_sources = \
	src/games/tictactoe.c \
	src/games/eight.c \
	src/games/connect4.c \
	src/games/ultimate.c \
	src/games/gomoku.c
game_names = $(game_sources:src/games/%.c=%)

noinst_LIBRARIES += src/libgames.a
src_libgames_a_SOURCES = \
	$(game_sources) \
	src/games/board.c \
	src/games/board.h \
	src/games/board_text.c \
	src/games/board_text.h \
	src/games/game.c \
	src/games/game.h \
	src/games/nine.h \
	src/games/registry.c \
	src/games/registry.h

src/games/each_game.h: Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
		echo "#define EACH_GAME(GAME)$$(printf ' GAME(%s)' $(game_names))" >$@
src/games/registry.$(OBJEXT): src/games/each_game.h
CLEANFILES += src/games/each_game.h
