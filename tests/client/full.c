/* The full level, against hosts that vanish, fall silent or lie. */
#include "tests/client/rig.h"
#include "tests/support/check.h"

#include <string.h>

#define WELCOME "welcome version=1 name=Ann resume=key games=tictactoe\n"
#define START "start match=7 game=tictactoe seat=first first=Ann second=bob\n"
#define TURN "turn match=7 ply=0 time=900\n"
#define MOVED "moved match=7 ply=0 seat=first move=5\n"
#define WON "over match=7 result=win winner=first reason=resigned\n"
#define TIMED_OUT "over match=7 result=loss winner=second reason=timeout\n"
#define REMATCH "start match=8 game=tictactoe seat=first first=Ann second=bob\n"
#define RESUMING "> hello ann resume=key comments=off\n"

static Rig *at_first_turn(void)
{
    Rig *rig = rig_new(NULL, NULL);
    rig_receive(rig, WELCOME);
    rig_ask(rig, REQUEST_PLAY);
    rig_receive(rig, START TURN);
    return rig;
}

static void redial(Rig *rig)
{
    CHECK_STR(rig_disconnect(rig), "RECONNECTING");
    CHECK_STR(rig_wait(rig, LIMIT_FIRST_REST_MS), RESUMING);
    CHECK_STR(rig_receive(rig, WELCOME), "> ping\n");
}

static void split_lines_and_unknown_words_read_the_same(void)
{
    g_autoptr(Rig) rig = rig_new(NULL, NULL);
    CHECK_STR(rig_receive_byte_by_byte(rig, WELCOME "confetti colour=red\n\n" START
                                                    "turn match=7 ply=0 mood=good\r\n"),
              "> hello ann comments=off\n; WELCOMED; START; TURN");
    CHECK_STR(protocol_play_state(rig->protocol)->name, "Ann");
    CHECK_STR(rig_move(rig, "5"), "> move 5 match=7 ply=0\n");
    CHECK_STR(rig_move(rig, "6"), "it is not your turn");
}

static void an_impossible_line_closes_the_connection_and_counts_for_nothing(void)
{
    static const char *const lies[][2] = {
        {"moved match=7 ply=0 move=0\n", "move=0"},
        {"moved match=7 ply=3 move=5\n", "move never arrived"},
        {MOVED "moved match=7 ply=1 move=5\n", "ply=1 move=5"},
        {MOVED "moved match=7 ply=0 move=6\n", "another move"},
        {MOVED "turn match=7 ply=1\n", "not this player's turn"},
        {"turn match=7 ply=99999999999999999999\n", "not this player's turn"},
        {"over match=7 result=win winner=first reason=rules\n", "board says otherwise"},
        {"over match=7 result=win\n", "no winner"},
        {REMATCH, "has not ended"},
        {"start match=9 game=go seat=first first=a second=b\n", "does not know that game"},
        {"away name=\033[2J\n", "\\x1b[2J"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lies); i++) {
        g_autoptr(Rig) rig = at_first_turn();
        CHECK_CONTAINS(rig_receive(rig, lies[i][0]), "CLOSED garbled");
        CHECK_CONTAINS(rig->text, lies[i][1]);
        CHECK_INT(protocol_play_state(rig->protocol)->series.tally.played, 0);
        CHECK_STR(rig_wait(rig, HOUR_MS), "");
    }
}

static void an_endless_line_is_cut_off(void)
{
    g_autoptr(Rig) rig = at_first_turn();
    g_autofree char *flood = g_strnfill(LIMIT_HOST_LINE_BYTES, 'x');
    CHECK_STR(rig_receive(rig, flood), "");
    CHECK_STR(rig_receive(rig, "x"), "CLOSED garbled");
}

static void a_hosts_text_cannot_control_a_terminal(void)
{
    g_autoptr(Rig) rig = at_first_turn();
    CHECK_STR(rig_receive(rig, "error code=novel text=a\033[2Jb\x9b\n"), "REFUSED");
    CHECK_STR(rig->text, "a?[2Jb?");
}

