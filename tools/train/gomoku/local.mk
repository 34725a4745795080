check_PROGRAMS += bin/train-gomoku
bin_train_gomoku_SOURCES = \
	tools/train/gomoku/learner.c \
	tools/train/gomoku/learner.h \
	tools/train/gomoku/main.c \
	tools/train/gomoku/self_play.c \
	tools/train/gomoku/self_play.h
bin_train_gomoku_LDADD = $(CORE_LINK)

# Printed by train-gomoku --openings 100.
EXTRA_DIST += tools/bench/gomoku-openings.txt
