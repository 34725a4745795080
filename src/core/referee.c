/* The turns of a match: moves, the house's answers, clocks, and the ways to lose early. */
#include "core/hub_private.h"

#include "ai/instant.h"
#include "base/text.h"

/* One search may take this share of the house's clock. Once the match is unrated, it saves more. */
#define CLOCK_SHARE 4
#define HURRIED_CLOCK_SHARE 16
/* A search is told to stop this long before the house moves without it. */
#define MOST_STOPPING_MS 250

static gint64 now_ms(const LiveMatch *live)
{
    return timers_now_ms(live->series->hub->timers);
}

static void play_move(LiveMatch *live, Move move)
{
    Series *series = live->series;
    Match *match = &live->match;
    PeerEvent event = {.kind = EVENT_MOVED, .match = match, .ply = match->board.n_moves};
    match_play(match, move, now_ms(live) - live->turn_started_ms);
    match_begin_turn(match, series->hub->settings.turn_time_ms); /* For the report to show. */
    series_stats_note_move(&series->stats, match);
    live_match_report(live, MATCH_MOVED);
    for (event.seat = SEAT_FIRST; event.seat <= SEAT_SECOND; event.seat++)
        notify(series->seats[event.seat].peer, event);
    watch_notify_all(live, event);
}

static void play_house(LiveMatch *live, Level level)
{
    Hub *hub = live->series->hub;
    play_move(live, instant_move(level, &live->match.board, hub->solver, &hub->rng));
}

static gint64 house_allowance_ms(const Match *match)
{
    const MatchClock *clock = &match->clock;
    gint64 of_turn_ms = clock->turn_left_ms * 3 / 4;
    if (!clock->control.base_ms)
        return of_turn_ms;
    gint64 share_ms = clock->left_ms[match_turn(match)] /
                      (match->is_house_hurried ? HURRIED_CLOCK_SHARE : CLOCK_SHARE);
    return MIN(share_ms + clock->control.increment_ms, of_turn_ms);
}

/* Searches are shared out by address, since names cost nothing. Loopback has none that counts. */
static guint client_of(const LiveMatch *live)
{
    Seat seat = seat_other(series_house_seat(live->series));
    const Peer *peer = live->series->seats[seat].peer;
    return name_hash(peer && peer->origin ? peer->origin : live->match.names[seat]);
}

static void start_search(LiveMatch *live)
{
    Hub *hub = live->series->hub;
    gint64 allowed_ms = MAX(house_allowance_ms(&live->match), 1);
    live->is_searching = TRUE;
    timer_start(&live->deadline, allowed_ms);
    hub->driver->start_search(hub->data, &live->match,
                              allowed_ms - MIN(allowed_ms / 8, MOST_STOPPING_MS),
                              rng_next(&hub->rng), client_of(live));
}

static void note_hurry(LiveMatch *live)
{
    live->series->hub->n_hurried_matches += !live->match.is_house_hurried;
    live->match.is_house_hurried = TRUE;
    live->match.rated = FALSE;
}

guint64 hub_count_hurried_matches(const Hub *hub)
{
    return hub->n_hurried_matches;
}

static void end_by_rules(LiveMatch *live)
{
    live_match_end(live, outcome_winner(live->match.board.outcome), REASON_RULES, NULL);
}

void referee_send_turn(LiveMatch *live)
{
    Seat seat = match_turn(&live->match);
    notify(live->series->seats[seat].peer,
           (PeerEvent){.kind = EVENT_TURN,
                       .match = &live->match,
                       .seat = seat,
                       .time_ms = MAX(live->deadline.due_ms - now_ms(live), 0)});
}

/* Runs the turn with the time that the match's clock has left for it. */
void referee_continue_turn(LiveMatch *live)
{
    const Series *series = live->series;
    const Match *match = &live->match;
    const SeriesSeat *mover = &series->seats[seat_at_ply(match->board.n_moves)];
    if (timer_is_running(&live->pace))
        return;
    live->turn_started_ms = now_ms(live);
    if (series->hub->is_suspended)
        return;
    if (match->provisional) {
        timer_start(&live->deadline, match->clock.turn_left_ms);
    } else if (match->board.outcome != OUTCOME_OPEN) {
        end_by_rules(live);
    } else if (mover->holder == HOLDER_PLAYER && mover->peer->presence == PRESENCE_EXPECTED) {
        timer_stop(&live->deadline);
    } else if (mover->holder == HOLDER_PLAYER) {
        timer_start(&live->deadline, match->clock.turn_left_ms);
        referee_send_turn(live);
    } else if (level_is_instant(series->house_level, match->board.rules)) {
        play_house(live, series->house_level);
        referee_next_turn(live);
    } else {
        start_search(live);
    }
}

