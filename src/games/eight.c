/* The Game of Eight. Each move adds 1, 2 or 3 to one shared score. */
#include "games/game.h"

#include <stdio.h>

#define TARGET 8
#define CHOICES 3

typedef struct GAME_STATE {
    uint8_t score;
    uint8_t last; /* The number just added; 0 at the start. */
    uint8_t turn;
} Eight;

static const char *refusal(const GameState *state, Move move)
{
    bool repeats = ((const Eight *)state)->last == move + 1;
    return repeats ? "your move may not be the same as the last move" : NULL;
}

static int legal_moves(const GameState *state, Move *moves)
{
    int count = 0;
    for (Move move = 0; move < CHOICES; move++) {
        if (!refusal(state, move))
            moves[count++] = move;
    }
    return count;
}

static Outcome apply(GameState *state, Move move)
{
    Eight *game = (Eight *)state;
    Seat mover = game->turn;
    game->last = move + 1;
    game->score += game->last;
    game->turn = seat_other(mover);
    if (game->score < TARGET)
        return OUTCOME_OPEN;
    return outcome_won_by(game->score == TARGET ? mover : seat_other(mover));
}

static void write_position(const GameState *state, char position[GAME_POSITION_SIZE])
{
    const Eight *game = (const Eight *)state;
    snprintf(position, GAME_POSITION_SIZE, "%d,%d", game->score, game->last);
}

/* A row of the three numbers. The one just played is covered by its player's mark. */
static void fill_view(const GameState *state, Move last, GameView *view)
{
    const Eight *game = (const Eight *)state;
    view->rows = 1;
    view->columns = CHOICES;
    view->labels = VIEW_LABEL_CELLS;
    for (Move move = 0; move < CHOICES; move++) {
        ViewCell *cell = &view->cells[move];
        cell->is_last = move == last;
        cell->is_winning = cell->is_last && game->score == TARGET;
        cell->mark = cell->is_last ? seat_other(game->turn) : SEAT_NONE;
        cell->move = cell->is_last ? MOVE_NONE : move;
    }
    view->numbers[view->n_numbers++] = (ViewNumber){"score", game->score};
    view->numbers[view->n_numbers++] = (ViewNumber){"target", TARGET};
}

static const char *const move_names[CHOICES] = {"1", "2", "3"};

const GameRules eight_rules = {
    .name = "eight",
    .title = "The Game of Eight",
    .summary = "Add to the score in turn: making exactly 8 wins, going over 8 loses.",
    .move_help = "a number from 1 to 3, never the one just played",
    .move_noun = "number",
    .move_names = move_names,
    .n_move_names = CHOICES,
    .max_moves = 6,
    .is_solved = true,
    .legal_moves = legal_moves,
    .refusal = refusal,
    .apply = apply,
    .write_position = write_position,
    .fill_view = fill_view,
};
