# `make check` only builds them. docs/performance.md has their commands.
check_PROGRAMS += bin/train-connect4 bin/bench-connect4
bin_train_connect4_SOURCES = tools/train/connect4/main.c
bin_train_connect4_LDADD = $(CORE_LINK)
bin_bench_connect4_SOURCES = tools/bench/connect4.c
bin_bench_connect4_LDADD = $(CORE_LINK)
