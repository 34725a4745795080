/* The levels and mcts:N. A search runs in the pool; an instant choice is made on the main loop. */
#include "bots/player/player_private.h"

#include "ai/instant.h"

/* A clock may have to last for the whole match, so one move takes this fraction of it. */
#define DEADLINE_SHARES 16

typedef struct {
    BotPlayer player;
    Strategy strategy;
    SearchPool *pool;
    Searcher *searcher;
    guint64 seed;
    Move move; /* Chosen at once, and not yet answered. */
    gint64 asked_at_us;
} SearchPlayer;

static gint64 budget_ms(const SearchPlayer *self, gint64 deadline_ms)
{
    gint64 budget = self->player.turn_time_ms;
    if (!budget)
        budget = self->strategy.simulations ? LIMIT_DURATION_MS : LIMIT_HOUSE_SEARCH_MS;
    return deadline_ms ? MIN(budget, deadline_ms / DEADLINE_SHARES) : budget;
}

/* One slice of a search takes less time than handing it to a thread and hearing back. */
static gboolean is_instant(Strategy strategy, const GameRules *rules)
{
    return strategy.simulations ? strategy.simulations <= LIMIT_SLICE_SIMULATIONS
                                : level_is_instant(strategy.level, rules);
}

static void answer(SearchPlayer *self, Move move)
{
    gint64 ms = (g_get_monotonic_time() - self->asked_at_us) / 1000;
    self->player.answered(self->player.data,
                          &(PlayerAnswer){.move = move, .time_ms = ms, .charged_ms = ms});
}

static void on_search_done(void *data, const SearchResult *result)
{
    answer(data, result->move);
}

static void think(BotPlayer *player, const Match *match, gint64 deadline_ms)
{
    SearchPlayer *self = (SearchPlayer *)player;
    self->asked_at_us = g_get_monotonic_time();
    guint64 seed = rng_from_seed(self->seed).state + match->board.n_moves;
    if (is_instant(self->strategy, match->board.rules)) {
        self->move = searcher_choose(self->searcher, &match->board, seed, NULL, NULL);
        player_wake(player);
        return;
    }
    SearchRequest request = {.id = (guintptr)self,
                             .board = match->board,
                             .budget_ms = budget_ms(self, deadline_ms),
                             .seed = seed,
                             .searcher = self->searcher,
                             .done = on_search_done,
                             .data = self};
    search_pool_submit(self->pool, &request);
}

static void woken(void *data)
{
    SearchPlayer *self = data;
    answer(self, self->move);
}

static void begin(BotPlayer *player, const Match *match, Seat seat, guint64 seed)
{
    ((SearchPlayer *)player)->seed = seed;
}

static void end(BotPlayer *player, const Match *match)
{
    SearchPlayer *self = (SearchPlayer *)player;
    search_pool_cancel(self->pool, (guintptr)self);
    searcher_forget(self->searcher);
}

static void free_player(BotPlayer *player)
{
    end(player, NULL);
    searcher_free(((SearchPlayer *)player)->searcher);
    g_free(player);
}

BotPlayer *search_player_new(SearchPool *pool, Strategy strategy)
{
    static const PlayerKind kind = {
        .free = free_player, .begin = begin, .think = think, .end = end, .woken = woken};
    SearchPlayer *self = g_new0(SearchPlayer, 1);
    self->player.kind = &kind;
    self->pool = pool;
    self->strategy = strategy;
    self->searcher = searcher_new(strategy);
    return &self->player;
}
