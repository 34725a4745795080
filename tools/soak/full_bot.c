/* One bot's series at the full level, with the mistakes that --chaos has it make. */
#include "tools/soak/full_bot.h"

#include "base/error.h"
#include "model/refusal.h"

#include <string.h>

#define LONGEST_ABSENCE_MS 100
#define MOST_GARBAGE_BYTES 200
/* Without pauses, no match would be old enough at a kill to have to survive it. */
#define PAUSE_ONE_IN 40
#define LONGEST_PAUSE_MS 700

G_GNUC_PRINTF(2, 3)
static void send_text(FullBot *full, const char *format, ...)
{
    char line[LIMIT_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    chaos_send(&full->bot->conn, line);
}

static void send_hello(FullBot *full)
{
    Soak *soak = full->bot->pair->soak;
    full->outage.n_kills_before = soak->kill_times_us->len;
    gboolean wants_comments = soak->settings->chaos && rng_below(&soak->rng, 8) == 0;
    /* Sent in one write, or a busy daemon could take "hel" for a lab client's name. */
    chaos_send_whole(&full->bot->conn, "hello ");
    send_text(full, "%s comments=%s%s%s\n", full->bot->name, wants_comments ? "on" : "off",
              full->resume ? " resume=" : "", full->resume ? full->resume : "");
}

static void send_play(FullBot *full)
{
    const SoakBot *bot = full->bot;
    if (full->referee.series.played > 0)
        full->earlier_series = full->referee.series;
    full->referee.series = (Tally){0};
    send_text(full, "play %s vs=%s seat=%s\n", bot->pair->rules->name, bot->opponent,
              seat_name(bot->seat));
}

static void send_move(FullBot *full, const char *name, guint64 match_id, int ply)
{
    send_text(full, "move %s match=%" G_GUINT64_FORMAT " ply=%d\n", name, match_id, ply);
}

static gboolean inject_mistake(FullBot *full, ChaosFault fault, Refusal refusal)
{
    if (!soak_inject_fault(full->bot->pair->soak, fault))
        return FALSE;
    g_queue_push_tail(&full->refusals_due, GINT_TO_POINTER(refusal));
    return TRUE;
}

static void send_garbage(FullBot *full, Rng *rng)
{
    char bytes[MOST_GARBAGE_BYTES + 1] = {0};
    /* A WebSocket is rightly closed for text that is not UTF-8. */
    guint32 highest = full->bot->conn.transport == VIA_WEBSOCKET ? 127 : 255;
    for (guint32 i = rng_below(rng, MOST_GARBAGE_BYTES); i > 0; i--) {
        char byte = (char)(1 + rng_below(rng, highest));
        bytes[i - 1] = g_ascii_isspace(byte) ? '\033' : byte;
    }
    send_text(full, "zz%s\n", bytes);
}

static const char *illegal_move_name(const Board *board, Rng *rng)
{
    Move move = (Move)rng_below(rng, (guint32)board->rules->n_move_names);
    return board_refusal(board, move) ? board->rules->move_names[move] : "0";
}

static void take_turn(void *data)
{
    FullBot *full = data;
    const Board *board = &full->referee.board;
    guint64 id = full->referee.match_id;
    Rng *rng = &full->bot->pair->soak->rng;
    Move move = referee_planned_move(&full->referee);
    if (move == MOVE_NONE) {
        send_text(full, "resign match=%" G_GUINT64_FORMAT "\n", id);
        return;
    }
    const char *name = board->rules->move_names[move];
    if (inject_mistake(full, FAULT_GARBAGE, REFUSAL_UNKNOWN_COMMAND))
        send_garbage(full, rng);
    if (inject_mistake(full, FAULT_ILLEGAL, REFUSAL_ILLEGAL_MOVE))
        send_move(full, illegal_move_name(board, rng), id, board->n_moves);
    if (inject_mistake(full, FAULT_STALE, REFUSAL_STALE_MOVE))
        send_move(full, name, id - 1, board->n_moves);
    send_move(full, name, id, board->n_moves);
    if (inject_mistake(full, FAULT_STALE, REFUSAL_STALE_MOVE))
        send_move(full, name, id, board->n_moves);
    full->moved_at_us = chaos_is_delaying(&full->bot->conn) ? 0 : g_get_monotonic_time();
}

static void reconnect(FullBot *full)
{
    g_autoptr(GError) error = NULL;
    if (chaos_open(&full->bot->conn, &error))
        send_hello(full);
    else
        bot_fail(full->bot, "%s", error->message);
}

static gboolean on_welcome(FullBot *full, const Line *line, GError **error)
{
    g_free(full->resume);
    full->resume = g_strdup(line_field(line, "resume"));
    if (full->outage.is_catching_up)
        send_text(full, "ping\n");
    else if (!full->is_resuming)
        send_play(full);
    return referee_expect(line, "name", full->bot->name, error);
}

static gboolean on_start(FullBot *full, const Line *line, GError **error)
{
    gboolean is_replay = full->is_resuming || full->outage.is_catching_up;
    full->is_resuming = full->may_be_refused_again = FALSE;
    return referee_start(&full->referee, line, is_replay, error);
}

static gboolean on_turn(FullBot *full, const Line *line, GError **error)
{
    Soak *soak = full->bot->pair->soak;
    if (!referee_turn(&full->referee, line, error))
        return FALSE;
    if (soak_has_kills_left(soak) && rng_below(&soak->rng, PAUSE_ONE_IN) == 0) {
        timer_start(&full->pause, rng_below(&soak->rng, LONGEST_PAUSE_MS));
        return TRUE;
    }
    gboolean drops = !full->outage.is_catching_up && soak_inject_fault(soak, FAULT_DROP);
    if (!drops || rng_below(&soak->rng, 2))
        take_turn(full);
    if (drops) {
        chaos_close(&full->bot->conn);
        g_queue_clear(&full->refusals_due);
        full->is_resuming = TRUE;
        full->moved_at_us = 0;
        timer_start(&full->reconnect, rng_below(&soak->rng, LONGEST_ABSENCE_MS));
    }
    return TRUE;
}

static gboolean on_moved(FullBot *full, const Line *line, GError **error)
{
    if (!referee_moved(&full->referee, line, error))
        return FALSE;
    if (full->moved_at_us) {
        gint64 now_us = g_get_monotonic_time();
        latency_add(&full->bot->pair->soak->move_latency, now_us - full->moved_at_us);
        full->ended_at_us = full->referee.board.outcome == OUTCOME_OPEN ? 0 : now_us;
    }
    full->moved_at_us = 0;
    return TRUE;
}

static gboolean on_over(FullBot *full, const Line *line, GError **error)
{
    SoakBot *bot = full->bot;
    Soak *soak = bot->pair->soak;
    const SoakReferee *referee = &full->referee;
    if (!referee_over(&full->referee, line, error))
        return FALSE;
    if (full->ended_at_us)
        latency_add(&soak->result_latency, g_get_monotonic_time() - full->ended_at_us);
    full->ended_at_us = 0;
    tally_add(&bot->totals, soak_result_for(bot->seat, referee->winner));
    if (bot == &bot->pair->bots[0])
        soak_count_match(soak, &referee->board, referee->winner);
    full->is_quitting =
        full->outage.has_happened || !pair_goes_on_after(bot->pair, referee->match_id);
    send_text(full, "%s\n", full->is_quitting ? "quit" : "again");
    return TRUE;
}

/* After either bot has dropped out, the two start a new series. */
static gboolean on_left(FullBot *full, const Line *line, GError **error)
{
    if (full->is_quitting || full->outage.is_catching_up)
        return TRUE;
    if (full->outage.has_happened && !full->referee.is_running)
        return TRUE;
    if (!full->bot->pair->soak->settings->chaos || full->referee.is_running)
        return fail(error, "nobody left");
    full->may_be_refused_again = TRUE;
    send_play(full);
    return TRUE;
}

static gboolean on_pong(FullBot *full, const Line *line, GError **error)
{
    if (!full->outage.is_catching_up)
        return fail(error, "it had sent no ping");
    if (!outage_end(full, error))
        return FALSE;
    if (!full->referee.is_running && !full->is_quitting) {
        full->is_quitting = TRUE;
        send_text(full, "quit\n");
    }
    return TRUE;
}

static gboolean on_error(FullBot *full, const Line *line, GError **error)
{
    if (full->outage.is_catching_up) {
        if (!referee_expect(line, "code", refusal_name(REFUSAL_BAD_TOKEN), error) ||
            !outage_end(full, error))
            return FALSE;
        bot_finish(full->bot);
        return TRUE;
    }
    Refusal due = REFUSAL_NO_MATCH;
    if (full->refusals_due.length > 0)
        due = (Refusal)GPOINTER_TO_INT(g_queue_pop_head(&full->refusals_due));
    else if (full->may_be_refused_again)
        full->may_be_refused_again = FALSE;
    else
        return fail(error, "nothing called for an error");
    return referee_expect(line, "code", refusal_name(due), error);
}

static gboolean on_stats(FullBot *full, const Line *line, GError **error)
{
    guint64 played = 0;
    if (full->outage.has_happened && full->referee.series.played == 0 &&
        line_number(line, "played", &played) && played > 0)
        full->referee.series = full->earlier_series;
    return referee_stats(&full->referee, line, full->outage.has_happened, error);
}

static gboolean on_bye(FullBot *full, const Line *line, GError **error)
{
    full->has_heard_bye = TRUE;
    if (!full->is_quitting)
        return fail(error, "it had not said quit");
    return full->refusals_due.length == 0 || fail(error, "a mistake was never refused");
}

static gboolean on_opponent_notice(FullBot *full, const Line *line, GError **error)
{
    const char *name = line_field(line, "name");
    return referee_expect(line, name ? "name" : "from", full->bot->opponent, error);
}

static gboolean on_waiting(FullBot *full, const Line *line, GError **error)
{
    return referee_expect(line, "game", full->bot->pair->rules->name, error);
}

static const struct {
    const char *word;
    gboolean (*take)(FullBot *full, const Line *line, GError **error);
} handlers[] = {
    {"moved", on_moved},
    {"turn", on_turn},
    {"start", on_start},
    {"over", on_over},
    {"offer", on_opponent_notice},
    {"error", on_error},
    {"welcome", on_welcome},
    {"left", on_left},
    {"away", on_opponent_notice},
    {"back", on_opponent_notice},
    {"challenge", on_opponent_notice},
    {"stats", on_stats},
    {"bye", on_bye},
    {"waiting", on_waiting},
    {"pong", on_pong},
};

static gboolean take_line(void *state, const Line *line, GError **error)
{
    FullBot *full = state;
    gboolean is_old = FALSE;
    if (full->bot->pair->soak->settings->kills && !outage_take_line(full, line, &is_old, error))
        return FALSE;
    if (is_old)
        return TRUE;
    for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++) {
        if (strcmp(line->word, handlers[i].word) == 0)
            return handlers[i].take(full, line, error);
    }
    return fail(error, "no such line was due");
}

