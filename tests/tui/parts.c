/* The parts of noughts that need no terminal. */
#include "games/registry.h"
#include "tests/support/check.h"
#include "tui/activities/invitation.h"
#include "tui/activities/stored_match.h"
#include "tui/plain/line_reader.h"
#include "tui/screen/board_cursor.h"
#include "tui/screen/canvas.h"

#include <string.h>
#include <unistd.h>

static void check_reach(const Board *board)
{
    GameView view;
    board_view(board, &view);
    gboolean is_reached[GAME_MAX_MOVES] = {0};
    for (int cell = 0; cell < view.rows * view.columns; cell++) {
        Move move = cursor_move_at(board->rules, &view, cell);
        REQUIRE(move != MOVE_NONE);
        is_reached[move] = TRUE;
        int cursor = cursor_nearest_playable(&view, cell);
        REQUIRE(cursor != NO_CELL);
        CHECK_STR(board_refusal(board, cursor_move_at(board->rules, &view, cursor)), NULL);
    }
    Move moves[GAME_MAX_MOVES];
    for (int i = board_legal_moves(board, moves); i-- > 0;)
        CHECK(is_reached[moves[i]]);
}

static void every_legal_move_of_every_game_has_a_cell(void)
{
    for (size_t game = 0; game < games_count(); game++) {
        for (Board board = board_start(games_at(game)); board.outcome == OUTCOME_OPEN;) {
            check_reach(&board);
            Move moves[GAME_MAX_MOVES];
            board_legal_moves(&board, moves);
            board_play(&board, moves[0]);
        }
    }
}

static void the_cursor_skips_a_full_column(void)
{
    Board board = board_start(games_find("connect4"));
    for (int i = 0; i < 6; i++)
        board_try(&board, "2");
    GameView view;
    board_view(&board, &view);
    int bottom_left = 5 * 7;
    CHECK_INT(cursor_step(&view, bottom_left, 0, 1), bottom_left + 2);
    CHECK_INT(cursor_step(&view, bottom_left, 0, -1), bottom_left);
}

static void text_wraps_at_spaces_and_cuts_long_words(void)
{
    g_auto(GStrv) lines = wrap_text("one two three\n\nabcdefghi", 7);
    g_autofree char *joined = g_strjoinv("|", lines);
    CHECK_STR(joined, "one two|three||abcdefg|hi");
}

static void an_overlong_line_is_one_line_and_the_last_needs_no_end(void)
{
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    g_autofree char *nines = g_strnfill(3 * LIMIT_LINE_BYTES, '9');
    g_autofree char *input = g_strconcat(nines, "\n 5\r\ny", NULL);
    CHECK_INT(write(ends[1], input, strlen(input)), strlen(input));
    close(ends[1]);

    LineReader reader = {.fd = ends[0]};
    g_autoptr(GString) starts = g_string_new(NULL);
    while (!line_reader_at_eof(&reader)) {
        g_autofree char *line = line_reader_take(&reader);
        if (line)
            g_string_append_printf(starts, "%.2s|", line);
    }
    CHECK_STR(starts->str, "99|5|y|");
    close(ends[0]);
}

static gboolean read_match(const char *json_with_single_quotes, Match *match, GError **error)
{
    g_autofree char *json = g_strdelimit(g_strdup(json_with_single_quotes), "'", '"');
    g_autoptr(JsonNode) root = json_read(json, error);
    return root && stored_match_read(json_node_get_object(root), match, error);
}

static void a_stored_match_is_checked_against_the_rules(void)
{
    Match match;
    g_autoptr(GError) error = NULL;
    read_match("{'game':'tictactoe','moves':'15'}", &match, &error);
    CHECK_ERROR(error, "no list of moves");
    read_match("{'game':'chess','moves':[]}", &match, &error);
    CHECK_ERROR(error, "does not know the game \"chess\"");
    read_match("{'game':'tictactoe','moves':['5','5']}", &match, &error);
    CHECK_ERROR(error, "move 2 of that match is not legal");
    read_match("{'game':'tictactoe','moves':[null]}", &match, &error);
    CHECK_ERROR(error, "move 1 of that match is not legal");
}

static void a_stored_name_cannot_command_the_terminal(void)
{
    Match match;
    REQUIRE(
        read_match("{'game':'eight','moves':[],'first':'\\u001b[2J','second':7}", &match, NULL));
    CHECK_STR(match.names[SEAT_FIRST], "\\x1b[2J");
    CHECK_STR(match.names[SEAT_SECOND], "");
}

static void an_invitation_gives_commands_that_can_be_dialled(void)
{
    g_autoptr(Dialect) dialect = dialect_built_in("digits1");
    g_autofree char *everywhere =
        invitation_text(&(Address){.host = "", .port = 7333}, NULL, dialect);
    CHECK_CONTAINS(everywhere, "  noughts play 127.0.0.1:7333\n");
    CHECK(!strstr(everywhere, "play :"));
    g_autofree char *ipv6 =
        invitation_text(&(Address){.host = "2001:db8::1", .port = 9}, NULL, dialect);
    CHECK_CONTAINS(ipv6, "A friend joins with:\n  noughts play '[2001:db8::1]:9'\n");
}

SUITE(TEST(every_legal_move_of_every_game_has_a_cell), TEST(the_cursor_skips_a_full_column),
      TEST(text_wraps_at_spaces_and_cuts_long_words),
      TEST(an_overlong_line_is_one_line_and_the_last_needs_no_end),
      TEST(a_stored_match_is_checked_against_the_rules),
      TEST(a_stored_name_cannot_command_the_terminal),
      TEST(an_invitation_gives_commands_that_can_be_dialled))
