/* What every registered game must do, checked at every position of many random matches. */
#include "games/board_text.h"
#include "games/registry.h"
#include "tests/games/boards.h"
#include "tests/support/check.h"

#include <string.h>

#define MATCHES_PER_GAME 150
#define MOVES_TRIED_PER_GAME 1000000 /* A large game gets fewer matches. */
#define PLAYOUTS 4000

/* Says whether all is well. The first position where it is not fails the test. */
typedef gboolean (*BoardCheck)(const Board *board);

static void check_every_position(BoardCheck holds)
{
    Rng rng = rng_from_seed(1);
    for (size_t i = 0; i < games_count() * MATCHES_PER_GAME; i++) {
        const GameRules *rules = games_at(i % games_count());
        if (i / games_count() * rules->max_moves * rules->n_move_names > MOVES_TRIED_PER_GAME)
            continue;
        Board match = board_near_end(rules, 0, &rng);
        g_autoptr(GString) moves = g_string_new(match.rules->name);
        for (int ply = 0; ply <= match.n_moves; ply++) {
            Board board = board_rewound(&match, ply);
            if (ply > 0)
                g_string_append_printf(moves, " %s", board_move_name(&board, ply - 1));
            if (!holds(&board)) {
                FAIL("after %s", moves->str);
                return;
            }
        }
    }
}

/* Safe as a field of a protocol line, and in a list with commas. */
static gboolean is_word(const char *text)
{
    return g_regex_match_simple("^[a-z0-9]+$", text, 0, 0);
}

static void games_describe_themselves_and_can_be_found(void)
{
    g_auto(GStrv) names = g_strsplit(games_names(), ",", -1);
    REQUIRE(g_strv_length(names) == games_count());
    for (size_t i = 0; i < games_count(); i++) {
        const GameRules *rules = games_at(i);
        g_autofree char *shouted = g_ascii_strup(rules->name, -1);
        CHECK_STR(names[i], rules->name);
        CHECK(is_word(rules->name));
        CHECK(games_find(shouted) == rules);
        CHECK_INT(games_index_of(rules), i);
        CHECK(*rules->title && *rules->move_help && g_str_has_suffix(rules->summary, "."));
        CHECK(rules->n_move_names <= GAME_MAX_MOVES && rules->max_moves <= GAME_MAX_MOVES);
    }
    CHECK(!games_find("chess") && !games_find(""));
}

static void every_move_has_a_name_of_its_own(void)
{
    for (size_t i = 0; i < games_count(); i++) {
        const GameRules *rules = games_at(i);
        for (int move = 0; move < rules->n_move_names; move++) {
            g_autofree char *shouted = g_ascii_strup(rules->move_names[move], -1);
            CHECK(is_word(rules->move_names[move]));
            CHECK_INT(game_find_move(rules, shouted), move);
        }
        CHECK_INT(game_find_move(rules, ""), MOVE_NONE);
    }
}

static gboolean lists_what_it_does_not_refuse(const Board *board)
{
    Move listed[GAME_MAX_MOVES];
    int n_listed = board_legal_moves(board, listed);
    int n_allowed = 0;
    for (int move = 0; move <= MOVE_NONE; move++) {
        const char *refusal = board_refusal(board, move);
        if (!CHECK(refusal ? *refusal : n_allowed < n_listed && listed[n_allowed++] == move))
            return FALSE;
    }
    return CHECK_INT(n_listed, n_allowed) &&
           CHECK_INT(n_listed > 0, board->outcome == OUTCOME_OPEN);
}

static void legal_moves_are_those_not_refused_in_rising_order(void)
{
    check_every_position(lists_what_it_does_not_refuse);
}

static gboolean survives_refusals(const Board *board)
{
    Board tried = *board;
    gboolean all_refused = board_try(&tried, "") && board_try(&tried, "no such move");
    for (int move = 0; move < board->rules->n_move_names; move++) {
        if (board_refusal(board, move) && !board_try(&tried, board->rules->move_names[move]))
            all_refused = FALSE;
    }
    return CHECK(all_refused) && CHECK_INT(tried.n_moves, board->n_moves) &&
           CHECK(memcmp(tried.state.bytes, board->state.bytes, GAME_STATE_BYTES) == 0);
}

