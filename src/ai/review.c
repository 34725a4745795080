#include "ai/review.h"

#include "base/limits.h"
#include "model/match_words.h"

#include <string.h>

/* In an estimate, a mistake halves the player's chances, which may be small from the start. But a
 * cost below the first of these is never one, and a cost above the second always is. */
#define LEAST_MISTAKE_SCORE 0.03
#define MOST_MISTAKE_SCORE 0.2

void review_init(Review *review, const Match *match)
{
    *review = (Review){.board = match->board, .reason = match->reason, .winner = match->winner};
    memcpy(review->names, match->names, sizeof review->names);
}

static gboolean is_proved(const ReviewedMove *move)
{
    return move->best != VALUE_UNKNOWN && move->value != VALUE_UNKNOWN;
}

static double cost_of(const ReviewedMove *move)
{
    return move->best_score - move->score;
}

static gboolean is_mistake(const ReviewedMove *move)
{
    return cost_of(move) >= CLAMP(move->best_score / 2, LEAST_MISTAKE_SCORE, MOST_MISTAKE_SCORE);
}

/* `before` and `after` are of the positions around the move, each for the side to move there. */
static void judge_move(const Analyser *analyser, const Board *board, Move played, Evaluation before,
                       Evaluation after, ReviewedMove *move)
{
    *move = (ReviewedMove){.best = before.value,
                           .best_score = before.score,
                           .value = value_reversed(after.value),
                           .score = 1 - after.score};
    if (before.value == VALUE_LOSS) {
        move->value = VALUE_LOSS;
        move->score = 0;
    }
    if (played == before.best || !is_mistake(move))
        return;
    /* The played move has been searched one move deeper, so its rival gets the same. */
    if (before.value == VALUE_UNKNOWN)
        move->best_score = analyse_move(analyser, board, before.best).score;
    if (is_mistake(move))
        move->n_better = analyse_best_moves(analyser, board, before, move->better);
}

static int find_deciding_ply(const Review *review)
{
    int deciding = REVIEW_NO_MISTAKE;
    for (int ply = 0; ply < review->board.n_moves; ply++) {
        const ReviewedMove *move = &review->moves[ply];
        if (move->n_better == 0 || (!review->is_exact && seat_at_ply(ply) == review->winner))
            continue;
        if (review->is_exact || deciding == REVIEW_NO_MISTAKE ||
            cost_of(move) >= cost_of(&review->moves[deciding]))
            deciding = ply;
    }
    return deciding;
}

/* From the last move backwards, so that each search finds the next one's work in the table. */
void review_judge(Review *review, Searcher *searcher, StopCheck *stop)
{
    const Board *board = &review->board;
    review->is_exact = engine_for(board->rules)->is_exact;
    gint64 estimate_ms = MIN(LIMIT_REVIEW_MS / (board->n_moves + 1), LIMIT_REVIEW_MOVE_MS);
    Analyser analyser = {.searcher = searcher,
                         .effort_ms = review->is_exact ? LIMIT_HOUSE_PROOF_MS : estimate_ms,
                         .stop = stop};
    Evaluation after = analyse_position(&analyser, board);
    for (int ply = board->n_moves - 1; ply >= 0 && !stop_is_requested(stop); ply--) {
        Board position = board_rewound(board, ply);
        /* A move that wins, wins the position before it too. */
        Evaluation before = {.best = board->moves[ply], .value = VALUE_WIN, .score = 1};
        if (after.value != VALUE_LOSS)
            before = analyse_position(&analyser, &position);
        judge_move(&analyser, &position, board->moves[ply], before, after, &review->moves[ply]);
        if (!is_proved(&review->moves[ply])) {
            review->is_exact = FALSE;
            analyser.effort_ms = estimate_ms;
        }
        after = before;
    }
    review->is_judged = !stop->is_requested;
    if (review->is_judged)
        review->deciding_ply = find_deciding_ply(review);
}

static const char *consequence(const Review *review, int ply)
{
    if (review->moves[ply].value == VALUE_TIE)
        return "missed a win";
    gboolean was_punished = ply == review->deciding_ply &&
                            outcome_winner(review->board.outcome) == seat_other(seat_at_ply(ply));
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
    g_string_append_printf(text, ", %s %s, ", noun, board_move_name(&review->board, ply));
    if (is_proved(move))
        g_string_append(text, consequence(review, ply));
    else
        g_string_append_printf(text, "cut the chances from %.0f%% to %.0f%% (an estimate)",
                               100 * move->best_score, 100 * move->score);
    g_string_append_printf(text, ". %c%s ", g_ascii_toupper(*noun), noun + 1);
    append_move_choices(text, rules, move->better, move->n_better);
    if (!is_proved(move))
        g_string_append(text, " looks better");
    else
        g_string_append(text, move->best == VALUE_WIN ? " would have won" : " would have tied");
    return g_string_free(text, FALSE);
}

/* Even where its cost is proved, that this move decided the match may be only an estimate. */
static char *describe_deciding_move(const Review *review)
{
    g_autofree char *text = review_describe_move(review, review->deciding_ply);
    gboolean is_marked = review->is_exact || !is_proved(&review->moves[review->deciding_ply]);
    return g_strconcat(text, is_marked ? "" : ". The rest of this review is an estimate", NULL);
}

static char *summarise_forfeit(const Review *review)
{
    Match match = {.reason = review->reason, .winner = review->winner};
    memcpy(match.names, review->names, sizeof match.names);
    g_autofree char *ending = match_describe(&match);
    int ply = review->deciding_ply;
    if (ply == REVIEW_NO_MISTAKE || seat_at_ply(ply) == review->winner)
        return g_steal_pointer(&ending);
    g_autofree char *mistake = describe_deciding_move(review);
    return g_strdup_printf("%s. Before that, %s", ending, mistake);
}

char *review_summary(const Review *review)
{
    if (review->reason == REASON_ABORTED)
        return g_strdup("the match was aborted, so no move decided it");
    if (review->reason != REASON_NONE && review->reason != REASON_RULES)
        return summarise_forfeit(review);
    if (review->deciding_ply != REVIEW_NO_MISTAKE)
        return describe_deciding_move(review);
    if (review->board.n_moves == 0)
        return g_strdup("no move was made");
    if (!review->is_exact)
        return g_strdup("no single move decided the match (an estimate)");
    Value start = review->moves[0].best;
    if (start == VALUE_TIE)
        return g_strdup("no move was a mistake: perfect play ties this game");
    return g_strdup_printf("no move was a mistake: with perfect play, the %s player wins this game",
                           seat_name(start == VALUE_WIN ? SEAT_FIRST : SEAT_SECOND));
}
