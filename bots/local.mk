include bots/player/local.mk
include bots/bot/local.mk
include bots/arena/local.mk
include bots/arena/workers/local.mk

examplesdir = $(docdir)/examples
dist_examples_DATA = bots/examples/centre.c bots/examples/first.sh bots/examples/random_bot.py
