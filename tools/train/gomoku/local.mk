check_PROGRAMS += bin/train-gomoku
bin_train_gomoku_SOURCES = \
	tools/train/gomoku/fit.c tools/train/gomoku/fit.h tools/train/gomoku/main.c
bin_train_gomoku_LDADD = $(CORE_LINK)

# Printed by train-gomoku --openings 100.
EXTRA_DIST += tools/bench/gomoku-openings.txt
