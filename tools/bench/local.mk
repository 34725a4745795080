# `make bench` runs them all. `make check` only builds them.
bench_programs = bin/bench-fill-store bin/bench-floor bin/bench-load bin/bench-search \
	bin/bench-levels bin/bench-connect4
check_PROGRAMS += $(bench_programs)
EXTRA_DIST += tools/bench/house.py tools/bench/play.py tools/bench/scale.py \
	tools/bench/servers.py tools/bench/web.py tools/bench/workers.py

bin_bench_connect4_SOURCES = tools/bench/connect4.c
bin_bench_connect4_LDADD = $(CORE_LINK)

bin_bench_fill_store_SOURCES = tools/bench/fill_store.c
bin_bench_fill_store_LDADD = $(STORE_LINK)

bin_bench_floor_SOURCES = tools/bench/floor.c
bin_bench_floor_LDADD = $(NET_LINK)

bin_bench_levels_SOURCES = tools/bench/levels.c
bin_bench_levels_LDADD = $(CORE_LINK)

bin_bench_load_SOURCES = tools/bench/load.c tools/soak/latency.c
bin_bench_load_LDADD = $(NET_LINK)

bin_bench_search_SOURCES = tools/bench/search.c
bin_bench_search_LDADD = $(CORE_LINK)

.PHONY: bench
bench: $(bin_PROGRAMS) $(bench_programs)
	$(PYTHON) -B $(srcdir)/tools/bench/play.py
	$(PYTHON) -B $(srcdir)/tools/bench/web.py
	$(PYTHON) -B $(srcdir)/tools/bench/scale.py
	$(PYTHON) -B $(srcdir)/tools/bench/workers.py
	$(PYTHON) -B $(srcdir)/tools/bench/house.py
	bin/bench-search
	bin/bench-connect4
	bin/bench-levels
