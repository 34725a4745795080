/* What a welcomed client hears at the full level. Nothing is passed on unchecked. */
#include "client/full.h"

#include "games/registry.h"

#include <string.h>

/* Returns what is wrong with the line, or NULL. */
typedef const char *(*Hearer)(Full *full, const Line *line);

static const char *field(const Line *line, const char *key)
{
    const char *value = line_field(line, key);
    return value ? value : "";
}

/* The house's levels play under names such as house:easy. */
static gboolean is_shown_name(const char *name)
{
    size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ":");
    return length > 0 && length <= LIMIT_NAME_BYTES && !name[length];
}

static const char *emit_named(Full *full, ClientEventKind kind, const char *name, const Seek *seek)
{
    if (!is_shown_name(name))
        return "it has no proper name";
    engine_emit(&full->engine, (ClientEvent){.kind = kind, .name = name, .seek = seek});
    return NULL;
}

static void drop_wish(Full *full, RequestKind kind)
{
    if (full->wish.kind == kind)
        full->wish.kind = REQUEST_NONE;
}

static void stop_waiting(Full *full)
{
    drop_wish(full, REQUEST_PLAY);
    drop_wish(full, REQUEST_AGAIN);
    drop_wish(full, REQUEST_ACCEPT);
}

static const char *hear_waiting(Full *full, const Line *line)
{
    Seek seek = {.rules = games_find(field(line, "game")), .seat = SEAT_NONE};
    if (!seek.rules)
        return "this version of noughts does not know that game";
    full->is_wish_heard = TRUE;
    engine_emit(&full->engine, (ClientEvent){.kind = CLIENT_WAITING, .seek = &seek});
    return NULL;
}

static const char *hear_cancelled(Full *full, const Line *line)
{
    stop_waiting(full);
    engine_emit(&full->engine, (ClientEvent){.kind = CLIENT_CANCELLED});
    return NULL;
}

static const char *hear_declined(Full *full, const Line *line)
{
    stop_waiting(full);
    return emit_named(full, CLIENT_DECLINED, field(line, "name"), NULL);
}

static const char *hear_challenge(Full *full, const Line *line)
{
    Seek seek = {.rules = games_find(field(line, "game")), .seat = SEAT_NONE};
    if (!seek.rules)
        return NULL; /* A newer host's game, which we could not play. */
    seat_from_name(field(line, "seat"), &seek.seat);
    time_control_parse(field(line, "clock"), &seek.clock, NULL);
    return emit_named(full, CLIENT_CHALLENGE, field(line, "from"), &seek);
}

static const char *hear_offer(Full *full, const Line *line)
{
    return emit_named(full, CLIENT_OFFER, field(line, "from"), NULL);
}

static const char *hear_away(Full *full, const Line *line)
{
    return emit_named(full, CLIENT_AWAY, field(line, "name"), NULL);
}

static const char *hear_back(Full *full, const Line *line)
{
    return emit_named(full, CLIENT_BACK, field(line, "name"), NULL);
}

static const char *end_series(Full *full, const char *opponent)
{
    full->has_series = FALSE;
    full->may_again_bounce = full->wish.kind == REQUEST_AGAIN && full->is_wish_heard;
    drop_wish(full, REQUEST_AGAIN);
    return emit_named(full, CLIENT_LEFT, opponent, NULL);
}

static const char *hear_left(Full *full, const Line *line)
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
        if (!is_shown_name(field(line, seat_name(each))))
            return "it has no proper name";
        g_strlcpy(match->names[each], field(line, seat_name(each)), NAME_SIZE);
    }
    return NULL;
}

static const char *hear_start(Full *full, const Line *line)
{
    Engine *engine = &full->engine;
    Match match = {0};
    Seat seat = SEAT_NONE;
    const char *fault = read_start(line, &match, &seat);
    if (fault)
        return fault;

    gboolean is_replay = seat != SEAT_NONE && series_stats_has_players(&engine->standing.series) &&
                         match.id == full->last_played_id && !full->is_forgotten;
    gboolean is_straggler = seat == SEAT_NONE && full->wish.kind != REQUEST_WATCH;
    full->was_match_replayed |= is_replay;
    if (is_replay || is_straggler)
        return NULL;
    if (engine_is_playing(engine))
        return "our match has not ended";

    gboolean is_rematch = full->wish.kind == REQUEST_AGAIN;
    if (seat != SEAT_NONE) {
        full->wish.kind = REQUEST_NONE;
        full->last_played_id = match.id;
        full->has_series = full->was_match_replayed = TRUE;
        full->may_again_bounce = full->is_move_unanswered = FALSE;
    }
    engine_start_match(engine, &match, seat, is_rematch);
    return NULL;
}

static const char *hear_turn(Full *full, const Line *line)
{
    const Standing *standing = &full->engine.standing;
    guint64 ply = 0;
    if (!line_number(line, "ply", &ply) || ply != standing->match.board.n_moves ||
        standing->seat == SEAT_NONE || board_turn(&standing->match.board) != standing->seat)
        return "it is not our turn";
    guint64 time_ms = 0;
    line_number(line, "time", &time_ms);
    if (!standing->is_to_move && !full->is_move_unanswered)
        engine_offer_turn(&full->engine, (gint64)MIN(time_ms, LIMIT_DURATION_MS));
    return NULL;
}

static const char *hear_moved(Full *full, const Line *line)
{
    const Board *board = &full->engine.standing.match.board;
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
    engine_play_move(&full->engine, move);
    return NULL;
}

