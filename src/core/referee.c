/* The turns of a match: moves, the house's answers, clocks, and the ways to lose early. */
#include "core/internal.h"

#include "ai/quick.h"
#include "base/text.h"

/* The house spends these shares of the time that it has on a search, and on waiting for one. */
#define SEARCH_SHARE 20
#define WAIT_SHARE 4

static gint64 now_ms(const LiveMatch *live)
{
    return timers_now_ms(live->series->hub->timers);
}

static gint64 time_allowed_ms(const LiveMatch *live, Seat seat)
{
    gint64 turn_time_ms = live->series->hub->settings.turn_time_ms;
    if (live->series->clock.base_ms == 0)
        return turn_time_ms;
    return MIN(turn_time_ms, live->clock_left_ms[seat]);
}

static void apply(LiveMatch *live, Move move)
{
    Series *series = live->series;
    Match *match = &live->match;
    Seat mover = series->last_mover = board_turn(&match->board);
    /* A move that we read stands, however late we came to read it. */
    gint64 left_ms = live->clock_left_ms[mover] - (now_ms(live) - live->turn_started_ms);
    live->clock_left_ms[mover] = MAX(left_ms, 1) + series->clock.increment_ms;
    live->turn_started_ms = now_ms(live);

    PeerEvent event = {.kind = EVENT_MOVED, .match = match, .ply = match->board.n_moves};
    board_play(&match->board, move);
    live_match_report(live, MATCH_MOVED);
    for (event.seat = SEAT_FIRST; event.seat <= SEAT_SECOND; event.seat++)
        tell(series->peers[event.seat], event);
    watch_tell_all(live, event);
}

static void play_house(LiveMatch *live, Level level)
{
    Hub *hub = live->series->hub;
    apply(live, quick_choose(level, &live->match.board, hub->solver, &hub->rng));
}

static void start_search(LiveMatch *live)
{
    Hub *hub = live->series->hub;
    gint64 allowed_ms = time_allowed_ms(live, live->series->house_seat);
    live->is_searching = TRUE;
    timer_start(&live->deadline, MIN(allowed_ms / WAIT_SHARE, LIMIT_HOUSE_WAIT_MS));
    hub->driver->start_search(hub->data, &live->match,
                              CLAMP(allowed_ms / SEARCH_SHARE, 1, LIMIT_HOUSE_SEARCH_MS),
                              rng_next(&hub->rng));
}

static void end_by_rules(LiveMatch *live)
{
    live_match_end(live, outcome_winner(live->match.board.outcome), REASON_RULES, NULL);
}

void referee_tell_turn(LiveMatch *live)
{
    Seat seat = match_turn(&live->match);
    tell(live->series->peers[seat],
         (PeerEvent){.kind = EVENT_TURN,
                     .match = &live->match,
                     .seat = seat,
                     .time_ms = MAX(live->deadline.due_ms - now_ms(live), 0)});
}

void referee_next_turn(LiveMatch *live)
{
    const Series *series = live->series;
    const Board *board = &live->match.board;
    live->turn_started_ms = now_ms(live);
    if (live->match.provisional) {
        timer_start(&live->deadline, series->hub->settings.turn_time_ms);
        return;
    }
    if (board->outcome == OUTCOME_OPEN && board_turn(board) == series->house_seat) {
        if (!quick_can_play(series->house_level, board->rules)) {
            start_search(live);
            return;
        }
        play_house(live, series->house_level);
    }
    if (board->outcome != OUTCOME_OPEN) {
        end_by_rules(live);
        return;
    }
    timer_start(&live->deadline, time_allowed_ms(live, board_turn(board)));
    referee_tell_turn(live);
}

void hub_search_done(Hub *hub, guint64 match_id, int ply, Move move)
{
    LiveMatch *live = g_hash_table_lookup(hub->matches, &match_id);
    if (!live || !live->is_searching || live->match.board.n_moves != ply)
        return;
    g_assert(!board_refusal(&live->match.board, move));
    live->is_searching = FALSE;
    apply(live, move);
    referee_next_turn(live);
}

/* A guessed board that is finished needs no more from its player. */
static gboolean end_if_finished(LiveMatch *live)
{
    if (live->match.board.outcome == OUTCOME_OPEN)
        return FALSE;
    end_by_rules(live);
    return TRUE;
}

