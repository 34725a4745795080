/* Handles the host's lines after the welcome, at the full level. Each is checked before it becomes
 * an event. */
#include "client/full_private.h"

#include "base/text.h"
#include "games/registry.h"

#include <string.h>

/* Returns what is wrong with the line, or NULL. */
typedef const char *(*LineHandler)(FullClient *full, const Line *line);

static const char *field(const Line *line, const char *key)
{
    const char *value = line_field(line, key);
    return value ? value : "";
}

/* The house's levels play under names such as house:easy. */
static gboolean is_player_name(const char *name)
{
    size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ":");
    return length > 0 && length <= LIMIT_NAME_BYTES && !name[length];
}

static const char *emit_named(FullClient *full, ClientEventKind kind, const char *name,
                              const Seek *seek)
{
    if (!is_player_name(name))
        return "it has no proper name";
    protocol_emit(&full->protocol, (ClientEvent){.kind = kind, .name = name, .seek = seek});
    return NULL;
}

void full_clear_pending(FullClient *full, ClientRequestKind kind)
{
    if (full->pending.kind == kind)
        full->pending.kind = REQUEST_NONE;
}

static void stop_waiting(FullClient *full)
{
    full_clear_pending(full, REQUEST_PLAY);
    full_clear_pending(full, REQUEST_AGAIN);
    full_clear_pending(full, REQUEST_ACCEPT);
}

static const char *on_waiting(FullClient *full, const Line *line)
{
    Seek seek = {.rules = games_find(field(line, "game")), .seat = SEAT_NONE};
    if (!seek.rules)
        return "this version of noughts does not know that game";
    full->is_pending_sent = TRUE;
    if (full->pending.kind != REQUEST_AGAIN)
        protocol_emit(&full->protocol, (ClientEvent){.kind = CLIENT_WAITING, .seek = &seek});
    return NULL;
}

const char *full_opponent(const FullClient *full)
{
    const SeriesStats *series = &full->protocol.play.series;
    return series->names[seat_other(series->seat)];
}

void full_end_series(FullClient *full)
{
    full->may_again_fail =
        full->pending.kind == REQUEST_AGAIN && full->is_pending_sent && !full->is_series_lost;
    full->has_series = full->is_series_lost = FALSE;
    full_clear_pending(full, REQUEST_AGAIN);
    emit_named(full, CLIENT_LEFT, full_opponent(full), NULL);
}

static const char *on_cancelled(FullClient *full, const Line *line)
{
    if (line_field(line, "tournament"))
        return full_on_finished(full, line);
    stop_waiting(full);
    return NULL;
}

static const char *on_declined(FullClient *full, const Line *line)
{
    if (full->is_series_lost && full->pending.kind == REQUEST_AGAIN) {
        full_end_series(full);
        return NULL;
    }
    stop_waiting(full);
    return emit_named(full, CLIENT_DECLINED, field(line, "name"), NULL);
}

static const char *on_challenge(FullClient *full, const Line *line)
{
    Seek seek = {.rules = games_find(field(line, "game")), .seat = SEAT_NONE};
    if (!seek.rules)
        return NULL; /* A newer host's game, which we could not play. */
    seat_from_name(field(line, "seat"), &seek.seat);
    time_control_parse(field(line, "clock"), &seek.clock, NULL);
    if (full->is_series_lost && name_equal(field(line, "from"), full_opponent(full)) &&
        seek.rules == full->protocol.play.match.board.rules)
        return emit_named(full, CLIENT_OFFER, full_opponent(full), NULL);
    return emit_named(full, CLIENT_CHALLENGE, field(line, "from"), &seek);
}

static const char *on_offer(FullClient *full, const Line *line)
{
    return emit_named(full, CLIENT_OFFER, field(line, "from"), NULL);
}

static const char *on_away(FullClient *full, const Line *line)
{
    return emit_named(full, CLIENT_AWAY, field(line, "name"), NULL);
}

