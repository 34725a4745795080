#include "tui/activities/eight_lab.h"

#include "tui/plain/plain.h"

/* MOVE_NONE if the user quits. */
static Move ask_for_move(Ui *ui, const Board *board)
{
    const char *prompt = "Please make a move (enter a number between 1 and 3): ";
    while (!ui->is_stopping) {
        g_autofree char *line = plain_prompt(ui, prompt);
        if (!line || plain_is_quit(line))
            break;
        Move move = game_find_move(board->rules, line);
        if (!board_refusal(board, move))
            return move;
        if (move != MOVE_NONE)
            ui_say(ui, "Your move may not be the same as the last move.");
        ui_say(ui, "That is not a legal move.");
        prompt = "Please enter a number between 1 and 3: ";
    }
    return MOVE_NONE;
}

gboolean eight_lab_play(Ui *ui, const GameRules *rules)
{
    if (!g_str_equal(rules->name, "eight"))
        return FALSE;
    Board board = board_start(rules);
    ui_say(ui, "Welcome to the Game of Eight!");
    while (board.outcome == OUTCOME_OPEN) {
        if (board.n_moves > 0)
            ui_say(ui, "Player %d's turn.", board_turn(&board) + 1);
        Move move = ask_for_move(ui, &board);
        if (move == MOVE_NONE)
            return TRUE;
        GameView view;
        board_play(&board, move);
        board_view(&board, &view);
        ui_say(ui, "The score is %d\n", view.numbers[0].value);
    }
    ui_say(ui, "Game Over! The winner is player %d", outcome_winner(board.outcome) + 1);
    return TRUE;
}