static void a_refused_move_changes_nothing(void)
{
    check_every_position(survives_refusals);
}

static gboolean has_a_new_position(const Board *board)
{
    char position[GAME_POSITION_SIZE];
    char before[GAME_POSITION_SIZE] = "";
    board_write_position(board, position);
    if (board->n_moves > 0) {
        Board earlier = board_rewound(board, board->n_moves - 1);
        board_write_position(&earlier, before);
    }
    gboolean is_one_field = TRUE;
    for (const char *c = position; *c; c++)
        is_one_field &= g_ascii_isgraph(*c) && *c != '=';
    return CHECK(is_one_field) && CHECK(strcmp(position, before) != 0);
}

static void positions_are_one_field_and_change_with_each_move(void)
{
    check_every_position(has_a_new_position);
}

static gboolean view_offers_the_legal_moves(const Board *board)
{
    GameView view;
    board_view(board, &view);
    int n_cells = view.rows * view.columns;
    if (!CHECK(n_cells > 0 && n_cells <= VIEW_MAX_CELLS && view.n_numbers <= VIEW_MAX_NUMBERS))
        return FALSE;
    gboolean offered[MOVE_NONE + 1] = {0};
    for (int i = 0; i < n_cells; i++) {
        Move move = view.cells[i].move;
        offered[move] = TRUE;
        if (move == MOVE_NONE)
            continue;
        char column[] = {(char)('1' + i % view.columns), '\0'};
        char edges[sizeof "a2147483647"];
        g_snprintf(edges, sizeof edges, "%c%d", 'a' + i % view.columns, i / view.columns + 1);
        const char *name = board->rules->move_names[move];
        if (!CHECK_INT(view.cells[i].mark, SEAT_NONE) ||
            (view.labels == VIEW_LABEL_COLUMNS && !CHECK_STR(name, column)) ||
            (view.labels == VIEW_LABEL_EDGES && !CHECK_STR(name, edges)))
            return FALSE;
    }
    for (int move = 0; move < MOVE_NONE; move++) {
        if (!CHECK_INT(offered[move], !board_refusal(board, move)))
            return FALSE;
    }
    return TRUE;
}

static void views_offer_exactly_the_legal_moves_under_their_names(void)
{
    check_every_position(view_offers_the_legal_moves);
}

static gboolean view_marks_the_last_move_and_the_win(const Board *board)
{
    GameView view;
    board_view(board, &view);
    int n_last = 0;
    gboolean has_marks = FALSE;
    for (int i = 0; i < view.rows * view.columns; i++) {
        const ViewCell *cell = &view.cells[i];
        n_last += cell->is_last;
        has_marks |= cell->mark != SEAT_NONE;
        if (cell->is_last && !CHECK_INT(cell->mark, board_last_mover(board)))
            return FALSE;
        if (cell->is_winning &&
            !CHECK(cell->mark != SEAT_NONE && cell->mark == outcome_winner(board->outcome)))
            return FALSE;
    }
    return CHECK_INT(n_last, has_marks && board->n_moves > 0);
}

static void views_mark_one_last_move_and_only_the_winners_cells(void)
{
    check_every_position(view_marks_the_last_move_and_the_win);
}

static gboolean text_shows_the_view(const Board *board)
{
    static const char prefix[] = "########";
    BoardText drawn = board_text(board, prefix);
    g_auto(GStrv) lines = g_strsplit(drawn.text, "\n", -1);
    GameView view;
    board_view(board, &view);
    guint n_lines = g_strv_length(lines) - 1;
    if (!CHECK_STR(lines[n_lines], "") || !CHECK(n_lines >= (guint)view.rows))
        return FALSE;
    g_autoptr(GString) marks = g_string_new("");
    for (guint i = 0; i < n_lines; i++) {
        if (!CHECK(g_str_has_prefix(lines[i], prefix) && !g_str_has_suffix(lines[i], " ")) ||
            !CHECK(g_str_is_ascii(lines[i]) && strlen(lines[i]) < 80))
            return FALSE;
        for (const char *c = lines[i]; *c && (i + 1 < n_lines || view.n_numbers == 0); c++)
            g_string_append_len(marks, c, *c == 'X' || *c == 'O');
    }
    g_autoptr(GString) expected = g_string_new("");
    for (int i = 0; i < view.rows * view.columns; i++)
        g_string_append(expected, seat_mark(view.cells[i].mark));
    return CHECK_STR(marks->str, expected->str);
}