void referee_cancel_search(LiveMatch *live)
{
    const Hub *hub = live->series->hub;
    if (live->is_searching)
        hub->driver->cancel_search(hub->data, live->match.id);
    live->is_searching = FALSE;
}

/* Charges the mover for the turn so far, and lets the clock stand. */
void referee_stop_turn(LiveMatch *live)
{
    if (timer_is_running(&live->deadline))
        match_spend_time(&live->match, now_ms(live) - live->turn_started_ms);
    timer_stop(&live->deadline);
    timer_stop(&live->pace);
    referee_cancel_search(live);
}

void referee_next_turn(LiveMatch *live)
{
    match_begin_turn(&live->match, live->series->hub->settings.turn_time_ms);
    referee_continue_turn(live);
}

static void play_early_move(LiveMatch *live)
{
    timer_stop(&live->pace);
    live->turn_started_ms = now_ms(live);
    play_move(live, live->early_move);
}

void referee_on_pace(void *live_match)
{
    play_early_move(live_match);
    referee_next_turn(live_match);
}

/* A move that comes before the pace allows is played later, and both clocks stand until then. */
static void play_at_pace(LiveMatch *live, Move move)
{
    gint64 early_ms = live->turn_started_ms + live->pace_ms - now_ms(live);
    if (early_ms <= 0) {
        play_move(live, move);
        referee_next_turn(live);
        return;
    }
    referee_stop_turn(live);
    live->early_move = move;
    timer_start(&live->pace, early_ms);
    live_match_report(live, MATCH_PRESENCE);
}

void hub_search_done(Hub *hub, guint64 match_id, int ply, Move move, gboolean is_hurried)
{
    LiveMatch *live = g_hash_table_lookup(hub->matches, &match_id);
    if (!live || !live->is_searching || live->match.board.n_moves != ply)
        return;
    g_assert(!board_refusal(&live->match.board, move));
    live->is_searching = FALSE;
    if (is_hurried)
        note_hurry(live);
    play_move(live, move);
    referee_next_turn(live);
}

/* Nobody forfeits a match that needs no more from them: one whose provisional board is finished, or
 * whose last move only waits for the pace. */
static gboolean end_if_finished(LiveMatch *live)
{
    if (timer_is_running(&live->pace))
        play_early_move(live);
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
        referee_cancel_search(live);
        note_hurry(live);
        play_house(live, LEVEL_MEDIUM);
        referee_next_turn(live);
    } else if (!end_if_finished(live)) {
        Seat late = live->match.provisional ? seat_other(series_house_seat(series))
                                            : match_turn(&live->match);
        live_match_end(live, seat_other(late), REASON_TIMEOUT,
                       series->seats[late].peer->timeout_detail);
    }
}

LiveMatch *referee_running_match(const Peer *peer)
{
    return peer->state == PEER_PLAYING && peer->match->phase == PHASE_PLAYING ? peer->match : NULL;
}

void referee_leave_match(Peer *peer, Reason reason, const char *detail)
{
    LiveMatch *live = referee_running_match(peer);
    if (!live || end_if_finished(live))
        return;
    const Peer *opponent = series_opponent(peer);
    /* A player may back out before its first move, unless the match was arranged. */
    gboolean is_committed = live->is_arranged || live->match.board.n_moves > (int)peer->seat;
    gboolean are_both_absent = reason == REASON_ABANDONED && opponent && !opponent->listener;
    if (!is_committed || are_both_absent)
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
        refuse(error, REFUSAL_STALE_MOVE, "that move is out of date: the match is at ply %d now",
               live->match.board.n_moves);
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

    if (timer_is_running(&live->pace))
        return refuse(error, REFUSAL_NOT_YOUR_TURN,
                      "the server already has your move, and will play it in a moment");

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
    play_at_pace(live, move);
    return TRUE;
}

gboolean peer_resign(Peer *peer, MoveTarget target, GError **error)
{
    LiveMatch *live = target_match(peer, target, error);
    if (live && !end_if_finished(live))
        peer_forfeit(peer, REASON_RESIGNED, NULL);
    return live != NULL;
}

void peer_forfeit(Peer *peer, Reason reason, const char *detail)
{
    LiveMatch *live = referee_running_match(peer);
    if (live)
        live_match_end(live, seat_other(peer->seat), reason, detail);
}

void peer_give_up(Peer *peer)
{
    referee_leave_match(peer, REASON_RESIGNED, NULL);
    /* It stays to hear the result, and must not be seated again meanwhile. */
    entries_release(peer);
}

void peer_explain_timeout(Peer *peer, const char *detail)
{
    g_free(peer->timeout_detail);
    peer->timeout_detail = g_strdup(detail);
}
