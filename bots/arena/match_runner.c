#include "bots/arena/match_runner.h"

#include "bots/player/player.h"
#include "model/move_notes.h"

typedef struct BotInstance BotInstance;

/* One running copy of a bot, and its part in the match that it is playing, if any. */
struct BotInstance {
    MatchRunner *runner;
    BotPlayer *player;
    ScheduledMatch scheduled;
    Match *match;
    Seat seat;
    BotInstance *opponent;
    /* Not the match's clock, since each bot may have its own. */
    TimeControl clock;
    gint64 left_ms; /* Below 0 while it lives on the margin. */
};

struct MatchRunner {
    Reactor *reactor;
    SearchPool *searches;
    Programs *programs;
    const Schedule *schedule;
    const char *log_dir;
    MatchRunnerObserver observer;
    void *data;
    GPtrArray *instances;
    GQueue idle[LIMIT_ARENA_BOTS];
    const char *start_problems[LIMIT_ARENA_BOTS]; /* Those of each bot's first instance. */
};

static void instance_free(void *data)
{
    BotInstance *instance = data;
    g_clear_pointer(&instance->player, player_free);
    g_free(instance);
}

/* The match as a server would show it to this bot: with a clock, if the bot has one. */
static Match match_with_clock(const BotInstance *instance)
{
    Match match = *instance->match;
    match.clock.control = instance->clock;
    match.clock.left_ms[instance->seat] = instance->left_ms;
    match.clock.left_ms[seat_other(instance->seat)] = instance->opponent->left_ms;
    return match;
}

static void release(BotInstance *instance)
{
    Match match = match_with_clock(instance);
    player_end(instance->player, &match);
    guint bot = instance->scheduled.bots[instance->seat];
    g_queue_push_head(&instance->runner->idle[bot], instance);
}

static void append_late_moves(GString *detail, const char *who, guint count, const char *when)
{
    if (count > 0)
        g_string_append_printf(detail, "%s%s late %u time%s%s", detail->len ? ". " : "", who, count,
                               count == 1 ? "" : "s", when);
}

/* For people only: the counts are read from the match's fields. NULL if nothing was unusual. */
static char *describe_faults(const Match *match, Seat mover, const PlayerAnswer *answer)
{
    GString *detail = g_string_new(NULL);
    gboolean is_forfeit = answer->forfeit != REASON_NONE;
    if (is_forfeit) {
        g_string_printf(detail, "%s %s", match->names[mover], answer->detail);
        append_late_moves(detail, "It had been", match->late_moves[mover], " before");
    }
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        g_autofree char *who = g_strconcat(match->names[seat], " was", NULL);
        if (!is_forfeit || seat != mover)
            append_late_moves(detail, who, match->late_moves[seat], "");
    }
    return g_string_free(detail, detail->len == 0);
}

/* `mover` made the last move, or forfeited. */
static void end_match(BotInstance *mover, const PlayerAnswer *answer)
{
    Match *match = mover->match;
    ScheduledMatch scheduled = mover->scheduled;
    g_autofree char *stderr_tail = g_strdup(answer->stderr_tail);
    gint64 wall_ms = g_get_real_time() / 1000;
    if (answer->forfeit == REASON_NONE)
        match_end_by_rules(match, wall_ms);
    else
        match_end(match, mover->opponent->seat, answer->forfeit, NULL, wall_ms);
    match->detail = describe_faults(match, mover->seat, answer);
    release(mover->opponent);
    release(mover);
    mover->runner->observer.ended(mover->runner->data, &scheduled, match, stderr_tail);
}

static void ask(const BotInstance *mover)
{
    Match match = match_with_clock(mover);
    player_think(mover->player, &match, mover->clock.base_ms ? MAX(mover->left_ms, 1) : 0);
}

/* Returns FALSE if the time has run out. A clock's margin serves for the whole match, or a bot
 * could live on it. A built-in search stops when it is told, so a delay there is our own. */
static gboolean charge_clock(BotInstance *mover, gint64 spent_ms)
{
    const Schedule *schedule = mover->runner->schedule;
    mover->left_ms -= spent_ms;
    if (mover->clock.base_ms && mover->left_ms < -schedule->programs.margin_ms &&
        player_is_command(schedule->bots[mover->scheduled.bots[mover->seat]].strategy))
        return FALSE;
    mover->left_ms += mover->clock.increment_ms;
    return TRUE;
}

static void lose_on_time(BotInstance *mover)
{
    g_autofree char *clock = time_control_format(&mover->clock);
    g_autofree char *detail = g_strconcat("used up its clock of ", clock, NULL);
    g_autofree char *tail = player_stderr_tail(mover->player);
    player_note(mover->player, detail);
    end_match(mover,
              &(PlayerAnswer){.forfeit = REASON_TIMEOUT, .detail = detail, .stderr_tail = tail});
}

static void on_answer(void *data, const PlayerAnswer *answer)
{
    BotInstance *mover = data;
    Match *match = mover->match;
    if (answer->forfeit != REASON_NONE) {
        end_match(mover, answer);
        return;
    }
    if (!charge_clock(mover, answer->charged_ms)) {
        lose_on_time(mover);
        return;
    }
    match->late_moves[mover->seat] += answer->overrun_ms > 0;
    match_add_note(match, match->board.n_moves,
                   (MoveNote){.time_ms = answer->time_ms, .comment = answer->comment});
    match_play(match, answer->move, 0);
    mover->runner->observer.moved(mover->runner->data, match);
    if (match->board.outcome == OUTCOME_OPEN)
        ask(mover->opponent);
    else
        end_match(mover, answer);
}