static void text_boards_are_whole_lines_that_show_every_mark(void)
{
    check_every_position(text_shows_the_view);
}

static guint reachable_outcomes(const Board *board)
{
    guint outcomes = board->outcome == OUTCOME_OPEN ? 0 : 1U << board->outcome;
    Move moves[GAME_MAX_MOVES];
    for (int i = board_legal_moves(board, moves); i-- > 0;) {
        Board next = *board;
        board_play(&next, moves[i]);
        outcomes |= reachable_outcomes(&next);
    }
    return outcomes;
}

static gboolean has_only_forced_moves(const Board *board)
{
    Board rest = *board;
    Move moves[GAME_MAX_MOVES];
    while (board_legal_moves(&rest, moves) == 1)
        board_play(&rest, moves[0]);
    return rest.outcome != OUTCOME_OPEN;
}

static gboolean playout_ends_as_the_rules_allow(const Board *board)
{
    if (!board->rules->playout || board->outcome != OUTCOME_OPEN || !has_only_forced_moves(board))
        return TRUE;
    Rng rng = rng_from_seed(board->n_moves);
    return CHECK_INT(1U << board->rules->playout(&board->state, &rng), reachable_outcomes(board));
}

static void playouts_follow_forced_moves_to_the_same_end(void)
{
    check_every_position(playout_ends_as_the_rules_allow);
}

static void compare_playouts_with_random_play(const Board *start, Rng *rng)
{
    double surplus[OUTCOME_OPEN + 1] = {0};
    for (int i = 0; i < PLAYOUTS; i++) {
        Board board = *start;
        while (board.outcome == OUTCOME_OPEN)
            board_play_at_random(&board, rng);
        surplus[board.outcome]--;
        surplus[start->rules->playout(&start->state, rng)]++;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(surplus); i++)
        CHECK_NEAR(surplus[i] / PLAYOUTS, 0, 0.04);
}

static void playouts_end_like_random_play(void)
{
    Rng rng = rng_from_seed(2);
    for (size_t i = 0; i < games_count(); i++) {
        int most = games_at(i)->playout ? games_at(i)->max_moves : 0;
        for (int before = 1; before <= most; before += most > 100 ? 80 : 10) {
            Board board = board_near_end(games_at(i), before, &rng);
            compare_playouts_with_random_play(&board, &rng);
        }
    }
}

static gboolean knows_whether_a_move_wins(const Board *board)
{
    if (!board->rules->can_win_at_once || board->outcome != OUTCOME_OPEN)
        return TRUE;
    gboolean can_win = FALSE;
    Move moves[GAME_MAX_MOVES];
    for (int i = board_legal_moves(board, moves); i-- > 0;) {
        GameState next = board->state;
        can_win |= board->rules->apply(&next, moves[i]) == outcome_won_by(board_turn(board));
    }
    return CHECK_INT(board->rules->can_win_at_once(&board->state), can_win);
}

static void a_win_at_once_is_seen_as_by_trying_each_move(void)
{
    check_every_position(knows_whether_a_move_wins);
}

SUITE(TEST(games_describe_themselves_and_can_be_found), TEST(every_move_has_a_name_of_its_own),
      TEST(legal_moves_are_those_not_refused_in_rising_order), TEST(a_refused_move_changes_nothing),
      TEST(positions_are_one_field_and_change_with_each_move),
      TEST(views_offer_exactly_the_legal_moves_under_their_names),
      TEST(views_mark_one_last_move_and_only_the_winners_cells),
      TEST(text_boards_are_whole_lines_that_show_every_mark),
      TEST(playouts_follow_forced_moves_to_the_same_end), TEST(playouts_end_like_random_play),
      TEST(a_win_at_once_is_seen_as_by_trying_each_move))
