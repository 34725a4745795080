/* What `auto` learns from one move, and which words it takes for quitting. */
#include "tests/support/check.h"

#include "proto/lab/move_format.h"
#include "proto/lab/quit_message.h"

#include <string.h>

static void a_reply_takes_the_form_of_the_move(void)
{
    /* The reply's digits are 3, or 2 and 3. */
    static const char *const cases[][2] = {
        {"5", "3"},
        {"11", "23"},
        {"1-1", "2-3"},
        {"(1, 1)", "(2, 3)"},
        {"[1, 1]", "[2, 3]"},
        {"row1col1", "row2col3"},
        {"box5", "box3"},
        {"5\n", "3\n"},
        {"11x", "23o"},
        {"X:5", "O:3"},
        {"1,1,X", "2,3,O"},
        {"('X', 1, 1)", "('O', 2, 3)"},
        {"1x1", "2x3"},
        {"x1y1", "x2y3"},
        {"{\"x\": 1, \"y\": 1, \"mark\": \"x\"}", "{\"x\": 2, \"y\": 3, \"mark\": \"o\"}"},
        {"X at x=1 y=1", "O at x=2 y=3"},
        {"5-ann42", "3-ann42"},
        {"player2 1 1", "player2 2 3"},
        {"Player 2 took 5", "Player 2 took 3"},
        {"P2:1,1", "P2:2,3"},
        {"p2", "p3"},
        {"p1,1", "p2,3"},
        {"\x05", "\x03"},
        {"\x01\x01", "\x02\x03"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        MoveFormat format;
        if (!CHECK(move_format_learn(&format, cases[i][0], strlen(cases[i][0]), "ann42")))
            continue;
        MoveFormat reply = move_format_for_reply(&format);
        move_format_spell(&reply, format.n_digits == 1 ? 3 : 23);
        g_autofree char *text = g_strndup(reply.text, reply.length);
        CHECK_STR(text, cases[i][1]);
    }
}

static void other_messages_have_no_form(void)
{
    static const char *const cases[] = {"centre", "1,1,1", "X...O....", "ann42", "\x01z"};
    MoveFormat format;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK(!move_format_learn(&format, cases[i], strlen(cases[i]), "ann42"));
    g_autofree char *too_long = g_strdup_printf("%*s5", LIMIT_FORM_BYTES, "");
    CHECK(!move_format_learn(&format, too_long, strlen(too_long), ""));
}

static void a_move_is_found_behind_an_answer(void)
{
    static const char *const cases[][3] = {
        {"5", "Play Again7", "7"}, {"1,1", "yes0,", "0,"},         {"b5", "climb", ""},
        {"b5", "climbb2", "b2"},   {"5", "again, says ann42", ""}, {"5", "Winner: Player 1", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        MoveFormat format;
        const char *bytes = cases[i][1];
        REQUIRE(move_format_learn(&format, cases[i][0], strlen(cases[i][0]), "ann42"));
        CHECK_STR(bytes + move_format_find_last_moves(&format, bytes, strlen(bytes), "ann42"),
                  cases[i][2]);
    }
}

static void only_clear_quit_messages_close(void)
{
    static const char *const farewells[] = {
        "Fun Times",
        "fun times!",
        "FUN_TIMES",
        "Game OverFun Times",
        "N",
        "no",
        "quit.",
        "rematch:no",
        "False",
        "{\"type\": \"Quit\"}",
        "{\"play_again\": false}",
        "Good bye",
        "Don't play again",
        "Thanks for playing!",
    };
    static const char *const others[] = {
        "Play Again", "y", "reset.", "Game Over", "No winner", "new", "I won", "{\"tie\": false}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(farewells); i++) {
        if (!CHECK(is_quit_message(farewells[i], strlen(farewells[i]))))
            FAIL("missed %s", farewells[i]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (!CHECK(!is_quit_message(others[i], strlen(others[i]))))
            FAIL("closed on %s", others[i]);
    }
}

SUITE(TEST(a_reply_takes_the_form_of_the_move), TEST(other_messages_have_no_form),
      TEST(a_move_is_found_behind_an_answer), TEST(only_clear_quit_messages_close))
