/* The lab level, as the joining side. */
#include "tests/client/rig.h"
#include "tests/support/check.h"

#define CELLS "\"cells\": [\"1\", \"2\", \"3\", \"4\", \"5\", \"6\", \"7\", \"8\", \"9\"]"
#define GAP_MS 200

static Rig *at_first_turn(const char *dialect, const char *reply)
{
    Rig *rig = rig_new(dialect, NULL);
    rig_receive(rig, reply);
    rig_wait(rig, SECOND_MS);
    CHECK_STR(rig_ask(rig, REQUEST_PLAY), "START; TURN");
    return rig;
}

static void win_the_top_row(Rig *rig)
{
    rig_move(rig, "1");
    rig_receive(rig, "4");
    rig_wait(rig, GAP_MS);
    rig_move(rig, "2");
    rig_receive(rig, "5");
    rig_wait(rig, GAP_MS);
    CHECK_STR(rig_move(rig, "3"), "> 3; MOVED; OVER win");
}

static void two_messages_in_a_row_are_kept_apart(void)
{
    g_autoptr(Rig) rig = at_first_turn("digits1", "player1");
    win_the_top_row(rig);
    CHECK_STR(rig_ask(rig, REQUEST_AGAIN), "");
    CHECK_STR(rig_wait(rig, GAP_MS), "> Play Again; START; TURN");
    CHECK_STR(rig_move(rig, "5"), "");
    CHECK_STR(rig_wait(rig, GAP_MS - 1), "");
    CHECK_STR(rig_wait(rig, 1), "> 5; MOVED");
}

static void a_reply_in_between_does_not_shorten_the_gap(void)
{
    g_autoptr(Rig) rig = at_first_turn("{" CELLS ", \"again_reply\": \"Play Again\"}", "player1");
    win_the_top_row(rig);
    rig_ask(rig, REQUEST_AGAIN);
    CHECK_STR(rig_wait(rig, GAP_MS), "> Play Again");
    CHECK_STR(rig_receive(rig, "Play Again"), "START; TURN");
    CHECK_STR(rig_move(rig, "5"), "");
    CHECK_STR(rig_wait(rig, GAP_MS - 1), "");
    CHECK_STR(rig_wait(rig, 1), "> 5; MOVED");
}

static void a_split_move_is_one_move(void)
{
    g_autoptr(Rig) rig = at_first_turn("comma0", "player1");
    CHECK_STR(rig_move(rig, "6"), "> 1,2; MOVED");
    CHECK_STR(rig_receive_byte_by_byte(rig, "2,0"), "MOVED; TURN");
    CHECK_STR(board_move_name(&protocol_play_state(rig->protocol)->match.board, 1), "7");
}

static void a_wrong_move_is_quoted_with_advice(void)
{
    static const char *const moves[] = {"5", "0", "b3"};
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++) {
        g_autoptr(Rig) rig = at_first_turn("digits1", "player1");
        rig_move(rig, "5");
        CHECK_STR(rig_receive(rig, moves[i]), "OVER none; CLOSED garbled");
        g_autofree char *quoted = g_strdup_printf("sent \"%s\"", moves[i]);
        CHECK_CONTAINS(rig->text, quoted);
        CHECK_CONTAINS(rig->text, "--dialect");
    }
}

static void a_lab_client_does_not_reconnect(void)
{
    g_autoptr(Rig) rig = at_first_turn("digits1", "player1");
    rig_move(rig, "5");
    CHECK_STR(rig_disconnect(rig), "OVER none; CLOSED lost");
    CHECK_CONTAINS(rig->text, "digits1");
    rig_wait(rig, HOUR_MS);
    CHECK_INT(rig->n_connects, 1);
}

static void closing_between_matches_keeps_the_result(void)
{
    g_autoptr(Rig) rig = at_first_turn("digits1", "player1");
    win_the_top_row(rig);
    CHECK_STR(rig_disconnect(rig), "LEFT; CLOSED dismissed");
    CHECK_INT(protocol_play_state(rig->protocol)->series.tally.wins, 1);
}

static void a_flood_on_our_turn_is_cut_off(void)
{
    g_autoptr(Rig) rig = at_first_turn("digits1", "player1");
    g_autofree char *flood = g_strnfill(LIMIT_LAB_INPUT_BYTES + 1, '5');
    CHECK_STR(rig_receive(rig, flood), "OVER none; CLOSED garbled");
}

static void a_silent_host_gets_one_hint_and_all_the_time(void)
{
    g_autoptr(Rig) rig = rig_new("digits1", NULL);
    CHECK_STR(rig_wait(rig, HOUR_MS), "> ann; COMMENT");
    CHECK_CONTAINS(rig->text, "still waiting");
}

static void a_hosts_name_is_made_safe(void)
{
    g_autoptr(Rig) rig = at_first_turn("lines", "<b>Bo b\033\n");
    CHECK_STR(protocol_play_state(rig->protocol)->match.names[SEAT_SECOND], "bBob");
}

static void a_host_that_moves_first_also_decides_on_a_rematch(void)
{
    g_autoptr(Rig) rig = rig_new("{" CELLS ", \"first\": \"host\", \"reply\": [\"hi\"]}", NULL);
    CHECK_STR(rig_receive(rig, "hi1"), "> ann; WELCOMED");
    CHECK_STR(rig_ask(rig, REQUEST_PLAY), "START; MOVED; TURN");
    rig_move(rig, "4");
    rig_wait(rig, GAP_MS);
    rig_receive(rig, "2");
    rig_move(rig, "5");
    rig_wait(rig, GAP_MS);
    CHECK_STR(rig_receive(rig, "3Play Again9"), "MOVED; OVER loss; OFFER");
    CHECK_STR(rig_ask(rig, REQUEST_AGAIN), "START; MOVED; TURN");
}

SUITE(TEST(two_messages_in_a_row_are_kept_apart), TEST(a_reply_in_between_does_not_shorten_the_gap),
      TEST(a_split_move_is_one_move), TEST(a_wrong_move_is_quoted_with_advice),
      TEST(a_lab_client_does_not_reconnect), TEST(closing_between_matches_keeps_the_result),
      TEST(a_flood_on_our_turn_is_cut_off), TEST(a_silent_host_gets_one_hint_and_all_the_time),
      TEST(a_hosts_name_is_made_safe), TEST(a_host_that_moves_first_also_decides_on_a_rematch))
