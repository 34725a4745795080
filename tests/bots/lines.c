/* The protocol's lines, as bots and clients are sent them. */
#include "proto/event_line.h"
#include "tests/games/boards.h"
#include "tests/support/check.h"

static char *finish(LineWriter *line)
{
    line_end(line);
    return g_strndup(line->bytes, line->length);
}

static void a_line_of_any_length_is_written_whole(void)
{
    for (int length = 0; length < 2100; length++) {
        g_autofree char *value = g_strnfill(length, 'x');
        g_auto(LineWriter) line;
        line_begin(&line, "word");
        line_put(&line, "key", value);
        line_put_number(&line, "n", G_MAXUINT64);
        g_autofree char *text = finish(&line);
        g_autofree char *expected =
            g_strconcat("word key=", value, " n=18446744073709551615\n", NULL);
        CHECK_STR(text, expected);
    }
}

static void a_long_turn_keeps_every_legal_move_and_its_time(void)
{
    g_autofree char *name = g_strnfill(600, 'm');
    const char *names[] = {name, name, name, name, name, name, name, NULL};
    Match match = {.id = 7, .board = board_after("connect4", "")};
    GameRules rules = *match.board.rules;
    rules.move_names = names;
    match.board.rules = &rules;

    g_auto(LineWriter) line;
    line_begin_event(&line, &(PeerEvent){.kind = EVENT_TURN, .match = &match, .time_ms = 100});
    g_autofree char *text = finish(&line);
    g_autofree char *legal = g_strjoinv(",", (char **)names);
    g_autofree char *end = g_strconcat(" legal=", legal, " time=100\n", NULL);
    CHECK(g_str_has_prefix(text, "turn match=7 ply=0 position="));
    CHECK(g_str_has_suffix(text, end));
}

SUITE(TEST(a_line_of_any_length_is_written_whole),
      TEST(a_long_turn_keeps_every_legal_move_and_its_time))
