/* Checks each line that a full-level connection is sent against the match log. */
#include "games/registry.h"
#include "proto/line.h"
#include "tools/fuzzers/simulation/simulation.h"

#include <string.h>

static const char *field(const Line *line, const char *key)
{
    const char *value = line_field(line, key);
    EXPECT(value, "a %s line has %s", line->word, key);
    return value;
}

static guint64 number(const Line *line, const char *key)
{
    guint64 value = 0;
    EXPECT(line_number(line, key, &value), "a %s line has a number in %s", line->word, key);
    return value;
}

static void expect_field(const Line *line, const char *key, const char *value)
{
    EXPECT(strcmp(field(line, key), value) == 0, "a %s line has the right %s: %s, not %s",
           line->word, key, value, field(line, key));
}

static LoggedMatch *open_match(const Connection *connection, const Line *line)
{
    EXPECT(connection->logged && connection->logged->match.id == number(line, "match"),
           "a %s line comes between its match's start and over", line->word);
    return connection->logged;
}

static void check_welcome(Connection *connection, const Line *line)
{
    Simulation *sim = connection->sim;
    char **resume_line = &sim->resume_lines[connection - sim->connections];
    EXPECT(name_is_well_formed(field(line, "name")), "a welcome has a proper name");
    g_free(*resume_line);
    *resume_line =
        g_strdup_printf("hello %s resume=%s\n", field(line, "name"), field(line, "resume"));
}

static void check_start(Connection *connection, const Line *line)
{
    EXPECT(!connection->logged || connection->seat == SEAT_NONE,
           "a player has one match at a time");
    EXPECT(seat_from_name(field(line, "seat"), &connection->seat), "a start line names a seat");
    connection->logged = match_log_find(&connection->sim->match_log, number(line, "match"));
    connection->n_moves = 0;
    const Match *match = &connection->logged->match;
    expect_field(line, "game", match->board.rules->name);
    expect_field(line, "first", match->names[SEAT_FIRST]);
    expect_field(line, "second", match->names[SEAT_SECOND]);
}

static void check_moved(Connection *connection, const Line *line)
{
    const Board *board = &open_match(connection, line)->match.board;
    int ply = connection->n_moves++;
    EXPECT(number(line, "ply") == (guint64)ply && ply < board->n_moves,
           "each move is told once, in order");
    expect_field(line, "move", board_move_name(board, ply));
    expect_field(line, "seat", ply % 2 ? "second" : "first");
    connection->has_turn = FALSE;
}

static void check_turn(Connection *connection, const Line *line)
{
    LoggedMatch *logged = open_match(connection, line);
    const Naive *naive = &logged->naive;
    EXPECT(logged->match.reason == REASON_NONE && connection->seat != SEAT_NONE &&
               connection->seat == naive_turn(naive) && !connection->has_turn,
           "a turn goes to the mover alone, once");
    EXPECT(connection->n_moves == naive->n_moves && number(line, "ply") == (guint64)naive->n_moves,
           "a turn follows every earlier move");
    expect_field(line, "position", naive->position);

    const char *moves[GAME_MAX_MOVES + 1] = {NULL};
    naive_legal_moves(naive, moves);
    g_autofree char *legal = g_strjoinv(",", (char **)moves);
    expect_field(line, "legal", legal);

    gint64 now_ms = simulation_now_ms(connection->sim);
    gint64 deadline_ms = now_ms + (gint64)number(line, "time");
    EXPECT(logged->deadline_ms == TIME_NEVER || deadline_ms == MAX(logged->deadline_ms, now_ms),
           "the clock runs on through a resume");
    logged->deadline_ms = deadline_ms;
    connection->has_turn = TRUE;
}

static const char *result_for(const Match *match, Seat seat)
{
    if (seat == SEAT_NONE || match->reason == REASON_ABORTED)
        return "none";
    if (match->winner == SEAT_NONE)
        return "tie";
    return match->winner == seat ? "win" : "loss";
}

static void check_over(Connection *connection, const Line *line)
{
    const LoggedMatch *logged = open_match(connection, line);
    Reason reason = REASON_NONE;
    EXPECT(reason_from_name(field(line, "reason"), &reason) && reason == logged->match.reason,
           "an over line has the right reason");
    EXPECT(connection->n_moves == logged->naive.n_moves, "an over line follows every move");
    EXPECT(logged->is_recorded == !line_field(line, "recorded"),
           "a result is on disk before it is told, or says that it is not");
    expect_field(line, "winner", seat_name(logged->match.winner));
    expect_field(line, "result", result_for(&logged->match, connection->seat));
    connection->logged = NULL;
    connection->has_turn = FALSE;
}

static void check_stats(Connection *connection, const Line *line)
{
    EXPECT(number(line, "played") ==
               number(line, "wins") + number(line, "losses") + number(line, "ties"),
           "statistics add up");
}

static void check_error(Connection *connection, const Line *line)
{
    Refusal refusal = 0;
    EXPECT(refusal_from_name(field(line, "code"), &refusal) && *field(line, "text"),
           "an error has a known code, and a text");
}

static const struct {
    const char *word;
    void (*check)(Connection *connection, const Line *line);
} line_checks[] = {
    {"moved", check_moved}, {"turn", check_turn},   {"start", check_start},
    {"over", check_over},   {"error", check_error}, {"welcome", check_welcome},
    {"stats", check_stats},
};

static void check_line(Connection *connection, const char *bytes, size_t length)
{
    g_autofree char *text = g_strndup(bytes, length);
    /* Only a turn lists the legal moves, of which a newer game may have hundreds. */
    gboolean may_be_long = g_str_has_prefix(text, "turn ") && connection->logged &&
                           !games_was_in_first_release(connection->logged->naive.rules);
    EXPECT(length <= (may_be_long ? LIMIT_HOST_LINE_BYTES : LIMIT_LINE_BYTES) &&
               strlen(text) == length && is_printable(text),
           "a line is short and printable: %s", text);
    if (*text == '#')
        return;
    Line line;
    EXPECT(line_parse(text, &line), "a line can be read back");
    connection->sim->n_effects +=
        strcmp(line.word, "error") != 0 && strcmp(line.word, "challenge") != 0;
    if (!connection->logged &&
        (g_str_equal(line.word, "moved") || g_str_equal(line.word, "over")) &&
        match_log_find(&connection->sim->match_log, number(&line, "match"))->may_lack_start)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(line_checks); i++) {
        if (strcmp(line.word, line_checks[i].word) == 0)
            line_checks[i].check(connection, &line);
    }
}

/* By a connection's first message. On the main port, a lab host's is always its name, which is
 * player1 or player2. */
static ProtocolLevel detect_level(const char *bytes, size_t length)
{
    g_autofree char *text = g_strndup(bytes, length);
    if (g_str_has_prefix(text, "error "))
        return PROTOCOL_UNKNOWN;
    return g_str_has_prefix(text, "player") || g_str_has_prefix(text, "HTTP/") ? PROTOCOL_LAB
                                                                               : PROTOCOL_FULL;
}

void check_output(Connection *connection, const char *bytes, size_t length)
{
    if (connection->level == PROTOCOL_UNKNOWN)
        connection->level = detect_level(bytes, length);
    if (connection->level == PROTOCOL_LAB) {
        g_string_append_len(connection->lab_output, bytes, (gssize)length);
        return;
    }
    for (const char *end = bytes + length; bytes < end;) {
        const char *line_end = memchr(bytes, '\n', end - bytes);
        EXPECT(line_end, "the full level sends whole lines");
        check_line(connection, bytes, line_end - bytes);
        bytes = line_end + 1;
    }
}
