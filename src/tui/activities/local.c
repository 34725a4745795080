/* noughts local: two people at one keyboard, or one against the house. */
#include "ai/quick.h"
#include "ai/search_pool.h"
#include "base/secret.h"
#include "games/registry.h"
#include "tui/activities/activities.h"
#include "tui/activities/eight_lab.h"
#include "tui/activities/last_join.h"

typedef struct {
    Front *front;
    Match match;
    Seat seat; /* The user's; SEAT_NONE for two people. */
    SeriesStats stats;
    Level level;
    Solver *solver;
    SearchPool *searches;
    Rng rng;
    Move found; /* By the house's search; MOVE_NONE until then. */
} Sitting;

static void show(Sitting *sitting, News news)
{
    sitting->front->scene.series = sitting->stats;
    front_show_match(sitting->front, news, &sitting->match, sitting->seat);
}

static void on_search_done(void *data, guint64 match_id, int ply, Move move)
{
    Sitting *sitting = data;
    sitting->found = move;
    front_wake(sitting->front);
}

static Answer ask_house(Sitting *sitting)
{
    const Board *board = &sitting->match.board;
    if (quick_can_play(sitting->level, board->rules))
        return (Answer){ANSWER_GIVEN,
                        quick_choose(sitting->level, board, sitting->solver, &sitting->rng)};
    sitting->found = MOVE_NONE;
    search_pool_start(sitting->searches, sitting->match.id, board, LIMIT_HOUSE_SEARCH_MS,
                      rng_next(&sitting->rng));
    while (sitting->found == MOVE_NONE) {
        if (front_ask(sitting->front, &(Question){.kind = ASK_NOTHING}).kind == ANSWER_QUIT)
            return (Answer){.kind = ANSWER_QUIT};
    }
    return (Answer){ANSWER_GIVEN, sitting->found};
}

static void end_match(Sitting *sitting, Reason reason, Seat winner)
{
    sitting->match.reason = reason;
    sitting->match.winner = winner;
    series_stats_count_match(&sitting->stats, &sitting->match);
    show(sitting, NEWS_OVER);
}

static void make_move(Sitting *sitting, Move move)
{
    Board *board = &sitting->match.board;
    board_play(board, move);
    series_stats_note_move(&sitting->stats, &sitting->match);
    show(sitting, NEWS_MOVE);
    if (board->outcome != OUTCOME_OPEN)
        end_match(sitting, REASON_RULES, outcome_winner(board->outcome));
}

/* Returns FALSE if the user quits, and then the match counts for nobody. */
static gboolean play_match(Sitting *sitting, const GameRules *rules)
{
    Match *match = &sitting->match;
    match->id++;
    match->board = board_start(rules);
    match->reason = REASON_NONE;
    match->winner = SEAT_NONE;
    show(sitting, NEWS_START);
    while (match->reason == REASON_NONE) {
        Seat turn = match_turn(match);
        Question question = {.kind = ASK_MOVE, .may_resign = TRUE};
        Answer answer = sitting->seat == SEAT_NONE || sitting->seat == turn
                            ? front_ask(sitting->front, &question)
                            : ask_house(sitting);
        if (answer.kind == ANSWER_QUIT)
            return FALSE;
        if (answer.kind == ANSWER_RESIGN)
            end_match(sitting, REASON_RESIGNED, seat_other(turn));
        if (answer.kind == ANSWER_GIVEN)
            make_move(sitting, (Move)answer.value);
    }
    return TRUE;
}

static void seat_two_people(Sitting *sitting)
{
    sitting->seat = SEAT_NONE;
    g_strlcpy(sitting->match.names[SEAT_FIRST], "Player 1", NAME_SIZE);
    g_strlcpy(sitting->match.names[SEAT_SECOND], "Player 2", NAME_SIZE);
}

static void seat_user_and_house(Sitting *sitting, const ClientOptions *options)
{
    const Opponent *house = &options->seek.opponent;
    Seat seat = options->seek.seat == SEAT_SECOND ? SEAT_SECOND : SEAT_FIRST;
    sitting->seat = seat;
    sitting->level = house->kind == OPPONENT_HOUSE_LEVEL ? house->level : LEVEL_BEST;
    g_strlcpy(sitting->match.names[seat], options->name, NAME_SIZE);
    last_join_recall(NULL, sitting->match.names[seat]);
    char *house_name = sitting->match.names[seat_other(seat)];
    if (house->kind == OPPONENT_HOUSE_LEVEL)
        g_snprintf(house_name, NAME_SIZE, "house:%s", level_name(house->level));
    else
        g_strlcpy(house_name, HOUSE_NAME, NAME_SIZE);
}

void activity_local(Front *front, Plan *plan)
{
    const GameRules *rules = plan->client.seek.rules ? plan->client.seek.rules : &tictactoe_rules;
    if (plan->has_two_people && !front->is_full_screen && eight_lab_play(front, rules))
        return;

    g_autoptr(Solver) solver = solver_new();
    Sitting sitting = {.front = front, .solver = solver, .rng = rng_from_seed(secret_seed())};
    sitting.searches = search_pool_new(on_search_done, &sitting);
    if (plan->has_two_people)
        seat_two_people(&sitting);
    else
        seat_user_and_house(&sitting, &plan->client);
    sitting.stats =
        series_stats_new(sitting.match.names[SEAT_FIRST], sitting.match.names[SEAT_SECOND],
                         sitting.seat == SEAT_NONE ? SEAT_FIRST : sitting.seat);
    while (play_match(&sitting, rules) && front_confirm(front, "Play again?"))
        continue;
    search_pool_free(sitting.searches);
}
