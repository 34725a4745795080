/* Every registered game against the naive rules, move by move. */
#include "games/board_text.h"
#include "games/registry.h"
#include "tools/fuzzers/support/naive.h"
#include "tools/fuzzers/support/steps.h"

#include <string.h>

/* Longer inputs would only be slower. */
#define MOST_STEPS 6

typedef struct {
    Board board;
    Naive naive;
} BoardPair;

static void check_legal_moves(const BoardPair *boards)
{
    const Board *board = &boards->board;
    Move moves[GAME_MAX_MOVES];
    const char *expected[GAME_MAX_MOVES];
    int count = board_legal_moves(board, moves);
    EXPECT(count == naive_legal_moves(&boards->naive, expected),
           "both rule sets allow as many moves: %s", boards->naive.position);
    int listed = 0;
    for (int move = 0; move <= board->rules->n_move_names; move++) {
        gboolean is_listed = listed < count && moves[listed] == move;
        EXPECT(is_listed == !board_refusal(board, (Move)move), "a move is listed or refused");
        if (is_listed)
            EXPECT(strcmp(board->rules->move_names[move], expected[listed++]) == 0,
                   "both rule sets allow the same moves: %s", boards->naive.position);
    }
    EXPECT(listed == count, "legal moves are listed in rising order");
}

static void check_view(const BoardPair *boards)
{
    const Naive *naive = &boards->naive;
    GameView view;
    board_view(&boards->board, &view);
    int n_cells = view.rows * view.columns;
    EXPECT(n_cells > 0 && n_cells <= VIEW_MAX_CELLS, "a view fits its cells");
    for (int i = 0; i < n_cells; i++) {
        const ViewCell *cell = &view.cells[i];
        EXPECT(cell->move == MOVE_NONE || !board_refusal(&boards->board, cell->move),
               "a view offers only legal moves");
        EXPECT(!cell->is_winning || outcome_winner(naive->outcome) != SEAT_NONE,
               "only a win has a winning line");
        if (naive->last_cell >= 0)
            EXPECT(naive->position[i] == (*seat_mark(cell->mark) ?: '.') &&
                       cell->is_last == (i == naive->last_cell),
                   "a view shows the position: cell %d of %s", i, naive->position);
    }
}

static void check(const BoardPair *boards)
{
    naive_expect_board(&boards->naive, &boards->board);
    check_legal_moves(boards);
    check_view(boards);
}

/* Too slow for every move. */
static void check_the_rest(const BoardPair *boards)
{
    const Board *board = &boards->board;
    BoardText drawing = board_text(board, "# ");
    EXPECT(g_str_has_suffix(drawing.text, "\n"), "a drawing is whole");
    Board again = board_rewound(board, board->n_moves);
    EXPECT(game_state_hash(&again.state, 1) == game_state_hash(&board->state, 1),
           "the same moves lead to the same state");
    EXPECT(board->n_moves == 0 || board_last_mover(board) != seat_at_ply(board->n_moves),
           "seats take turns");
}

static void start(BoardPair *boards, const GameRules *rules)
{
    EXPECT(games_at(games_index_of(rules)) == rules && strstr(games_names(), rules->name),
           "the registry lists each game");
    *boards = (BoardPair){.board = board_start(rules), .naive = naive_start(rules)};
    check(boards);
}

static void try_move(BoardPair *boards, const char *move)
{
    gboolean is_allowed = naive_allows(&boards->naive, move);
    const char *refusal = board_try(&boards->board, move);
    EXPECT(is_allowed == !refusal, "both rule sets judge a move alike: %s at %s", move,
           boards->naive.position);
    EXPECT(!refusal || (*refusal && is_printable(refusal)), "a refusal gives its reason");
    if (is_allowed)
        naive_play(&boards->naive, move);
    check(boards);
}

/* The outcomes that some line of play still leads to, as bits. */
static guint reachable_outcomes(const Naive *naive)
{
    const char *moves[GAME_MAX_MOVES];
    guint outcomes = naive->outcome == OUTCOME_OPEN ? 0 : 1U << naive->outcome;
    for (int i = naive_legal_moves(naive, moves) - 1; i >= 0; i--) {
        Naive next = *naive;
        naive_play(&next, moves[i]);
        outcomes |= reachable_outcomes(&next);
    }
    return outcomes;
}

static void check_playout(const BoardPair *boards, Rng *rng)
{
    const int most_free_cells = 5;
    const Board *board = &boards->board;
    if (!board->rules->playout || board->outcome != OUTCOME_OPEN)
        return;
    Outcome outcome = board->rules->playout(&board->state, rng);
    EXPECT(outcome < OUTCOME_OPEN, "a playout ends the match");
    if (board->rules->max_moves - board->n_moves <= most_free_cells)
        EXPECT(reachable_outcomes(&boards->naive) >> outcome & 1,
               "a playout ends as some line of play does: %s", boards->naive.position);
}

static void run_game(void *boards, const Step *step)
{
    start(boards, games_find(step->text) ?: games_at(step->number % games_count()));
}

static void run_try(void *boards, const Step *step)
{
    g_auto(GStrv) moves = g_strsplit(step->text, " ", GAME_MAX_MOVES + 1);
    for (char **move = moves; *move; move++)
        try_move(boards, *move);
}

static void run_pick(void *data, const Step *step)
{
    BoardPair *boards = data;
    Rng rng = rng_from_seed(step->length);
    for (size_t i = 0; i < step->length && boards->naive.outcome == OUTCOME_OPEN; i++) {
        try_move(boards, naive_pick(&boards->naive, (guchar)step->text[i]));
        check_playout(boards, &rng);
    }
}

static void run_finish(void *data, const Step *step)
{
    BoardPair *boards = data;
    Rng rng = rng_from_seed(step->number);
    while (boards->naive.outcome == OUTCOME_OPEN) {
        check_playout(boards, &rng);
        try_move(boards, naive_pick(&boards->naive, (guint)rng_next(&rng)));
    }
}

static void run_each(void *boards, const Step *step)
{
    for (size_t i = 0; i < games_count(); i++) {
        start(boards, games_at(i));
        run_finish(boards, step);
        check_the_rest(boards);
    }
}

static const StepKind kinds[] = {
    {"game", run_game},     /* NAME or NUMBER: starts a match. */
    {"try", run_try},       /* MOVE...: legal or not. */
    {"pick", run_pick},     /* BYTES: each chooses a legal move. */
    {"finish", run_finish}, /* SEED: plays to the end at random. */
    {"each", run_each},     /* SEED: a random match of every game. */
    {0},
};

static void after_step(void *boards)
{
    fuzz_trace("position:", ((BoardPair *)boards)->naive.position, -1);
    check_the_rest(boards);
}

void fuzz_one(const char *bytes, size_t size)
{
    BoardPair boards;
    start(&boards, &tictactoe_rules);
    size_t length = 0;
    for (int n_steps = 0; length < size && n_steps < MOST_STEPS; length++)
        n_steps += bytes[length] == '\n';
    steps_run(bytes, length, kinds, after_step, &boards);
}