static TimeControl clock_of(const Schedule *schedule, const Entrant *bot)
{
    return bot->clock.base_ms ? bot->clock : schedule->clock;
}

/* Built-in and codingame: bots have limits of their own. Any other could hang for ever. */
static gint64 turn_time_of(const Schedule *schedule, const Entrant *bot)
{
    gboolean needs_limit =
        player_is_command(bot->strategy) && bot->takes_openings && !clock_of(schedule, bot).base_ms;
    return bot->turn_time_ms ?: schedule->turn_time_ms ?: needs_limit ? LIMIT_ARENA_EXEC_TURN_MS : 0;
}

static gboolean name_bot_in_error(const Entrant *bot, GError **error)
{
    g_prefix_error(error, "bot %s: ", bot->name);
    return FALSE;
}

static gboolean ensure_idle_instance(MatchRunner *runner, guint bot, GError **error)
{
    if (runner->idle[bot].length > 0)
        return TRUE;
    const Entrant *entrant = &runner->schedule->bots[bot];
    LogSink sink = {runner->observer.logged, runner->data};
    PlayerSettings settings = {
        .strategy = entrant->strategy,
        .searches = runner->searches,
        .programs = runner->programs,
        .directory = entrant->directory,
        .enforces_deadline = TRUE,
        .rules = runner->schedule->rules,
        .name = entrant->name,
        .log_dir = runner->log_dir,
        .log_sink = sink.take ? &sink : NULL,
        .turn_time_ms = turn_time_of(runner->schedule, entrant),
    };
    BotInstance *instance = g_new0(BotInstance, 1);
    g_ptr_array_add(runner->instances, instance);
    instance->runner = runner;
    instance->clock = clock_of(runner->schedule, entrant);
    instance->player = player_new(runner->reactor, &settings, on_answer, instance, error);
    if (!instance->player ||
        (runner->start_problems[bot] && !player_confirm_start(instance->player, error)))
        return name_bot_in_error(entrant, error);
    g_queue_push_head(&runner->idle[bot], instance);
    return TRUE;
}

static gboolean start_every_bot(MatchRunner *runner, GError **error)
{
    const Schedule *schedule = runner->schedule;
    for (guint bot = 0; bot < schedule->n_bots; bot++) {
        if (!ensure_idle_instance(runner, bot, error))
            return FALSE;
    }
    for (guint bot = 0; bot < schedule->n_bots; bot++) {
        const BotInstance *instance = g_queue_peek_head(&runner->idle[bot]);
        if (!player_confirm_start(instance->player, error))
            return name_bot_in_error(&schedule->bots[bot], error);
        runner->start_problems[bot] = player_start_problem(instance->player);
    }
    return TRUE;
}

MatchRunner *match_runner_new(Reactor *reactor, const Schedule *schedule, const char *log_dir,
                              const MatchRunnerObserver *observer, void *data, GError **error)
{
    Programs *programs = programs_new(&schedule->programs, error);
    if (!programs)
        return NULL;
    MatchRunner *runner = g_new(MatchRunner, 1);
    *runner = (MatchRunner){
        .reactor = reactor,
        .searches = search_pool_new_for_bots(),
        .programs = programs,
        .schedule = schedule,
        .log_dir = log_dir,
        .observer = *observer,
        .data = data,
        .instances = g_ptr_array_new_with_free_func(instance_free),
    };
    if (start_every_bot(runner, error))
        return runner;
    match_runner_free(runner);
    return NULL;
}

const char *match_runner_start_problem(const MatchRunner *runner, guint bot)
{
    return runner->start_problems[bot];
}

void match_runner_free(MatchRunner *runner)
{
    for (guint bot = 0; bot < runner->schedule->n_bots; bot++)
        g_queue_clear(&runner->idle[bot]);
    g_ptr_array_unref(runner->instances);
    search_pool_free(runner->searches);
    programs_free(runner->programs);
    g_free(runner);
}

gboolean match_runner_start(MatchRunner *runner, const ScheduledMatch *scheduled, Match *match,
                            GError **error)
{
    BotInstance *seated[2];
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        if (!ensure_idle_instance(runner, scheduled->bots[seat], error))
            return FALSE;
        seated[seat] = g_queue_pop_head(&runner->idle[scheduled->bots[seat]]);
    }
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        BotInstance *instance = seated[seat];
        instance->scheduled = *scheduled;
        instance->match = match;
        instance->seat = seat;
        instance->left_ms = instance->clock.base_ms;
        instance->opponent = seated[seat_other(seat)];
    }
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        Match shown = match_with_clock(seated[seat]);
        player_begin(seated[seat]->player, &shown, seat, scheduled->seeds[seat]);
    }
    /* One that cannot start forfeits out of turn, so that it never beats one that can. */
    const BotInstance *mover = seated[seat_at_ply(match->board.n_moves)];
    gboolean is_walkover =
        player_start_problem(mover->opponent->player) && !player_start_problem(mover->player);
    ask(is_walkover ? mover->opponent : mover);
    return TRUE;
}