static const char *hear_over(Full *full, const Line *line)
{
    Outcome outcome = full->engine.standing.match.board.outcome;
    Seat winner = SEAT_NONE;
    if (!seat_from_name(field(line, "winner"), &winner))
        return "it names no winner";
    /* A newer host's reason reads as the nearest of ours. */
    gboolean is_void = winner == SEAT_NONE && strcmp(field(line, "result"), "tie") != 0;
    Reason reason = is_void ? REASON_ABORTED : REASON_ABANDONED;
    reason_from_name(field(line, "reason"), &reason);
    if (reason == REASON_RULES && (outcome == OUTCOME_OPEN || outcome_winner(outcome) != winner))
        return "the board says otherwise";

    /* A resignation that crossed another ending bounces, just as a late move does. */
    gboolean have_we_resigned = reason == REASON_RESIGNED && winner != full->engine.standing.seat;
    if (full->wish.kind == REQUEST_RESIGN && full->is_wish_heard && !have_we_resigned)
        full->is_move_unanswered = TRUE;
    drop_wish(full, REQUEST_RESIGN);
    if (full->wish.match_id == full->engine.standing.match.id)
        drop_wish(full, REQUEST_WATCH);
    engine_end_match(&full->engine, reason, winner, strcmp(field(line, "recorded"), "no") != 0);
    return NULL;
}

ClientEvent full_read_refusal(const Line *line)
{
    ClientEvent event = {.kind = CLIENT_REFUSED, .refusal = REFUSAL_UNAVAILABLE};
    refusal_from_name(field(line, "code"), &event.refusal);
    event.text = *field(line, "text") ? field(line, "text") : field(line, "code");
    return event;
}

static const char *hear_error(Full *full, const Line *line)
{
    Engine *engine = &full->engine;
    ClientEvent refused = full_read_refusal(line);
    if (refused.refusal == REFUSAL_REPLACED) {
        engine_close_refused(engine, CLIENT_END_REPLACED, refused.refusal, refused.text);
        return NULL;
    }
    /* Two errors are no news: the events that they crossed on the wire have told the user. */
    if (full->is_move_unanswered && refused.refusal != REFUSAL_BUSY) {
        full->is_move_unanswered = FALSE;
        if (!engine_is_playing(engine))
            return NULL;
        engine->standing.is_to_move = refused.refusal == REFUSAL_ILLEGAL_MOVE;
    } else if (full->may_again_bounce && refused.refusal == REFUSAL_NO_MATCH) {
        full->may_again_bounce = FALSE;
        return NULL;
    } else if (refused.refusal != REFUSAL_BUSY && full->is_wish_heard) {
        full->wish.kind = REQUEST_NONE;
    }
    engine_emit(engine, refused);
    return NULL;
}

static const char *hear_bye(Full *full, const Line *line)
{
    if (engine_is_closing(&full->engine))
        engine_close(&full->engine, CLIENT_END_QUIT, "goodbye");
    else if (full->engine.options.outlasts_host)
        full_lose_link(full, "the host has stopped");
    else
        engine_close(&full->engine, CLIENT_END_DISMISSED, "the host has stopped");
    return NULL;
}

static const struct {
    const char *word;
    Hearer hear;
    gboolean is_about_match;
} hearers[] = {
    {.word = "moved", .hear = hear_moved, .is_about_match = TRUE},
    {.word = "turn", .hear = hear_turn, .is_about_match = TRUE},
    {.word = "over", .hear = hear_over, .is_about_match = TRUE},
    {.word = "start", .hear = hear_start},
    {.word = "offer", .hear = hear_offer},
    {.word = "waiting", .hear = hear_waiting},
    {.word = "cancelled", .hear = hear_cancelled},
    {.word = "declined", .hear = hear_declined},
    {.word = "challenge", .hear = hear_challenge},
    {.word = "away", .hear = hear_away},
    {.word = "back", .hear = hear_back},
    {.word = "left", .hear = hear_left},
    {.word = "error", .hear = hear_error},
    {.word = "bye", .hear = hear_bye},
};

/* Other lines replay a match that we saw to its end, or straggle from one that we left. */
static gboolean concerns_open_match(const Full *full, const Line *line)
{
    const Standing *standing = &full->engine.standing;
    guint64 id = 0;
    gboolean is_followed = standing->seat != SEAT_NONE || full->wish.kind == REQUEST_WATCH;
    return standing->has_match && standing->match.reason == REASON_NONE && is_followed &&
           line_number(line, "match", &id) && id == standing->match.id;
}

void full_hear(Full *full, const Line *line, const char *quoted)
{
    for (size_t i = 0; i < G_N_ELEMENTS(hearers); i++) {
        if (strcmp(line->word, hearers[i].word) != 0 ||
            (hearers[i].is_about_match && !concerns_open_match(full, line)))
            continue;
        const char *fault = hearers[i].hear(full, line);
        if (fault)
            engine_close(&full->engine, CLIENT_END_GARBLED, "the host sent %s, but %s", quoted,
                         fault);
        return;
    }
}

void full_finish_catching_up(Full *full)
{
    Engine *engine = &full->engine;
    const Standing *standing = &engine->standing;
    if (engine_is_playing(engine) && !full->was_match_replayed) {
        drop_wish(full, REQUEST_RESIGN);
        engine_end_match(engine, REASON_ABORTED, SEAT_NONE, TRUE);
    }
    if (full->is_forgotten && full->has_series)
        end_series(full, standing->series.names[seat_other(standing->series.seat)]);
    if (full->is_forgotten)
        full->last_played_id = G_MAXUINT64; /* A host with new state counts from 1 again. */
    full->is_forgotten = FALSE;
    if (!engine_is_closing(engine))
        full_repeat_wish(full);
    engine_emit(engine, (ClientEvent){.kind = CLIENT_RESUMED});
}
