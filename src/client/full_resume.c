/* Catching up after a reconnection. The host replays our latest match. After a crash that replay
 * may be shorter than what we saw, go another way, lack its `start`, or be of an earlier match. */
#include "client/full_private.h"

#include <string.h>

static gboolean is_watching_match(const FullClient *full)
{
    const PlayState *play = &full->protocol.play;
    guint64 wanted = full->pending.match_id;
    return full->pending.kind == REQUEST_WATCH && play->has_match && play->seat == SEAT_NONE &&
           play->match.reason == REASON_NONE && (!wanted || wanted == play->match.id);
}

void full_begin_catching_up(FullClient *full)
{
    full->was_match_replayed = full->was_end_replayed = FALSE;
    full->n_replayed = 0;
    full->is_series_doubtful = TRUE;
    /* The opponent may be back first, and its challenge then comes before the end of the replay. */
    if (full->is_forgotten && full->has_series && full->protocol.options.renews_series)
        full->is_series_lost = TRUE;
    /* Without the id, a follower would be shown the newest match, and not the rest of its own. */
    full->is_watch_narrowed = is_watching_match(full);
    if (full->is_watch_narrowed)
        full_send_watch(full, full->protocol.play.match.id);
    full_send_ping(full);
}

/* Whether the line is the replay's next move, and the one on our board. */
static gboolean confirms_move(const FullClient *full, const Line *line)
{
    const Board *board = &full->protocol.play.match.board;
    return full->n_replayed < board->n_moves &&
           g_strcmp0(line_field(line, "move"), board_move_name(board, full->n_replayed)) == 0;
}

gboolean full_rewind_before(FullClient *full, const Line *line)
{
    const PlayState *play = &full->protocol.play;
    guint64 id = 0;
    gboolean is_end = strcmp(line->word, "pong") == 0;
    gboolean is_move = strcmp(line->word, "moved") == 0;
    gboolean is_over = strcmp(line->word, "over") == 0;
    gboolean is_ours = play->has_match && line_number(line, "match", &id) && id == play->match.id;
    full->was_match_replayed |= is_ours;
    if (!full->was_match_replayed || !(is_ours || is_end) || strcmp(line->word, "start") == 0)
        return FALSE;

    gboolean has_ended = play->match.reason != REASON_NONE;
    full->was_end_replayed |= is_over;
    /* Only a result that was announced as unsaved can be taken back. */
    if (has_ended && (full->was_end_replayed || !full->is_result_unsaved))
        return FALSE;
    if (is_move && confirms_move(full, line)) {
        full->n_replayed++;
        return FALSE;
    }
    if (full->n_replayed >= play->match.board.n_moves && !has_ended) {
        full->n_replayed += is_move;
        return FALSE;
    }
    if (has_ended)
        full_clear_pending(full, REQUEST_AGAIN);
    full->is_result_unsaved = FALSE;
    protocol_rewind(&full->protocol, MIN(full->n_replayed, play->match.board.n_moves));
    return TRUE;
}

void full_lose_series(FullClient *full)
{
    if (full->protocol.options.renews_series)
        full->is_series_lost = TRUE;
    else
        full_end_series(full);
}

void full_check_renewal(FullClient *full)
{
    if (!full->is_series_lost || full->pending.kind != REQUEST_AGAIN ||
        protocol_now_ms(&full->protocol) < full->renew_by_ms)
        return;
    full_send_cancel(full);
    full_end_series(full);
}

static void resume_watching(FullClient *full)
{
    full->is_watch_narrowed = full->is_pending_sent = full->was_match_replayed;
    if (full->was_match_replayed)
        return;
    /* Asking for it by its id again gets the host's own refusal. */
    if (!full->pending.match_id)
        protocol_emit(&full->protocol, (ClientEvent){.kind = CLIENT_MISSED_END});
}

void full_finish_catching_up(FullClient *full)
{
    ClientProtocol *protocol = &full->protocol;
    if (protocol_is_playing(protocol) && !full->was_match_replayed) {
        full_clear_pending(full, REQUEST_RESIGN);
        protocol_end_match(protocol, REASON_ABORTED, SEAT_NONE, TRUE);
    }
    if (full->is_watch_narrowed)
        resume_watching(full);
    if (full->is_forgotten && full->has_series)
        full_lose_series(full);
    full->is_forgotten = FALSE;
    if (!protocol_is_closing(protocol))
        full_send_pending(full);
    protocol_emit(protocol, (ClientEvent){.kind = CLIENT_RESUMED});
}
