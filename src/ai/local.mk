noinst_LIBRARIES += src/libai.a
src_libai_a_SOURCES = \
	src/ai/analysis.c \
	src/ai/analysis.h \
	src/ai/endgame.c \
	src/ai/endgame.h \
	src/ai/engine.h \
	src/ai/engines.c \
	src/ai/engines.h \
	src/ai/generic_engine.c \
	src/ai/instant.c \
	src/ai/instant.h \
	src/ai/mcts.c \
	src/ai/mcts.h \
	src/ai/medium.c \
	src/ai/medium.h \
	src/ai/review.c \
	src/ai/review.h \
	src/ai/search_pool.c \
	src/ai/search_pool.h \
	src/ai/search_queue.c \
	src/ai/search_queue.h \
	src/ai/solver.c \
	src/ai/solver.h \
	src/ai/stop_check.h \
	src/ai/strategy.c \
	src/ai/strategy.h
