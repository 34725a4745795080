noinst_LIBRARIES += bots/libplayer.a
bots_libplayer_a_SOURCES = \
	bots/child.c bots/child.h \
	bots/dialogue.c bots/dialogue.h \
	bots/keeper.c bots/keeper.h \
	bots/player.c bots/player.h bots/player_private.h \
	bots/program_player.c \
	bots/search_player.c \
	bots/stderr_log.c bots/stderr_log.h

# Goes before the link variable of a layer, NET_LINK or later.
PLAYER_LINK = bots/libplayer.a

bin_PROGRAMS += bin/noughts-bot
bin_noughts_bot_SOURCES = bots/main.c bots/run.c bots/run.h
bin_noughts_bot_LDADD = $(PLAYER_LINK) $(CLIENT_LINK)
dist_man_MANS += man/noughts-bot.1

examplesdir = $(docdir)/examples
dist_examples_DATA = bots/examples/centre.c bots/examples/first.sh bots/examples/random_bot.py
