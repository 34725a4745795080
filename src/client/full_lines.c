/* Handles the host's lines after the welcome, at the full level. Each is checked before it becomes
 * an event. */
#include "client/full.h"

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

static void clear_pending(FullClient *full, ClientRequestKind kind)
{
    if (full->pending.kind == kind)
        full->pending.kind = REQUEST_NONE;
}

static void stop_waiting(FullClient *full)
{
    clear_pending(full, REQUEST_PLAY);
    clear_pending(full, REQUEST_AGAIN);
    clear_pending(full, REQUEST_ACCEPT);
}

static const char *on_waiting(FullClient *full, const Line *line)
{
    Seek seek = {.rules = games_find(field(line, "game")), .seat = SEAT_NONE};
    if (!seek.rules)
        return "this version of noughts does not know that game";
    full->is_pending_sent = TRUE;
    protocol_emit(&full->protocol, (ClientEvent){.kind = CLIENT_WAITING, .seek = &seek});
    return NULL;
}

static const char *on_cancelled(FullClient *full, const Line *line)
{
    stop_waiting(full);
    protocol_emit(&full->protocol, (ClientEvent){.kind = CLIENT_CANCELLED});
    return NULL;
}

static const char *on_declined(FullClient *full, const Line *line)
{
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

static const char *end_series(FullClient *full, const char *opponent)
{
    full->has_series = FALSE;
    full->may_again_fail = full->pending.kind == REQUEST_AGAIN && full->is_pending_sent;
    clear_pending(full, REQUEST_AGAIN);
    return emit_named(full, CLIENT_LEFT, opponent, NULL);
}

static const char *on_left(FullClient *full, const Line *line)
{
    /* A resume may repeat it. */
    return full->has_series ? end_series(full, field(line, "name")) : NULL;
}

static const char *read_start(const Line *line, Match *match, Seat *seat)
{
    const GameRules *rules = games_find(field(line, "game"));
    if (!rules)
        return "this version of noughts does not know that game";
    if (!line_number(line, "match", &match->id) || !seat_from_name(field(line, "seat"), seat))
        return "it lacks a match or a seat";
    match->board = board_start(rules);
    for (Seat each = SEAT_FIRST; each <= SEAT_SECOND; each++) {
        if (!is_player_name(field(line, seat_name(each))))
            return "it has no proper name";
        g_strlcpy(match->names[each], field(line, seat_name(each)), NAME_SIZE);
    }
    return NULL;
}

static const char *on_start(FullClient *full, const Line *line)
{
    ClientProtocol *protocol = &full->protocol;
    Match match = {0};
    Seat seat = SEAT_NONE;
    const char *problem = read_start(line, &match, &seat);
    if (problem)
        return problem;

    gboolean is_replay = seat != SEAT_NONE && series_stats_has_players(&protocol->play.series) &&
                         match.id == full->last_played_id && !full->is_forgotten;
    gboolean is_unwatched = seat == SEAT_NONE && full->pending.kind != REQUEST_WATCH;
    full->was_match_replayed |= is_replay;
    if (is_replay || is_unwatched)
        return NULL;
    if (protocol_is_playing(protocol))
        return "our match has not ended";

    gboolean is_rematch = full->pending.kind == REQUEST_AGAIN;
    if (seat != SEAT_NONE) {
        full->pending.kind = REQUEST_NONE;
        full->last_played_id = match.id;
        full->has_series = full->was_match_replayed = TRUE;
        full->may_again_fail = full->is_move_unanswered = FALSE;
    }
    protocol_start_match(protocol, &match, seat, is_rematch);
    return NULL;
}

static const char *on_turn(FullClient *full, const Line *line)
{
    const PlayState *play = &full->protocol.play;
    guint64 ply = 0;
    if (!line_number(line, "ply", &ply) || ply != play->match.board.n_moves ||
        play->seat == SEAT_NONE || board_turn(&play->match.board) != play->seat)
        return "it is not our turn";
    guint64 time_ms = 0;
    line_number(line, "time", &time_ms);
    if (!play->is_to_move && !full->is_move_unanswered)
        protocol_offer_turn(&full->protocol, (gint64)MIN(time_ms, LIMIT_DURATION_MS));
    return NULL;
}

static const char *on_moved(FullClient *full, const Line *line)
{
    const Board *board = &full->protocol.play.match.board;
    Move move = game_find_move(board->rules, field(line, "move"));
    guint64 ply = 0;
    if (!line_number(line, "ply", &ply) || ply > board->n_moves)
        return "we missed a move before it";
    if (ply < board->n_moves)
        return board->moves[ply] == move ? NULL : "another move was made there";
    const char *refusal = board_refusal(board, move);
    if (refusal)
        return refusal;
    full->is_move_unanswered = FALSE;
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
    clear_pending(full, REQUEST_RESIGN);
    if (full->pending.match_id == full->protocol.play.match.id)
        clear_pending(full, REQUEST_WATCH);
    protocol_end_match(&full->protocol, reason, winner, strcmp(field(line, "recorded"), "no") != 0);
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
    if (refused.refusal == REFUSAL_REPLACED) {
        protocol_close_refused(protocol, CLIENT_END_REPLACED, refused.refusal, refused.text);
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

void full_finish_catching_up(FullClient *full)
{
    ClientProtocol *protocol = &full->protocol;
    const PlayState *play = &protocol->play;
    if (protocol_is_playing(protocol) && !full->was_match_replayed) {
        clear_pending(full, REQUEST_RESIGN);
        protocol_end_match(protocol, REASON_ABORTED, SEAT_NONE, TRUE);
    }
    if (full->is_forgotten && full->has_series)
        end_series(full, play->series.names[seat_other(play->series.seat)]);
    if (full->is_forgotten)
        full->last_played_id = G_MAXUINT64; /* A host with new state counts from 1 again. */
    full->is_forgotten = FALSE;
    if (!protocol_is_closing(protocol))
        full_send_pending(full);
    protocol_emit(protocol, (ClientEvent){.kind = CLIENT_RESUMED});
}
