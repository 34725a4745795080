#include "ai/review.h"

#include "model/match_words.h"

#include <string.h>

/* A slower win is still a win, so only the score's sign matters. */
static Value value_of(Solver *solver, const Board *board, Move move)
{
    int score = solver_score(solver, board, move);
    if (score == 0)
        return VALUE_TIE;
    return score > 0 ? VALUE_WIN : VALUE_LOSS;
}

static void review_move(Solver *solver, const Board *board, Move played, ReviewedMove *reviewed)
{
    Move moves[GAME_MAX_MOVES];
    solver_best_moves(solver, board, moves);
    *reviewed = (ReviewedMove){.best = value_of(solver, board, moves[0]),
                               .value = value_of(solver, board, played)};
    if (reviewed->value == reviewed->best)
        return;
    int n_moves = board_legal_moves(board, moves);
    for (int i = 0; i < n_moves; i++) {
        if (value_of(solver, board, moves[i]) == reviewed->best)
            reviewed->better[reviewed->n_better++] = moves[i];
    }
}

void review_match(Solver *solver, const Match *match, Review *review)
{
    const Board *board = &match->board;
    memcpy(review->names, match->names, sizeof review->names);
    review->board = *board;
    review->reason = match->reason;
    review->winner = match->winner;
    review->deciding_ply = REVIEW_NO_MISTAKE;
    Board position = board_start(board->rules);
    for (int ply = 0; ply < board->n_moves; ply++) {
        review_move(solver, &position, board->moves[ply], &review->moves[ply]);
        if (review->moves[ply].n_better > 0)
            review->deciding_ply = ply;
        board_play(&position, board->moves[ply]);
    }
}

static const char *consequence(const Review *review, int ply)
{
    if (review->moves[ply].value == VALUE_TIE)
        return "missed a win";
    gboolean was_punished = ply == review->deciding_ply && review->board.outcome != OUTCOME_OPEN;
    return was_punished ? "lost the match" : "could have lost the match";
}

char *review_describe_move(const Review *review, int ply)
{
    static const char *const ordinals[] = {"first", "second", "third", "fourth", "fifth"};
    const ReviewedMove *move = &review->moves[ply];
    if (move->n_better == 0)
        return NULL;
    const GameRules *rules = review->board.rules;
    const char *noun = rules->move_noun ?: "move";
    GString *text = g_string_new(review->names[seat_at_ply(ply)]);
    if (ply / 2 < (int)G_N_ELEMENTS(ordinals))
        g_string_append_printf(text, "'s %s move", ordinals[ply / 2]);
    else
        g_string_append_printf(text, "'s move number %d", ply / 2 + 1);
    g_string_append_printf(text, ", %s %s, %s. %c%s ", noun, board_move_name(&review->board, ply),
                           consequence(review, ply), g_ascii_toupper(*noun), noun + 1);
    for (int i = 0; i < move->n_better; i++) {
        if (i > 0)
            g_string_append(text, i + 1 < move->n_better ? ", " : " or ");
        g_string_append(text, rules->move_names[move->better[i]]);
    }
    g_string_append(text, move->best == VALUE_WIN ? " would have won" : " would have tied");
    return g_string_free(text, FALSE);
}

static char *summarise_forfeit(const Review *review)
{
    Match match = {.reason = review->reason, .winner = review->winner};
    memcpy(match.names, review->names, sizeof match.names);
    g_autofree char *ending = match_describe(&match);
    int ply = review->deciding_ply;
    if (ply == REVIEW_NO_MISTAKE || seat_at_ply(ply) == review->winner)
        return g_steal_pointer(&ending);
    g_autofree char *mistake = review_describe_move(review, ply);
    return g_strdup_printf("%s. Before that, %s", ending, mistake);
}

char *review_summary(const Review *review)
{
    if (review->reason == REASON_ABORTED)
        return g_strdup("the match was aborted, so no move decided it");
    if (review->reason != REASON_NONE && review->reason != REASON_RULES)
        return summarise_forfeit(review);
    if (review->deciding_ply != REVIEW_NO_MISTAKE)
        return review_describe_move(review, review->deciding_ply);
    if (review->board.n_moves == 0)
        return g_strdup("no move was made");
    Value start = review->moves[0].best;
    if (start == VALUE_TIE)
        return g_strdup("no move was a mistake: perfect play ties this game");
    return g_strdup_printf("no move was a mistake: perfect play wins this game for the %s seat",
                           seat_name(start == VALUE_WIN ? SEAT_FIRST : SEAT_SECOND));
}
