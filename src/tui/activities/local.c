/* noughts local: two people at one keyboard, or one against the house. */
#include "ai/instant.h"
#include "ai/search_pool.h"
#include "base/secret.h"
#include "games/registry.h"
#include "tui/activities/activities.h"
#include "tui/activities/last_join.h"
#include "tui/plain/plain.h"

typedef struct {
    Ui *ui;
    Match match;
    Seat seat; /* The user's; SEAT_NONE for two people. */
    SeriesStats stats;
    Level level;
    Solver *solver;
    SearchPool *searches;
    Rng rng;
    Move found; /* By the house's search; MOVE_NONE until then. */
} LocalGame;

static void show(LocalGame *game, UiChange change)
{
    game->ui->state.series = game->stats;
    ui_show_match(game->ui, change, &game->match, game->seat);
}

static void on_search_done(void *data, const SearchResult *result)
{
    LocalGame *game = data;
    game->found = result->move;
    ui_wake(game->ui);
}

static Answer ask_house(LocalGame *game)
{
    const Board *board = &game->match.board;
    if (level_is_instant(game->level, board->rules))
        return (Answer){ANSWER_GIVEN, instant_move(game->level, board, game->solver, &game->rng)};
    game->found = MOVE_NONE;
    search_pool_submit(game->searches, &(SearchRequest){.id = game->match.id,
                                                        .board = *board,
                                                        .budget_ms = LIMIT_DURATION_MS,
                                                        .seed = rng_next(&game->rng),
                                                        .done = on_search_done,
                                                        .data = game});
    while (game->found == MOVE_NONE) {
        if (ui_ask(game->ui, &(Question){.kind = ASK_NOTHING}).kind == ANSWER_QUIT)
            return (Answer){.kind = ANSWER_QUIT};
    }
    return (Answer){ANSWER_GIVEN, game->found};
}

/* Returns FALSE if the user quits, and then the match counts for nobody. */
static gboolean play_match(LocalGame *game, const GameRules *rules)
{
    Match *match = &game->match;
    *match = match_start(match->id + 1, board_start(rules), game->stats.names[SEAT_FIRST],
                         game->stats.names[SEAT_SECOND], 0);
    show(game, CHANGE_START);
    while (match->reason == REASON_NONE) {
        Seat turn = match_turn(match);
        Question question = {.kind = ASK_MOVE, .may_resign = TRUE};
        Answer answer = game->seat == SEAT_NONE || game->seat == turn ? ui_ask(game->ui, &question)
                                                                      : ask_house(game);
        if (answer.kind == ANSWER_QUIT)
            return FALSE;
        if (answer.kind == ANSWER_RESIGN)
            match_end(match, seat_other(turn), REASON_RESIGNED, NULL, 0);
        if (answer.kind == ANSWER_GIVEN) {
            match_play(match, (Move)answer.value, 0);
            series_stats_note_move(&game->stats, match);
            show(game, CHANGE_MOVE);
        }
        if (match->board.outcome != OUTCOME_OPEN)
            match_end_by_rules(match, 0);
    }
    series_stats_count_match(&game->stats, match);
    show(game, CHANGE_OVER);
    return TRUE;
}

static void seat_user_and_house(LocalGame *game, const ClientOptions *options)
{
    const Opponent *house = &options->seek.opponent;
    Seat seat = options->seek.seat == SEAT_SECOND ? SEAT_SECOND : SEAT_FIRST;
    game->seat = game->stats.seat = seat;
    game->level = house->kind == OPPONENT_HOUSE_LEVEL ? house->level : LEVEL_BEST;
    g_strlcpy(game->stats.names[seat], options->name, NAME_SIZE);
    last_join_recall(NULL, game->stats.names[seat]);
    char *house_name = game->stats.names[seat_other(seat)];
    if (house->kind == OPPONENT_HOUSE_LEVEL)
        g_snprintf(house_name, NAME_SIZE, "house:%s", level_name(house->level));
    else
        g_strlcpy(house_name, HOUSE_NAME, NAME_SIZE);
}

/* MOVE_NONE if the user quits. */
static Move ask_for_eight_move(Ui *ui, const Board *board)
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

/* The Game of Eight for two people, in the very words of the programming lab that it comes from. */
static void play_eight_as_in_lab(Ui *ui, const GameRules *rules)
{
    Board board = board_start(rules);
    ui_say(ui, "Welcome to the Game of Eight!");
    while (board.outcome == OUTCOME_OPEN) {
        if (board.n_moves > 0)
            ui_say(ui, "Player %d's turn.", board_turn(&board) + 1);
        Move move = ask_for_eight_move(ui, &board);
        if (move == MOVE_NONE)
            return;
        GameView view;
        board_play(&board, move);
        board_view(&board, &view);
        ui_say(ui, "The score is %d\n", view.numbers[0].value);
    }
    ui_say(ui, "Game Over! The winner is player %d", outcome_winner(board.outcome) + 1);
}

void activity_local(Ui *ui, ActivityArgs *args)
{
    const GameRules *rules = args->client.seek.rules ? args->client.seek.rules : &tictactoe_rules;
    if (args->has_two_people && !ui->is_full_screen && g_str_equal(rules->name, "eight")) {
        play_eight_as_in_lab(ui, rules);
        return;
    }

    g_autoptr(Solver) solver = solver_new();
    LocalGame game = {
        .ui = ui, .seat = SEAT_NONE, .solver = solver, .rng = rng_from_seed(secret_seed())};
    game.searches = search_pool_new_for_house();
    game.stats = series_stats_new("Player 1", "Player 2", SEAT_FIRST);
    if (!args->has_two_people)
        seat_user_and_house(&game, &args->client);
    while (play_match(&game, rules) && ui_confirm(ui, "Play again?"))
        continue;
    search_pool_free(game.searches);
}