static const char *on_back(FullClient *full, const Line *line)
{
    return emit_named(full, CLIENT_BACK, field(line, "name"), NULL);
}

static const char *on_left(FullClient *full, const Line *line)
{
    /* A resume may repeat it, or tell of an earlier series if the host has lost this one. */
    if (!full->has_series || full->is_series_lost)
        return NULL;
    if (full->phase == FULL_CATCHING_UP && !full->was_match_replayed)
        full->is_forgotten = TRUE;
    else
        full_end_series(full);
    return NULL;
}

/* A host of the first release sends none. */
static void read_times(const Line *line, MatchClock *clock)
{
    g_auto(GStrv) times =
        line_field(line, "times") ? g_strsplit(field(line, "times"), ",", 2) : NULL;
    for (Seat seat = SEAT_FIRST; times && seat <= SEAT_SECOND && times[seat]; seat++) {
        guint64 left_ms = 0;
        if (text_to_number(times[seat], 0, G_MAXINT64, &left_ms, NULL))
            clock->left_ms[seat] = (gint64)MIN(left_ms, LIMIT_DURATION_MS);
    }
}

static const char *read_start(const Line *line, Match *match, Seat *seat)
{
    const GameRules *rules = games_find(field(line, "game"));
    if (!rules)
        return "this version of noughts does not know that game";
    if (!line_number(line, "match", &match->id) || !seat_from_name(field(line, "seat"), seat))
        return "it does not name a match or a side";
    match->board = board_start(rules);
    if (line_field(line, "clock"))
        time_control_parse(field(line, "clock"), &match->clock.control, NULL);
    read_times(line, &match->clock);
    for (Seat each = SEAT_FIRST; each <= SEAT_SECOND; each++) {
        if (!is_player_name(field(line, seat_name(each))))
            return "it has no proper name";
        g_strlcpy(match->names[each], field(line, seat_name(each)), NAME_SIZE);
    }
    return NULL;
}

static gboolean has_same_terms(const Match *a, const Match *b)
{
    return a->board.rules == b->board.rules &&
           name_equal(a->names[SEAT_FIRST], b->names[SEAT_FIRST]) &&
           name_equal(a->names[SEAT_SECOND], b->names[SEAT_SECOND]);
}

/* Whether we have had this match's start. A host that lost our match replays the one before. */
static gboolean is_replay(const FullClient *full, const Match *match, Seat seat)
{
    const PlayState *play = &full->protocol.play;
    gboolean is_catching_up = full->phase == FULL_CATCHING_UP;
    if (seat == SEAT_NONE)
        return is_catching_up && full->is_watch_narrowed && match->id == play->match.id &&
               has_same_terms(match, &play->match);
    return full->last_played_id && (match->id == full->last_played_id ||
                                    (is_catching_up && match->id < full->last_played_id));
}

static const char *on_start(FullClient *full, const Line *line)
{
    ClientProtocol *protocol = &full->protocol;
    Match match = {0};
    Seat seat = SEAT_NONE;
    const char *problem = read_start(line, &match, &seat);
    if (problem)
        return problem;

    if (is_replay(full, &match, seat)) {
        if (match.id == protocol->play.match.id)
            protocol->play.match.clock = match.clock;
        else if (!has_same_terms(&match, &protocol->play.match))
            full->is_forgotten = TRUE;
        return NULL;
    }
    if (seat == SEAT_NONE && full->pending.kind != REQUEST_WATCH)
        return NULL;
    if (protocol_is_playing(protocol))
        return "this player's match has not ended";

    gboolean is_rematch = full->pending.kind == REQUEST_AGAIN;
    if (seat != SEAT_NONE) {
        full->pending.kind = REQUEST_NONE;
        full->last_played_id = match.id;
        full->has_series = !*protocol->options.tournament;
        full->may_again_fail = full->is_move_unanswered = FALSE;
        full->is_series_doubtful = full->is_series_lost = full->is_forgotten = FALSE;
    }
    full->was_match_replayed = TRUE;
    full->is_result_unsaved = FALSE;
    full->n_replayed = 0;
    guint64 round = 0;
    line_number(line, "round", &round);
    protocol->play.round = (guint)MIN(round, G_MAXINT);
    protocol_start_match(protocol, &match, seat, is_rematch);
    return NULL;
}

