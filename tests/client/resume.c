/* The full level, against hosts that restart and may have lost the last moments. */
#include "tests/client/rig.h"
#include "tests/support/check.h"

#define WELCOME "welcome version=1 name=ann resume=key\n"
#define START(id) "start match=" #id " game=tictactoe seat=first first=ann second=bob clock=1m+2s\n"
#define WATCHED "start match=7 game=tictactoe seat=none first=a second=b\n"
#define MOVED(ply, move) "moved match=7 ply=" #ply " move=" #move "\n"
#define TURN(ply) "turn match=7 ply=" #ply "\n"
#define WON "over match=7 result=win winner=first reason=resigned"
#define RENEWAL "> play tictactoe vs=bob seat=first clock=1m+2s\n"

static const PlayState *play(const Rig *rig)
{
    return protocol_play_state(rig->protocol);
}

static Rig *after_three_moves(Rig *rig)
{
    rig_receive(rig, WELCOME);
    rig_ask(rig, REQUEST_PLAY);
    rig_receive(rig, START(7) MOVED(0, 5) MOVED(1, 1) MOVED(2, 9));
    return rig;
}

static const char *redial(Rig *rig)
{
    rig_disconnect(rig);
    rig_wait(rig, LIMIT_FIRST_REST_MS);
    return rig_receive(rig, WELCOME);
}

static const char *redial_as_a_stranger(Rig *rig)
{
    rig_disconnect(rig);
    rig_wait(rig, LIMIT_FIRST_REST_MS);
    rig_receive(rig, "error code=bad-token\n");
    return rig_receive(rig, WELCOME "pong\n");
}

static void only_a_bye_that_announces_a_restart_is_waited_out(void)
{
    g_autoptr(Rig) rig = after_three_moves(rig_new(NULL, NULL));
    CHECK_STR(rig_receive(rig, "bye restart=yes\n"), "RECONNECTING");
    g_autoptr(Rig) other = after_three_moves(rig_new(NULL, NULL));
    CHECK_STR(rig_receive(other, "bye\n"), "CLOSED dismissed");
}

static void the_board_follows_the_replay(void)
{
    static const char *const cases[][3] = {
        {START(7) MOVED(0, 5) MOVED(1, 1) MOVED(2, 9), "RESUMED", "5 1 9"},
        {START(7) MOVED(0, 5) MOVED(1, 1) TURN(2), "REWOUND; TURN; RESUMED", "5 1"},
        {START(7) MOVED(0, 5), "REWOUND; RESUMED", "5"},
        {START(7) TURN(0), "REWOUND; TURN; RESUMED", ""},
        {START(7) MOVED(0, 5) MOVED(1, 9) TURN(2), "REWOUND; MOVED; TURN; RESUMED", "5 9"},
        {START(7) MOVED(0, 5) WON "\n", "REWOUND; OVER win; RESUMED", "5"},
        {MOVED(0, 5) MOVED(1, 1) MOVED(2, 9) WON "\n", "OVER win; RESUMED", "5 1 9"},
        {START(6) "over match=6 winner=second reason=resigned\n", "OVER none; RESUMED", "5 1 9"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Rig) rig = after_three_moves(rig_new(NULL, NULL));
        redial(rig);
        g_autofree char *replay = g_strconcat(cases[i][0], "pong\n", NULL);
        CHECK_STR(rig_receive(rig, replay), cases[i][1]);
        g_autofree char *moves = match_moves_text(&play(rig)->match);
        CHECK_STR(moves, cases[i][2]);
    }
}

static void an_unsaved_result_that_was_lost_is_taken_back(void)
{
    g_autoptr(Rig) rig = after_three_moves(rig_new(NULL, NULL));
    rig_receive(rig, WON " recorded=no\n");
    rig_ask(rig, REQUEST_AGAIN);
    redial(rig);
    CHECK_STR(rig_receive(rig, START(7) MOVED(0, 5) MOVED(1, 1) TURN(2) "pong\n"),
              "REWOUND; TURN; RESUMED");
    CHECK_INT(play(rig)->series.tally.played, 0);
}

static void an_unsaved_result_that_was_saved_after_all_stands(void)
{
    g_autoptr(Rig) rig = after_three_moves(rig_new(NULL, NULL));
    rig_receive(rig, WON " recorded=no\n");
    redial(rig);
    CHECK_STR(rig_receive(rig, START(7) MOVED(0, 5) MOVED(1, 1) MOVED(2, 9) WON "\npong\n"),
              "RESUMED");
    CHECK_INT(play(rig)->series.tally.wins, 1);
}

