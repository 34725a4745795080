/* The levels and mcts:N. A search has a thread; a quick choice is made on the main loop. */
#include "bots/player/player_private.h"

#include "ai/quick.h"

#include <stdatomic.h>

/* A clock may have to last for the whole match, so one move takes this fraction of it. */
#define DEADLINE_SHARES 16

typedef struct {
    Player player;
    Strategy strategy;
    Thinker *thinker;
    guint64 seed;

    GThread *thread; /* While there is one, it owns the thinker and the next three fields. */
    Board board;
    gint64 stop_at_us;
    Move move;
    atomic_bool is_cancelled;
} SearchPlayer;

static gboolean should_stop(void *data)
{
    SearchPlayer *self = data;
    return self->is_cancelled || g_get_monotonic_time() >= self->stop_at_us;
}

static void *search(void *data)
{
    SearchPlayer *self = data;
    guint64 seed = rng_from_seed(self->seed).state + self->board.n_moves;
    self->move = thinker_choose(self->thinker, &self->board, seed, should_stop, self);
    player_wake(&self->player);
    return NULL;
}

static void join(SearchPlayer *self)
{
    if (self->thread)
        g_thread_join(g_steal_pointer(&self->thread));
}

static gint64 budget_ms(const SearchPlayer *self, gint64 deadline_ms)
{
    gint64 budget = self->player.turn_time_ms;
    if (!budget)
        budget = self->strategy.simulations ? LIMIT_DURATION_MS : LIMIT_HOUSE_SEARCH_MS;
    return deadline_ms ? MIN(budget, deadline_ms / DEADLINE_SHARES) : budget;
}

/* One slice of a search takes less time than starting a thread and hearing back from it. */
static gboolean is_quick(Strategy strategy, const GameRules *rules)
{
    return strategy.simulations ? strategy.simulations <= LIMIT_SLICE_SIMULATIONS
                                : quick_can_play(strategy.level, rules);
}

static void think(Player *player, const Match *match, gint64 deadline_ms)
{
    SearchPlayer *self = (SearchPlayer *)player;
    g_assert(!self->thread);
    self->board = match->board;
    self->stop_at_us = g_get_monotonic_time() + budget_ms(self, deadline_ms) * 1000;
    self->is_cancelled = false;
    if (is_quick(self->strategy, match->board.rules))
        search(self);
    else
        self->thread = g_thread_new("search", search, self);
}

static void woken(Player *player)
{
    SearchPlayer *self = (SearchPlayer *)player;
    join(self);
    player->answered(player->data, &(PlayerAnswer){.move = self->move});
}

static void begin(Player *player, const Match *match, Seat seat, guint64 seed)
{
    ((SearchPlayer *)player)->seed = seed;
}

static void end(Player *player, const Match *match)
{
    SearchPlayer *self = (SearchPlayer *)player;
    self->is_cancelled = true;
    join(self);
    thinker_forget(self->thinker);
}

static void free_player(Player *player)
{
    end(player, NULL);
    thinker_free(((SearchPlayer *)player)->thinker);
    g_free(player);
}

Player *search_player_new(Strategy strategy)
{
    static const PlayerKind kind = {
        .free = free_player, .begin = begin, .think = think, .end = end, .woken = woken};
    SearchPlayer *self = g_new0(SearchPlayer, 1);
    self->player.kind = &kind;
    self->strategy = strategy;
    self->thinker = thinker_new(strategy);
    return &self->player;
}