static void come_back(FullBot *full)
{
    g_autoptr(GError) error = NULL;
    chaos_close(&full->bot->conn);
    timer_stop(&full->pause);
    g_queue_clear(&full->refusals_due);
    full->is_resuming = full->may_be_refused_again = FALSE;
    full->moved_at_us = full->ended_at_us = 0;
    if (!outage_begin(full, &error))
        bot_fail(full->bot, "%s", error->message);
    else if (!full->resume || full->is_quitting)
        bot_finish(full->bot);
    else
        reconnect(full);
}

static void on_absence_over(void *data)
{
    FullBot *full = data;
    if (full->bot->is_playing)
        (outage_has_struck(full) ? come_back : reconnect)(full);
}

static void read_lines(void *state)
{
    FullBot *full = state;
    const ChaosConnection *conn = &full->bot->conn;
    bot_read_lines(full->bot, take_line);
    if (conn->has_input_ended && full->has_heard_bye)
        bot_finish(full->bot);
    else if (conn->has_input_ended && outage_has_struck(full))
        come_back(full);
    else if (conn->has_input_ended)
        bot_fail(full->bot, "the server closed the connection without a bye");
}

static void *begin(SoakBot *bot)
{
    FullBot *full = g_new0(FullBot, 1);
    full->bot = bot;
    full->referee.bot = bot;
    timer_init(&full->reconnect, reactor_timers(bot->pair->soak->reactor), on_absence_over, full);
    timer_init(&full->pause, reactor_timers(bot->pair->soak->reactor), take_turn, full);
    send_hello(full);
    return full;
}

static void free_state(void *state)
{
    FullBot *full = state;
    timer_stop(&full->reconnect);
    timer_stop(&full->pause);
    g_queue_clear(&full->refusals_due);
    g_free(full->resume);
    g_free(full);
}

const SoakBotProtocol full_bot_level = {.begin = begin, .read = read_lines, .free = free_state};