static void a_lost_series_is_renewed_with_its_terms_and_totals(void)
{
    g_autoptr(Rig) rig = after_three_moves(rig_new_renewing());
    rig_receive(rig, WON "\n");
    CHECK_STR(redial_as_a_stranger(rig), "> ping\n; RESUMED");
    CHECK_STR(rig_receive(rig, "challenge from=bob game=tictactoe\n"), "OFFER");
    CHECK_STR(rig_ask(rig, REQUEST_AGAIN), RENEWAL);
    CHECK_STR(rig_receive(rig, "waiting game=tictactoe\n" START(1)), "START");
    CHECK_INT(play(rig)->series.tally.wins, 1);
}

static void a_rematch_that_the_host_cannot_place_is_renewed(void)
{
    g_autoptr(Rig) rig = after_three_moves(rig_new_renewing());
    rig_receive(rig, WON "\n");
    rig_ask(rig, REQUEST_AGAIN);
    redial(rig);
    CHECK_STR(rig_receive(rig, "pong\n"), "> again\n; RESUMED");
    CHECK_STR(rig_receive(rig, "error code=no-match\n"), RENEWAL);
}

static void a_renewal_that_nobody_takes_up_ends_the_series(void)
{
    g_autoptr(Rig) rig = after_three_moves(rig_new_renewing());
    redial_as_a_stranger(rig);
    rig_ask(rig, REQUEST_AGAIN);
    for (int waited_ms = LIMIT_SILENCE_MS; waited_ms < RIG_RECONNECT_MS;
         waited_ms += LIMIT_SILENCE_MS) {
        CHECK_STR(rig_wait(rig, LIMIT_SILENCE_MS), "> ping\n");
        rig_receive(rig, "pong\n");
    }
    CHECK_STR(rig_wait(rig, LIMIT_SILENCE_MS), "> cancel\n; > ping\n; LEFT");
}

static Rig *following(void)
{
    Rig *rig = rig_new(NULL, NULL);
    rig_receive(rig, WELCOME);
    rig_ask(rig, REQUEST_WATCH);
    rig_receive(rig, WATCHED MOVED(0, 5) MOVED(1, 1));
    CHECK_STR(redial(rig), "> watch 7\n; > ping\n");
    return rig;
}

static void a_follower_sees_the_rest_of_its_match_and_then_follows_again(void)
{
    g_autoptr(Rig) rig = following();
    CHECK_STR(rig_receive(rig, WATCHED MOVED(0, 5) "pong\n"), "REWOUND; RESUMED");
    CHECK_STR(rig_receive(rig, MOVED(1, 2) WON "\n"), "MOVED; > watch\n; OVER none");
}

static void a_follower_whose_match_has_gone_is_told_and_goes_on(void)
{
    g_autoptr(Rig) rig = following();
    CHECK_STR(rig_receive(rig, "error code=no-match\npong\n"), "> watch\n; MISSED_END; RESUMED");
}

static void a_ban_is_shown_and_never_retried(void)
{
    for (int is_reconnecting = 0; is_reconnecting <= 1; is_reconnecting++) {
        g_autoptr(Rig) rig = after_three_moves(rig_new(NULL, NULL));
        if (is_reconnecting) {
            rig_disconnect(rig);
            rig_wait(rig, LIMIT_FIRST_REST_MS);
        }
        CHECK_CONTAINS(rig_receive(rig, "error code=banned text=ann is banned\n"), "CLOSED");
        CHECK_CONTAINS(rig->text, "ann is banned");
    }
}

static void both_clocks_are_read(void)
{
    g_autoptr(Rig) rig = after_three_moves(rig_new(NULL, NULL));
    rig_receive(rig, "moved match=7 ply=3 move=2 times=61000,4500\n");
    CHECK_INT(play(rig)->match.clock.left_ms[SEAT_FIRST], 61000);
    CHECK_INT(play(rig)->match.clock.left_ms[SEAT_SECOND], 4500);
}

SUITE(TEST(only_a_bye_that_announces_a_restart_is_waited_out), TEST(the_board_follows_the_replay),
      TEST(an_unsaved_result_that_was_lost_is_taken_back),
      TEST(an_unsaved_result_that_was_saved_after_all_stands),
      TEST(a_lost_series_is_renewed_with_its_terms_and_totals),
      TEST(a_rematch_that_the_host_cannot_place_is_renewed),
      TEST(a_renewal_that_nobody_takes_up_ends_the_series),
      TEST(a_follower_sees_the_rest_of_its_match_and_then_follows_again),
      TEST(a_follower_whose_match_has_gone_is_told_and_goes_on),
      TEST(a_ban_is_shown_and_never_retried), TEST(both_clocks_are_read))
