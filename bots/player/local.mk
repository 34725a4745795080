noinst_LIBRARIES += bots/libplayer.a
bots_libplayer_a_SOURCES = \
	bots/player/bot_output.c \
	bots/player/bot_output.h \
	bots/player/bot_process.c \
	bots/player/bot_process.h \
	bots/player/bot_protocol.c \
	bots/player/bot_protocol.h \
	bots/player/codingame.c \
	bots/player/exec.c \
	bots/player/gomocup.c \
	bots/player/player.c \
	bots/player/player.h \
	bots/player/player_private.h \
	bots/player/process_tree.c \
	bots/player/process_tree.h \
	bots/player/program_options.c \
	bots/player/program_options.h \
	bots/player/program_player.c \
	bots/player/programs.c \
	bots/player/programs.h \
	bots/player/programs_private.h \
	bots/player/recipe.c \
	bots/player/recipe.h \
	bots/player/sandbox.c \
	bots/player/sandbox.h \
	bots/player/search_player.c \
	bots/player/stderr_log.c \
	bots/player/stderr_log.h \
	bots/player/submissions.c \
	bots/player/submissions.h \
	bots/player/supervisor.c \
	bots/player/supervisor.h \
	bots/player/watched_pipe.c \
	bots/player/watched_pipe.h

# Goes before the link variable of a layer, NET_LINK or later.
PLAYER_LINK = bots/libplayer.a