void referee_on_deadline(void *live_match)
{
    LiveMatch *live = live_match;
    Series *series = live->series;
    if (live->phase == PHASE_RECORDING) {
        live_match_recording_overdue(live);
    } else if (live->is_searching) {
        /* The search is overdue. The house moves without it rather than lose on time. */
        series->hub->driver->cancel_search(series->hub->data, live->match.id);
        live->is_searching = FALSE;
        play_house(live, LEVEL_EASY);
        referee_next_turn(live);
    } else if (!end_if_finished(live)) {
        Seat late =
            live->match.provisional ? seat_other(series->house_seat) : match_turn(&live->match);
        live_match_end(live, seat_other(late), REASON_TIMEOUT, series->peers[late]->timeout_detail);
    }
}

LiveMatch *referee_running_match(const Peer *peer)
{
    return peer->state == PEER_PLAYING && peer->match->phase == PHASE_PLAYING ? peer->match : NULL;
}

void referee_walk_out(Peer *peer, Reason reason, const char *detail)
{
    LiveMatch *live = referee_running_match(peer);
    if (!live || end_if_finished(live))
        return;
    const Peer *opponent = series_opponent(peer);
    gboolean has_moved = live->match.board.n_moves > (int)peer->seat;
    gboolean both_vanished = reason == REASON_ABANDONED && opponent && !opponent->listener;
    if (!has_moved || both_vanished)
        live_match_end(live, SEAT_NONE, REASON_ABORTED, detail);
    else
        live_match_end(live, seat_other(peer->seat), reason, detail);
}

static LiveMatch *target_match(const Peer *peer, MoveTarget target, GError **error)
{
    LiveMatch *live = referee_running_match(peer);
    guint64 id = peer->match ? peer->match->match.id : 0;
    if (!live && target.match_id && target.match_id == id)
        refuse(error, REFUSAL_STALE_MOVE, "match %" G_GUINT64_FORMAT " is over", id);
    else if (!live)
        refuse(error, REFUSAL_NO_MATCH, "you are not in a match; say play to start one");
    else if (target.match_id && target.match_id != id)
        refuse(error, REFUSAL_STALE_MOVE, "you are in match %" G_GUINT64_FORMAT " now", id);
    else if (target.ply >= 0 && target.ply != live->match.board.n_moves)
        refuse(error, REFUSAL_STALE_MOVE, "the match is at ply %d now", live->match.board.n_moves);
    else
        return live;
    return NULL;
}

gboolean peer_move(Peer *peer, const char *move_name, MoveTarget target, GError **error)
{
    LiveMatch *live = target_match(peer, target, error);
    if (!live)
        return FALSE;
    const Board *board = &live->match.board;
    g_assert(!live->match.provisional);
    if (board_turn(board) != peer->seat)
        return refuse(error, REFUSAL_NOT_YOUR_TURN, "it is the turn of %s",
                      live->match.names[seat_other(peer->seat)]);

    Move move = game_find_move(board->rules, move_name);
    const char *refusal = board_refusal(board, move);
    if (refusal) {
        g_autofree char *quoted = text_quote(move_name, -1);
        if (move == MOVE_NONE)
            return refuse(error, REFUSAL_ILLEGAL_MOVE, "%s is not a move: a move is %s", quoted,
                          board->rules->move_help);
        return refuse(error, REFUSAL_ILLEGAL_MOVE, "%s is not legal: %s", quoted, refusal);
    }
    g_clear_pointer(&peer->timeout_detail, g_free);
    apply(live, move);
    referee_next_turn(live);
    return TRUE;
}

gboolean peer_resign(Peer *peer, MoveTarget target, GError **error)
{
    if (!target_match(peer, target, error))
        return FALSE;
    peer_forfeit(peer, REASON_RESIGNED, NULL);
    return TRUE;
}

void peer_forfeit(Peer *peer, Reason reason, const char *detail)
{
    LiveMatch *live = referee_running_match(peer);
    if (live)
        live_match_end(live, seat_other(peer->seat), reason, detail);
}

void peer_give_up(Peer *peer)
{
    referee_walk_out(peer, REASON_RESIGNED, NULL);
}

void peer_explain_timeout(Peer *peer, const char *detail)
{
    g_free(peer->timeout_detail);
    peer->timeout_detail = g_strdup(detail);
}
