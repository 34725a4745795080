#include "tools/soak/referee.h"

#include "base/error.h"

#define RESIGN_ONE_IN 500

gboolean referee_expect(const Line *line, const char *key, const char *value, GError **error)
{
    return g_strcmp0(line_field(line, key), value) == 0 ||
           fail(error, "expected %s=%s", key, value);
}

static gboolean expect_number(const Line *line, const char *key, guint64 value, GError **error)
{
    guint64 found = 0;
    return (line_number(line, key, &found) && found == value) ||
           fail(error, "expected %s=%" G_GUINT64_FORMAT, key, value);
}

static const char *name_at(const SoakReferee *referee, Seat seat)
{
    return seat == referee->bot->seat ? referee->bot->name : referee->bot->opponent;
}

static gboolean expect_names(const SoakReferee *referee, const Line *line, GError **error)
{
    return referee_expect(line, "first", name_at(referee, SEAT_FIRST), error) &&
           referee_expect(line, "second", name_at(referee, SEAT_SECOND), error);
}

static gboolean expect_running(const SoakReferee *referee, const Line *line, GError **error)
{
    return (referee->is_running || fail(error, "no match is running")) &&
           expect_number(line, "match", referee->match_id, error);
}

static gboolean expect_caught_up(const SoakReferee *referee, GError **error)
{
    return referee->board.n_moves >= referee->n_moves_heard ||
           fail(error, "the replay lacks moves that were announced before the drop");
}

static gboolean is_house_to_move(const SoakReferee *referee)
{
    return referee->bot->pair->is_against_house &&
           board_turn(&referee->board) != referee->bot->seat;
}

Move referee_planned_move(const SoakReferee *referee)
{
    const Board *board = &referee->board;
    guint64 seed = referee->bot->pair->soak->settings->seed;
    Rng rng = rng_from_seed(seed + referee->match_id * GAME_MAX_MOVES + board->n_moves);
    if (rng_below(&rng, RESIGN_ONE_IN) == 0)
        return MOVE_NONE;
    Move legal[GAME_MAX_MOVES];
    int n_legal = board_legal_moves(board, legal);
    return legal[rng_below(&rng, (guint32)n_legal)];
}

void referee_begin_match(SoakReferee *referee, guint64 id)
{
    referee->match_id = id;
    referee->is_running = TRUE;
    referee->n_moves_heard = 0;
    referee->board = board_start(referee->bot->pair->rules);
}

/* With the board still open, whoever is to move has resigned. */
static Seat winner_of(const Board *board)
{
    return board->outcome == OUTCOME_OPEN ? seat_other(board_turn(board))
                                          : outcome_winner(board->outcome);
}

Seat referee_play_out(SoakReferee *referee, guint64 id)
{
    Board *board = &referee->board;
    referee_begin_match(referee, id);
    for (Move move;
         board->outcome == OUTCOME_OPEN && (move = referee_planned_move(referee)) != MOVE_NONE;)
        board_play(board, move);
    return winner_of(board);
}

gboolean referee_start(SoakReferee *referee, const Line *line, gboolean is_replay, GError **error)
{
    const GameRules *rules = referee->bot->pair->rules;
    guint64 id = 0;
    if (is_replay) {
        if (!expect_running(referee, line, error))
            return FALSE;
    } else if (referee->is_running || !line_number(line, "match", &id) || id <= referee->match_id) {
        return fail(error, "expected the end of match %" G_GUINT64_FORMAT ", then a higher id",
                    referee->match_id);
    } else {
        referee_begin_match(referee, id);
    }
    referee->board = board_start(rules);
    return referee_expect(line, "game", rules->name, error) &&
           referee_expect(line, "seat", seat_name(referee->bot->seat), error) &&
           expect_names(referee, line, error);
}

gboolean referee_turn(SoakReferee *referee, const Line *line, GError **error)
{
    const Board *board = &referee->board;
    if (!expect_running(referee, line, error) || !expect_caught_up(referee, error))
        return FALSE;
    if (board_turn(board) != referee->bot->seat)
        return fail(error, "it is not this player's turn");

    char position[GAME_POSITION_SIZE];
    board_write_position(board, position);
    Move legal[GAME_MAX_MOVES];
    int n_legal = board_legal_moves(board, legal);
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < n_legal; i++) {
        if (i)
            g_string_append_c(names, ',');
        g_string_append(names, board->rules->move_names[legal[i]]);
    }
    return expect_number(line, "ply", board->n_moves, error) &&
           referee_expect(line, "position", position, error) &&
           referee_expect(line, "legal", names->str, error);
}

static gboolean expect_planned_move(const SoakReferee *referee, const Line *line, GError **error)
{
    Move planned = referee_planned_move(referee);
    if (planned == MOVE_NONE)
        return fail(error, "expected a resignation");
    return referee_expect(line, "move", referee->board.rules->move_names[planned], error);
}

gboolean referee_moved(SoakReferee *referee, const Line *line, GError **error)
{
    Board *board = &referee->board;
    if (!expect_running(referee, line, error) || !expect_number(line, "ply", board->n_moves, error))
        return FALSE;
    if (board->outcome != OUTCOME_OPEN)
        return fail(error, "the rules have ended this match");
    if (!referee_expect(line, "seat", seat_name(board_turn(board)), error) ||
        !(is_house_to_move(referee) || expect_planned_move(referee, line, error)))
        return FALSE;

    const char *name = line_field(line, "move");
    const char *refusal = name ? board_try(board, name) : "there is none";
    referee->n_moves_heard = MAX(referee->n_moves_heard, board->n_moves);
    return !refusal || fail(error, "the move is not legal: %s", refusal);
}

gboolean referee_over(SoakReferee *referee, const Line *line, GError **error)
{
    const Board *board = &referee->board;
    if (!expect_running(referee, line, error) || !expect_caught_up(referee, error))
        return FALSE;
    gboolean is_open = board->outcome == OUTCOME_OPEN;
    if (is_open && (is_house_to_move(referee) || referee_planned_move(referee) != MOVE_NONE))
        return fail(error, "the match is still open, and nobody resigned");
    if (line_field(line, "recorded"))
        return fail(error, "the server did not save the result in time");

    referee->is_running = FALSE;
    referee->winner = winner_of(board);
    Result result = soak_result_for(referee->bot->seat, referee->winner);
    tally_add(&referee->series, result);
    return referee_expect(line, "result", result_name(result), error) &&
           referee_expect(line, "winner", seat_name(referee->winner), error) &&
           referee_expect(line, "reason", reason_name(is_open ? REASON_RESIGNED : REASON_RULES),
                          error);
}

gboolean referee_stats(const SoakReferee *referee, const Line *line, gboolean was_killed,
                       GError **error)
{
    const Tally *series = &referee->series;
    Seat last = was_killed ? SEAT_NONE : board_last_mover(&referee->board);
    return expect_names(referee, line, error) &&
           (last == SEAT_NONE || referee_expect(line, "last", name_at(referee, last), error)) &&
           expect_number(line, "played", series->played, error) &&
           expect_number(line, "wins", series->wins, error) &&
           expect_number(line, "losses", series->losses, error) &&
           expect_number(line, "ties", series->ties, error);
}
