bin_PROGRAMS += bin/noughts-bot
bin_noughts_bot_SOURCES = bots/bot/main.c bots/bot/report.c bots/bot/report.h \
	bots/bot/run.c bots/bot/run.h
bin_noughts_bot_LDADD = $(PLAYER_LINK) $(CLIENT_LINK)
dist_man_MANS += man/noughts-bot.1