static const char *on_turn(FullClient *full, const Line *line)
{
    const PlayState *play = &full->protocol.play;
    guint64 ply = 0;
    if (!line_number(line, "ply", &ply) || ply != play->match.board.n_moves ||
        play->seat == SEAT_NONE || board_turn(&play->match.board) != play->seat)
        return "it is not this player's turn";
    guint64 time_ms = 0;
    line_number(line, "time", &time_ms);
    if (!play->is_to_move && !full->is_move_unanswered && full->pending.kind != REQUEST_RESIGN)
        protocol_offer_turn(&full->protocol, (gint64)MIN(time_ms, LIMIT_DURATION_MS));
    return NULL;
}

static const char *on_moved(FullClient *full, const Line *line)
{
    const Board *board = &full->protocol.play.match.board;
    Move move = game_find_move(board->rules, field(line, "move"));
    guint64 ply = 0;
    if (!line_number(line, "ply", &ply) || ply > board->n_moves)
        return "an earlier move never arrived";
    if (ply < board->n_moves)
        return board->moves[ply] == move ? NULL : "another move was made there";
    const char *refusal = board_refusal(board, move);
    if (refusal)
        return refusal;
    full->is_move_unanswered = FALSE;
    read_times(line, &full->protocol.play.match.clock);
    protocol_play_move(&full->protocol, move);
    return NULL;
}

static const char *on_over(FullClient *full, const Line *line)
{
    Outcome outcome = full->protocol.play.match.board.outcome;
    Seat winner = SEAT_NONE;
    if (!seat_from_name(field(line, "winner"), &winner))
        return "it names no winner";
    /* A newer host's reason reads as the nearest of ours. */
    gboolean is_void = winner == SEAT_NONE && strcmp(field(line, "result"), "tie") != 0;
    Reason reason = is_void ? REASON_ABORTED : REASON_ABANDONED;
    reason_from_name(field(line, "reason"), &reason);
    if (reason == REASON_RULES && (outcome == OUTCOME_OPEN || outcome_winner(outcome) != winner))
        return "the board says otherwise";

    /* If the match ended before our resignation arrived, an error follows, as for a late move. */
    gboolean have_we_resigned = reason == REASON_RESIGNED && winner != full->protocol.play.seat;
    if (full->pending.kind == REQUEST_RESIGN && full->is_pending_sent && !have_we_resigned)
        full->is_move_unanswered = TRUE;
    full_clear_pending(full, REQUEST_RESIGN);
    if (full->pending.match_id == full->protocol.play.match.id)
        full_clear_pending(full, REQUEST_WATCH);
    if (full->is_watch_narrowed && full->phase == FULL_READY) {
        full->is_pending_sent = FALSE;
        full_send_pending(full);
    }
    full->is_watch_narrowed = FALSE;
    full->is_result_unsaved = strcmp(field(line, "recorded"), "no") == 0;
    full->protocol.play.match.is_house_hurried =
        strcmp(field(line, "why"), HOUSE_HURRIED_CODE) == 0;
    protocol_end_match(&full->protocol, reason, winner, !full->is_result_unsaved);
    return NULL;
}

ClientEvent full_read_refusal(const Line *line)
{
    ClientEvent event = {.kind = CLIENT_REFUSED, .refusal = REFUSAL_UNAVAILABLE};
    refusal_from_name(field(line, "code"), &event.refusal);
    event.text = *field(line, "text") ? field(line, "text") : field(line, "code");
    return event;
}

