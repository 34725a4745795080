#include "web/live/update_queue.h"
#include "games/registry.h"
#include "tests/support/check.h"

static GSource *new_wakeup(void)
{
    static const GSourceFuncs funcs = {0};
    return g_source_new((GSourceFuncs *)&funcs, sizeof(GSource));
}

static gboolean was_woken(GSource *wakeup)
{
    gboolean is_ready = g_source_get_ready_time(wakeup) == 0;
    g_source_set_ready_time(wakeup, -1);
    return is_ready;
}

static void push(UpdateQueue *queue, guint64 id, MatchChange change)
{
    Match match = {.id = id, .board = board_start(&tictactoe_rules), .detail = (char[]){"why"}};
    update_queue_push(queue, &match, change);
}

static void note_update(void *notes, const MatchUpdate *update)
{
    CHECK_STR(update->match.detail, "why");
    g_string_append_printf(notes, "%d%c ", (int)update->match.id, "smcperu"[update->change]);
}

/* Each update is its match's id and the initial of its change. */
static void check_updates(UpdateQueue *queue, const char *expected)
{
    g_autoptr(GString) notes = g_string_new(NULL);
    update_queue_drain(queue, note_update, notes);
    CHECK_STR(g_strchomp(notes->str), expected);
}

static void the_wakeup_comes_once_for_a_feed_and_rarely_without(void)
{
    g_autoptr(GSource) wakeup = new_wakeup();
    g_autoptr(UpdateQueue) queue = update_queue_new(wakeup, 48);
    for (int i = 1; i <= 4; i++) {
        push(queue, i, MATCH_MOVED);
        CHECK_INT(was_woken(wakeup), i == 3);
    }
    check_updates(queue, "1m 2m 3m 4m");
    update_queue_arm_wakeup(queue, TRUE);
    for (int i = 1; i <= 2; i++) {
        push(queue, i, MATCH_MOVED);
        CHECK_INT(was_woken(wakeup), i == 1);
    }
    update_queue_arm_wakeup(queue, TRUE);
    CHECK(was_woken(wakeup));
}

static void a_full_queue_keeps_each_matchs_latest_state(void)
{
    g_autoptr(GSource) wakeup = new_wakeup();
    g_autoptr(UpdateQueue) queue = update_queue_new(wakeup, 2);
    push(queue, 1, MATCH_STARTED);
    push(queue, 2, MATCH_STARTED);
    for (int i = 0; i < 100; i++)
        push(queue, 2, MATCH_MOVED);
    push(queue, 1, MATCH_RECORDED);
    push(queue, 3, MATCH_UNRECORDED);
    check_updates(queue, "1s 2s 1r 2c 3u");
    check_updates(queue, "");
}

static void only_matches_that_nobody_saw_start_are_lost(void)
{
    g_autoptr(GSource) wakeup = new_wakeup();
    g_autoptr(UpdateQueue) queue = update_queue_new(wakeup, 1);
    for (int id = 1; id <= 5; id++) {
        push(queue, id, MATCH_STARTED);
        if (id > 1)
            push(queue, id, MATCH_RECORDED);
    }
    push(queue, 1, MATCH_RECORDED);
    check_updates(queue, "1s 1r 2r");
    CHECK_INT(update_queue_lost_matches(queue), 3);
}

SUITE(TEST(the_wakeup_comes_once_for_a_feed_and_rarely_without),
      TEST(a_full_queue_keeps_each_matchs_latest_state),
      TEST(only_matches_that_nobody_saw_start_are_lost))