static void a_wrong_port_is_named_for_what_it_is(void)
{
    static const char *const greetings[][3] = {
        {"player1", "CLOSED lab-host", "--dialect"},
        {"HTTP/1.1 400 Bad Request\r\n", "CLOSED garbled", "speaks HTTP"},
        {"error code=bad-token text=registered\n", "CLOSED refused", "--token-file"},
        {"error code=server-full text=too many\n", "CLOSED refused", "too many"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(greetings); i++) {
        g_autoptr(Rig) rig = rig_new(NULL, NULL);
        CHECK_CONTAINS(rig_receive(rig, greetings[i][0]), greetings[i][1]);
        CHECK_CONTAINS(rig->text, greetings[i][2]);
    }
}

static void a_host_that_never_welcomes_is_given_up(void)
{
    g_autoptr(Rig) rig = rig_new(NULL, NULL);
    rig_wait(rig, LIMIT_WELCOME_MS - 1);
    CHECK_STR(rig_wait(rig, 1), "CLOSED lab-host");
}

static void secrets_stay_out_of_traces_and_errors(void)
{
    g_autoptr(Rig) rig = rig_new(NULL, "s3cret");
    CHECK_CONTAINS(rig_receive(rig, WELCOME), "token=s3cret");
    rig_receive(rig, "error code=bad-argument text=what is s3cret\n");
    CHECK_STR(rig->text, "what is ***");
    rig_receive(rig, "away name=s3cret!\n");
    CHECK_CONTAINS(rig->text, "name=***!");
    CHECK(!strstr(rig->trace->str, "s3cret") && !strstr(rig->trace->str, "key"));
    CHECK_CONTAINS(rig->trace->str, "> hello ann token=*** comments=off\\n\n");
}

static void a_resume_tells_only_what_is_new(void)
{
    g_autoptr(Rig) rig = at_first_turn();
    rig_move(rig, "5");
    rig_receive(rig, MOVED);
    redial(rig);
    CHECK_STR(
        rig_receive(rig, START MOVED "moved match=7 ply=1 move=1\nturn match=7 ply=2\npong\n"),
        "MOVED; TURN; RESUMED");
}

static void a_lost_move_is_asked_for_again(void)
{
    g_autoptr(Rig) rig = at_first_turn();
    rig_move(rig, "5");
    redial(rig);
    CHECK_STR(rig_receive(rig, START TURN "pong\n"), "TURN; RESUMED");
}

static void a_result_counts_once_however_often_it_is_replayed(void)
{
    g_autoptr(Rig) rig = at_first_turn();
    redial(rig);
    CHECK_STR(rig_receive(rig, START WON "pong\n"), "OVER win; RESUMED");
    redial(rig);
    CHECK_STR(rig_receive(rig, START WON "pong\n"), "RESUMED");
    CHECK_INT(protocol_play_state(rig->protocol)->series.tally.played, 1);
}

static void a_lost_request_is_made_again(void)
{
    g_autoptr(Rig) rig = at_first_turn();
    rig_ask(rig, REQUEST_RESIGN);
    redial(rig);
    CHECK_STR(rig_receive(rig, START "pong\n"), "> resign match=7\n; RESUMED");
}

static void a_host_that_has_forgotten_us_ends_the_series(void)
{
    g_autoptr(Rig) rig = at_first_turn();
    rig_disconnect(rig);
    rig_wait(rig, LIMIT_FIRST_REST_MS);
    CHECK_STR(rig_receive(rig, "error code=bad-token\n"), "> hello ann comments=off\n");
    CHECK_STR(rig_receive(rig, WELCOME "pong\n"), "> ping\n; OVER none; LEFT; RESUMED");
    rig_ask(rig, REQUEST_PLAY);
    CHECK_STR(rig_receive(rig, START TURN), "START; TURN");
}

static void silence_leads_to_a_ping_and_then_a_reconnect(void)
{
    g_autoptr(Rig) rig = at_first_turn();
    CHECK_STR(rig_wait(rig, LIMIT_SILENCE_MS), "> ping\n");
    rig_receive(rig, "pong\n");
    CHECK_STR(rig_wait(rig, 2 * LIMIT_SILENCE_MS), "> ping\n; RECONNECTING");
    CHECK_STR(rig_move(rig, "5"), "there is no connection just now");
}

static void reconnecting_backs_off_and_ends(void)
{
    g_autoptr(Rig) rig = at_first_turn();
    rig->is_down = TRUE;
    rig_disconnect(rig);
    CHECK_STR(rig_wait(rig, RIG_RECONNECT_MS - 1), "");
    CHECK_STR(rig_wait(rig, LIMIT_LONGEST_REST_MS), "CLOSED lost");
    CHECK_CONTAINS(rig->text, "connection refused");
    CHECK_NEAR(rig->n_connects, 20, 2);
}

static void there_is_no_coming_back_after_replaced(void)
{
    g_autoptr(Rig) rig = at_first_turn();
    CHECK_STR(rig_receive(rig, "error code=replaced text=kicked\n"), "CLOSED replaced");
    rig_disconnect(rig);
    rig_wait(rig, HOUR_MS);
    CHECK_INT(rig->n_connects, 1);
}

static void errors_for_requests_sent_as_a_match_ends_are_hidden(void)
{
    for (int resigns = 0; resigns <= 1; resigns++) {
        g_autoptr(Rig) rig = at_first_turn();
        if (resigns)
            rig_ask(rig, REQUEST_RESIGN);
        else
            rig_move(rig, "5");
        CHECK_STR(rig_receive(rig, TIMED_OUT), "OVER loss");
        rig_ask(rig, REQUEST_AGAIN);
        CHECK_STR(rig_receive(rig, "error code=no-match\n" REMATCH), "START");
        CHECK_INT(protocol_play_state(rig->protocol)->series.tally.losses, 1);
    }
}

static void the_error_for_a_rematch_sent_as_the_opponent_leaves_is_hidden(void)
{
    g_autoptr(Rig) rig = at_first_turn();
    rig_receive(rig, WON);
    rig_ask(rig, REQUEST_AGAIN);
    CHECK_STR(rig_receive(rig, "left name=bob\n"), "LEFT");
    rig_ask(rig, REQUEST_PLAY);
    CHECK_STR(rig_receive(rig, "error code=no-match\nwaiting game=eight\n"), "WAITING");
    CHECK_INT(protocol_state(rig->protocol), CLIENT_IS_WAITING);
}

static void quitting_ends_even_if_the_host_does_not_answer(void)
{
    g_autoptr(Rig) rig = at_first_turn();
    CHECK_STR(rig_ask(rig, REQUEST_QUIT), "> quit\n");
    CHECK_STR(rig_wait(rig, LIMIT_QUIT_MS), "CLOSED quit");

    g_autoptr(Rig) away = at_first_turn();
    rig_disconnect(away);
    CHECK_STR(rig_ask(away, REQUEST_QUIT), "CLOSED quit");
}

static void a_watcher_counts_nothing(void)
{
    g_autoptr(Rig) rig = rig_new(NULL, NULL);
    rig_receive(rig, WELCOME);
    rig_ask(rig, REQUEST_WATCH);
    CHECK_STR(
        rig_receive(rig, "start match=7 game=tictactoe seat=none first=a second=b\n" MOVED WON),
        "START; MOVED; OVER none");
    CHECK_INT(protocol_play_state(rig->protocol)->series.tally.played, 0);
    redial(rig);
    CHECK_STR(rig_receive(rig, "pong\n"), "> watch\n; RESUMED");
}

SUITE(TEST(split_lines_and_unknown_words_read_the_same),
      TEST(an_impossible_line_closes_the_connection_and_counts_for_nothing),
      TEST(an_endless_line_is_cut_off), TEST(a_hosts_text_cannot_control_a_terminal),
      TEST(a_wrong_port_is_named_for_what_it_is), TEST(a_host_that_never_welcomes_is_given_up),
      TEST(secrets_stay_out_of_traces_and_errors), TEST(a_resume_tells_only_what_is_new),
      TEST(a_lost_move_is_asked_for_again), TEST(a_result_counts_once_however_often_it_is_replayed),
      TEST(a_lost_request_is_made_again), TEST(a_host_that_has_forgotten_us_ends_the_series),
      TEST(silence_leads_to_a_ping_and_then_a_reconnect), TEST(reconnecting_backs_off_and_ends),
      TEST(there_is_no_coming_back_after_replaced),
      TEST(errors_for_requests_sent_as_a_match_ends_are_hidden),
      TEST(the_error_for_a_rematch_sent_as_the_opponent_leaves_is_hidden),
      TEST(quitting_ends_even_if_the_host_does_not_answer), TEST(a_watcher_counts_nothing))