static const char *on_error(FullClient *full, const Line *line)
{
    ClientProtocol *protocol = &full->protocol;
    ClientEvent refused = full_read_refusal(line);
    if (refused.refusal == REFUSAL_REPLACED || refused.refusal == REFUSAL_BANNED) {
        protocol_close_refused(protocol, CLIENT_END_REPLACED, refused.refusal, refused.text);
        return NULL;
    }
    if (full->is_join_unanswered) {
        full_on_join_refused(full, &refused);
        return NULL;
    }
    if (full->phase == FULL_CATCHING_UP && full->is_watch_narrowed)
        return NULL; /* The match that we watched has gone; the end of the replay deals with it. */
    if (refused.refusal == REFUSAL_NO_MATCH && full->pending.kind == REQUEST_AGAIN &&
        full->is_series_doubtful && !full->is_move_unanswered && !full->is_series_lost) {
        full->is_pending_sent = FALSE;
        full_lose_series(full);
        full_send_pending(full);
        return NULL;
    }
    /* Hide the errors for a move or an `again` that arrived too late: the user has already been
     * told that the match or the series ended. */
    if (full->is_move_unanswered && refused.refusal != REFUSAL_BUSY) {
        full->is_move_unanswered = FALSE;
        if (!protocol_is_playing(protocol))
            return NULL;
        protocol->play.is_to_move = refused.refusal == REFUSAL_ILLEGAL_MOVE;
    } else if (full->may_again_fail && refused.refusal == REFUSAL_NO_MATCH) {
        full->may_again_fail = FALSE;
        return NULL;
    } else if (refused.refusal != REFUSAL_BUSY && full->is_pending_sent) {
        full->pending.kind = REQUEST_NONE;
    }
    protocol_emit(protocol, refused);
    return NULL;
}

static const char *on_bye(FullClient *full, const Line *line)
{
    if (protocol_is_closing(&full->protocol))
        protocol_close(&full->protocol, CLIENT_END_QUIT, "goodbye");
    else if (strcmp(field(line, "restart"), "yes") == 0)
        full_reconnect(full, "the host is restarting");
    else if (full->protocol.options.outlasts_host)
        full_reconnect(full, "the host has stopped");
    else
        protocol_close(&full->protocol, CLIENT_END_DISMISSED, "the host has stopped");
    return NULL;
}

static const struct {
    const char *word;
    LineHandler handle;
    gboolean is_about_match;
} handlers[] = {
    {.word = "moved", .handle = on_moved, .is_about_match = TRUE},
    {.word = "turn", .handle = on_turn, .is_about_match = TRUE},
    {.word = "over", .handle = on_over, .is_about_match = TRUE},
    {.word = "start", .handle = on_start},
    {.word = "offer", .handle = on_offer},
    {.word = "waiting", .handle = on_waiting},
    {.word = "cancelled", .handle = on_cancelled},
    {.word = "declined", .handle = on_declined},
    {.word = "challenge", .handle = on_challenge},
    {.word = "away", .handle = on_away},
    {.word = "back", .handle = on_back},
    {.word = "left", .handle = on_left},
    {.word = "joined", .handle = full_on_joined},
    {.word = "finished", .handle = full_on_finished},
    {.word = "error", .handle = on_error},
    {.word = "bye", .handle = on_bye},
};

/* Lines about any other match are replays of a finished one, or late lines from one that we stopped
 * watching. */
static gboolean concerns_open_match(const FullClient *full, const Line *line)
{
    const PlayState *play = &full->protocol.play;
    guint64 id = 0;
    gboolean is_followed = play->seat != SEAT_NONE || full->pending.kind == REQUEST_WATCH;
    return play->has_match && play->match.reason == REASON_NONE && is_followed &&
           line_number(line, "match", &id) && id == play->match.id;
}

void full_handle_line(FullClient *full, const Line *line, const char *quoted)
{
    for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++) {
        if (strcmp(line->word, handlers[i].word) != 0 ||
            (handlers[i].is_about_match && !concerns_open_match(full, line)))
            continue;
        const char *problem = handlers[i].handle(full, line);
        if (problem)
            protocol_close(&full->protocol, CLIENT_END_GARBLED, "the host sent %s, but %s", quoted,
                           problem);
        return;
    }
}
