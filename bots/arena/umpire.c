#include "bots/arena/umpire.h"

#include "bots/arena/scores.h"
#include "bots/player/player.h"

typedef struct Contestant Contestant;

/* One of a bot's players, and its part in the match that it is playing, if any. */
struct Contestant {
    Umpire *umpire;
    Player *player;
    Fixture fixture;
    Match *match;
    Seat seat;
    Contestant *opponent;
    guint overruns;
};

struct Umpire {
    Reactor *reactor;
    SearchPool *searches;
    const Plan *plan;
    const char *log_dir;
    UmpireObserver observer;
    void *data;
    GPtrArray *contestants;
    GQueue idle[LIMIT_ARENA_BOTS];
};

static void contestant_free(void *data)
{
    Contestant *contestant = data;
    g_clear_pointer(&contestant->player, player_free);
    g_free(contestant);
}

static void dismiss(Contestant *contestant)
{
    player_end(contestant->player, contestant->match);
    guint bot = contestant->fixture.bots[contestant->seat];
    g_queue_push_head(&contestant->umpire->idle[bot], contestant);
}

/* `last` made the last move, or forfeited. */
static void conclude(Contestant *last, const PlayerAnswer *answer)
{
    Match *match = last->match;
    Fixture fixture = last->fixture;
    gboolean is_forfeit = answer->forfeit != REASON_NONE;
    g_autofree char *stderr_tail = is_forfeit ? g_strdup(answer->stderr_tail) : NULL;
    guint overruns[2];
    overruns[last->seat] = last->overruns;
    overruns[last->opponent->seat] = last->opponent->overruns;
    match->reason = is_forfeit ? answer->forfeit : REASON_RULES;
    match->winner = is_forfeit ? last->opponent->seat : outcome_winner(match->board.outcome);
    match->ended_at_ms = g_get_real_time() / 1000;
    match->detail = detail_compose(overruns, is_forfeit ? answer->detail : NULL);
    dismiss(last->opponent);
    dismiss(last);
    last->umpire->observer.ended(last->umpire->data, &fixture, match, stderr_tail);
}

static void on_answer(void *data, const PlayerAnswer *answer)
{
    Contestant *mover = data;
    Match *match = mover->match;
    if (answer->forfeit == REASON_NONE) {
        mover->overruns += answer->overrun_ms > 0;
        board_play(&match->board, answer->move);
        mover->umpire->observer.moved(mover->umpire->data, match);
    }
    if (answer->forfeit == REASON_NONE && match->board.outcome == OUTCOME_OPEN)
        player_think(mover->opponent->player, match, 0);
    else
        conclude(mover, answer);
}

/* The other kinds of bot bound their own time; an exec: bot could hang for ever. */
static gint64 turn_time_for(const Plan *plan, const char *strategy)
{
    gboolean is_exec = g_ascii_strncasecmp(strategy, "exec:", sizeof "exec:" - 1) == 0;
    return !plan->turn_time_ms && is_exec ? LIMIT_ARENA_EXEC_TURN_MS : plan->turn_time_ms;
}

static gboolean blame(const Entrant *bot, GError **error)
{
    g_prefix_error(error, "bot %s: ", bot->name);
    return FALSE;
}

static gboolean have_idle_player(Umpire *umpire, guint bot, GError **error)
{
    if (umpire->idle[bot].length > 0)
        return TRUE;
    const Entrant *entrant = &umpire->plan->bots[bot];
    PlayerSettings settings = {
        .strategy = entrant->strategy,
        .searches = umpire->searches,
        .rules = umpire->plan->rules,
        .name = entrant->name,
        .log_dir = umpire->log_dir,
        .turn_time_ms = turn_time_for(umpire->plan, entrant->strategy),
    };
    Contestant *contestant = g_new0(Contestant, 1);
    g_ptr_array_add(umpire->contestants, contestant);
    contestant->umpire = umpire;
    contestant->player = player_new(umpire->reactor, &settings, on_answer, contestant, error);
    if (!contestant->player)
        return blame(entrant, error);
    g_queue_push_head(&umpire->idle[bot], contestant);
    return TRUE;
}

static gboolean try_every_bot(Umpire *umpire, GError **error)
{
    const Plan *plan = umpire->plan;
    for (guint bot = 0; bot < plan->n_bots; bot++) {
        if (!have_idle_player(umpire, bot, error))
            return FALSE;
    }
    for (guint bot = 0; bot < plan->n_bots; bot++) {
        const Contestant *contestant = g_queue_peek_head(&umpire->idle[bot]);
        if (!player_confirm_start(contestant->player, error))
            return blame(&plan->bots[bot], error);
    }
    return TRUE;
}

Umpire *umpire_new(Reactor *reactor, const Plan *plan, const char *log_dir,
                   const UmpireObserver *observer, void *data, GError **error)
{
    Umpire *umpire = g_new(Umpire, 1);
    *umpire = (Umpire){
        .reactor = reactor,
        .searches = search_pool_new_for_bots(),
        .plan = plan,
        .log_dir = log_dir,
        .observer = *observer,
        .data = data,
        .contestants = g_ptr_array_new_with_free_func(contestant_free),
    };
    if (try_every_bot(umpire, error))
        return umpire;
    umpire_free(umpire);
    return NULL;
}

void umpire_free(Umpire *umpire)
{
    for (guint bot = 0; bot < umpire->plan->n_bots; bot++)
        g_queue_clear(&umpire->idle[bot]);
    g_ptr_array_unref(umpire->contestants);
    search_pool_free(umpire->searches);
    g_free(umpire);
}

gboolean umpire_start(Umpire *umpire, const Fixture *fixture, Match *match, GError **error)
{
    Contestant *seated[2];
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        if (!have_idle_player(umpire, fixture->bots[seat], error))
            return FALSE;
        seated[seat] = g_queue_pop_head(&umpire->idle[fixture->bots[seat]]);
    }
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        Contestant *contestant = seated[seat];
        contestant->fixture = *fixture;
        contestant->match = match;
        contestant->seat = seat;
        contestant->opponent = seated[seat_other(seat)];
        contestant->overruns = 0;
        player_begin(contestant->player, match, seat, plan_seed(umpire->plan, fixture, seat));
    }
    player_think(seated[seat_at_ply(match->board.n_moves)]->player, match, 0);
    return TRUE;
}
