noinst_LIBRARIES += bots/libplayer.a
bots_libplayer_a_SOURCES = \
	bots/player.h

# Goes before the link variable of a layer, NET_LINK or later.
PLAYER_LINK = bots/libplayer.a
