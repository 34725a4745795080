#include "games/board.h"

#include <assert.h>

Board board_start(const GameRules *rules)
{
    return (Board){.rules = rules, .outcome = OUTCOME_OPEN};
}

Seat board_turn(const Board *board)
{
    return board->outcome == OUTCOME_OPEN ? seat_at_ply(board->n_moves) : SEAT_NONE;
}

Seat board_last_mover(const Board *board)
{
    return board->n_moves ? seat_at_ply(board->n_moves - 1) : SEAT_NONE;
}

int board_legal_moves(const Board *board, Move moves[GAME_MAX_MOVES])
{
    return board->outcome == OUTCOME_OPEN ? board->rules->legal_moves(&board->state, moves) : 0;
}

const char *board_refusal(const Board *board, Move move)
{
    if (board->outcome != OUTCOME_OPEN)
        return "the match is over";
    if (move >= board->rules->n_move_names)
        return "that is not a move in this game";
    return board->rules->refusal(&board->state, move);
}

void board_play(Board *board, Move move)
{
    assert(board->outcome == OUTCOME_OPEN && board->n_moves < board->rules->max_moves);
    board->moves[board->n_moves++] = move;
    board->outcome = board->rules->apply(&board->state, move);
}

const char *board_try(Board *board, const char *move_name)
{
    Move move = game_find_move(board->rules, move_name);
    const char *refusal = board_refusal(board, move);
    if (!refusal)
        board_play(board, move);
    return refusal;
}

Board board_rewound(const Board *board, int n_moves)
{
    assert(n_moves <= board->n_moves);
    Board earlier = board_start(board->rules);
    for (int ply = 0; ply < n_moves; ply++)
        board_play(&earlier, board->moves[ply]);
    return earlier;
}

const char *board_move_name(const Board *board, int ply)
{
    return board->rules->move_names[board->moves[ply]];
}

void board_write_position(const Board *board, char position[GAME_POSITION_SIZE])
{
    board->rules->write_position(&board->state, position);
}

void board_view(const Board *board, GameView *view)
{
    *view = (GameView){0};
    for (int i = 0; i < VIEW_MAX_CELLS; i++)
        view->cells[i] = (ViewCell){.mark = SEAT_NONE, .block_owner = SEAT_NONE, .move = MOVE_NONE};
    Move last = board->n_moves ? board->moves[board->n_moves - 1] : MOVE_NONE;
    board->rules->fill_view(&board->state, last, view);
    for (int i = 0; board->outcome != OUTCOME_OPEN && i < VIEW_MAX_CELLS; i++)
        view->cells[i].move = MOVE_NONE;
}
