/* What a kill may take, and what it may not. */
#include "base/error.h"
#include "client/http_get.h"
#include "tools/soak/full_bot.h"

#include <string.h>

gboolean outage_has_struck(const FullBot *full)
{
    return full->bot->pair->soak->kill_times_us->len > full->outage.n_kills_before;
}

/* Results are committed in order, so if the latest is there, a kill has taken none. */
static gboolean check_announced_result(FullBot *full, GError **error)
{
    Soak *soak = full->bot->pair->soak;
    guint64 id = full->outage.announced_id;
    full->outage.announced_id = 0;
    soak->outages.results_checked++;
    g_autofree char *path = g_strdup_printf("/matches/%" G_GUINT64_FORMAT, id);
    g_autoptr(GError) cause = NULL;
    g_autoptr(JsonObject) match = http_get_object(&soak->settings->http, path, &cause);
    const char *reason =
        match ? json_object_get_string_member_with_default(match, "reason", NULL) : NULL;
    if (!reason || strcmp(reason, reason_name(REASON_ABORTED)) == 0)
        return fail(error, "an announced result was lost: match %" G_GUINT64_FORMAT ": %s", id,
                    cause ? cause->message : reason ?: "it is being played");
    return TRUE;
}

gboolean outage_begin(FullBot *full, GError **error)
{
    Soak *soak = full->bot->pair->soak;
    Outage *outage = &full->outage;
    SoakReferee *referee = &full->referee;
    /* If a second kill comes before the replay, whatever is missing was taken by the first. */
    if (!outage->is_catching_up)
        outage->killed_at_us = g_array_index(soak->kill_times_us, gint64, outage->n_kills_before);
    gint64 safe_before_us = outage->killed_at_us - soak->settings->may_lose_ms * 1000;
    if (referee->is_running) {
        const Board *board = &referee->board;
        outage->is_match_due |= outage->started_at_us < safe_before_us && outage->was_replayed;
        while (outage->due.n_moves < board->n_moves &&
               outage->moved_at_us[outage->due.n_moves] < safe_before_us)
            board_play(&outage->due, board->moves[outage->due.n_moves]);
        outage->n_moves_before = board->n_moves;
        referee->n_moves_heard = 0;
        referee->board = board_start(board->rules);
    }
    outage->has_happened = outage->is_catching_up = TRUE;
    outage->was_replayed = FALSE;
    return !outage->announced_id || check_announced_result(full, error);
}

static void note_loss(FullBot *full, gint64 heard_at_us)
{
    gint64 *oldest_us = &full->bot->pair->soak->outages.oldest_loss_us;
    *oldest_us = MAX(*oldest_us, full->outage.killed_at_us - heard_at_us);
}

/* Call it once the replay has no more moves. */
static gboolean check_moves(FullBot *full, GError **error)
{
    Outage *outage = &full->outage;
    const Board *board = &full->referee.board;
    if (board->n_moves < outage->n_moves_before) {
        full->bot->pair->soak->outages.matches_rewound += full->bot == &full->bot->pair->bots[0];
        note_loss(full, outage->moved_at_us[board->n_moves]);
    }
    outage->n_moves_before = 0;
    if (board->n_moves >= outage->due.n_moves &&
        memcmp(board->moves, outage->due.moves, outage->due.n_moves * sizeof(Move)) == 0)
        return TRUE;
    return fail(error,
                "a live match lost old moves: match %" G_GUINT64_FORMAT " came back without "
                "its first %d",
                full->referee.match_id, outage->due.n_moves);
}

static void begin_match(FullBot *full, guint64 id)
{
    Outage *outage = &full->outage;
    outage->is_match_due = FALSE;
    outage->n_moves_before = 0;
    outage->due = board_start(full->bot->pair->rules);
    if (outage->is_catching_up)
        referee_begin_match(&full->referee, id);
}

gboolean outage_take_line(FullBot *full, const Line *line, gboolean *is_old, GError **error)
{
    Outage *outage = &full->outage;
    const SoakReferee *referee = &full->referee;
    guint64 id = 0;
    if (!line_number(line, "match", &id))
        return TRUE;
    gboolean is_turn = strcmp(line->word, "turn") == 0;
    gboolean is_over = strcmp(line->word, "over") == 0;
    *is_old = outage->is_catching_up && id < referee->match_id + !referee->is_running;
    if (*is_old)
        return !is_turn || fail(error, "an announced result was lost: its match is being played");

    /* The replay of an ended match may have no start, and we may never have heard one. */
    gboolean is_new = id > referee->match_id && !referee->is_running;
    if (is_new)
        begin_match(full, id);
    if (is_new || !outage->was_replayed)
        outage->started_at_us = g_get_monotonic_time();
    outage->was_replayed = TRUE;
    if (strcmp(line->word, "moved") == 0 && referee->board.n_moves < GAME_MAX_MOVES)
        outage->moved_at_us[referee->board.n_moves] = g_get_monotonic_time();
    if (is_over)
        outage->announced_id = id;
    if (is_over && outage->is_catching_up)
        full->bot->pair->soak->outages.results_replayed += full->bot == &full->bot->pair->bots[0];
    return !outage->is_catching_up || !(is_turn || is_over) || check_moves(full, error);
}

gboolean outage_end(FullBot *full, GError **error)
{
    Soak *soak = full->bot->pair->soak;
    Outage *outage = &full->outage;
    gboolean counts = full->bot == &full->bot->pair->bots[0];
    outage->is_catching_up = FALSE;
    if (!full->referee.is_running)
        return TRUE;
    if (outage->was_replayed) {
        soak->outages.matches_resumed += counts;
        return check_moves(full, error);
    }
    full->referee.is_running = FALSE;
    soak->outages.matches_too_young += counts;
    note_loss(full, outage->started_at_us);
    return !outage->is_match_due ||
           fail(error, "a live match was lost: match %" G_GUINT64_FORMAT " did not come back",
                full->referee.match_id);
}
