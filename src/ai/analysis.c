#include "ai/analysis.h"

Evaluation analyse_position(const Analyser *analyser, const Board *board)
{
    Value value = value_of_outcome(board->outcome, seat_at_ply(board->n_moves));
    if (value != VALUE_UNKNOWN)
        return (Evaluation){.best = MOVE_NONE, .value = value, .score = value_score(value)};
    return searcher_evaluate(analyser->searcher, board, analyser->effort_ms, 0, analyser->stop);
}

Evaluation analyse_move(const Analyser *analyser, const Board *board, Move move)
{
    Board next = *board;
    board_play(&next, move);
    Evaluation reply = analyse_position(analyser, &next);
    return (Evaluation){
        .best = move, .value = value_reversed(reply.value), .score = 1 - reply.score};
}

int analyse_best_moves(const Analyser *analyser, const Board *board, Evaluation found,
                       Move moves[GAME_MAX_MOVES])
{
    if (found.value == VALUE_UNKNOWN || !engine_for(board->rules)->is_exact) {
        moves[0] = found.best;
        return 1;
    }
    int n_legal = board_legal_moves(board, moves);
    int n_best = 0;
    for (int i = 0; i < n_legal; i++) {
        if (moves[i] == found.best || found.value == VALUE_LOSS ||
            analyse_move(analyser, board, moves[i]).value == found.value)
            moves[n_best++] = moves[i];
    }
    return n_best;
}

void append_move_choices(GString *text, const GameRules *rules, const Move *moves, int n_moves)
{
    for (int i = 0; i < n_moves; i++) {
        if (i > 0)
            g_string_append(text, i + 1 < n_moves ? ", " : " or ");
        g_string_append(text, rules->move_names[moves[i]]);
    }
}
