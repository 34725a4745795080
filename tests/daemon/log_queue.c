#include "daemon/log_queue.h"

#include "base/limits.h"
#include "base/timers.h"
#include "tests/support/check.h"

static void add(LogQueue *queue, int count, LogKind kind, const char *event, gint64 now_ms)
{
    for (int i = 0; i < count; i++)
        log_queue_add(queue, &(LogLine){.kind = kind, .event = event, .message = event}, now_ms);
}

static guint count_taken(LogQueue *queue)
{
    g_autoptr(GPtrArray) entries = log_queue_take(queue);
    return entries->len;
}

static void check_last(LogQueue *queue, guint count, const char *message)
{
    g_autoptr(GPtrArray) entries = log_queue_take(queue);
    if (CHECK_INT(entries->len, count))
        CHECK_STR(((LogEntry *)entries->pdata[count - 1])->message, message);
}

static void a_flood_is_cut_to_a_burst_and_then_a_trickle(void)
{
    g_autoptr(LogQueue) queue = log_queue_new();
    add(queue, 1000, LOG_KIND_INFO, "flood", 0);
    CHECK_INT(count_taken(queue), LIMIT_LOG_BURST_LINES);
    add(queue, 1000, LOG_KIND_INFO, "flood", SECOND_MS);
    CHECK_INT(count_taken(queue), LIMIT_LOG_LINES_PER_SECOND);
    add(queue, 1000, LOG_KIND_INFO, "flood", HOUR_MS);
    CHECK_INT(count_taken(queue), LIMIT_LOG_BURST_LINES);
}

static void a_flood_hides_no_other_event(void)
{
    g_autoptr(LogQueue) queue = log_queue_new();
    add(queue, 1000, LOG_KIND_INFO, "flood", 0);
    add(queue, 1, LOG_KIND_INFO, "rare", 0);
    check_last(queue, LIMIT_LOG_BURST_LINES + 1, "rare");
}

static void add_about(LogQueue *queue, const char *name, const char *address)
{
    log_queue_add(queue, &(LogLine){LOG_KIND_INFO, "failure", name, {name, address}}, 0);
}

static void one_name_hides_no_other_at_its_address(void)
{
    g_autoptr(LogQueue) queue = log_queue_new();
    for (int i = 0; i < 5000; i++)
        add_about(queue, i % 2 ? "loop" : "LOOP", "192.0.2.1");
    add_about(queue, "ann", "192.0.2.1");
    check_last(queue, LIMIT_LOG_NAME_BURST_LINES + 1, "ann");
    log_queue_summarize(queue, 0);
    check_last(queue, 1, "too many failure lines: 4950 left out, the last about loop");
}

static void one_address_hides_no_other_whatever_its_names(void)
{
    g_autoptr(LogQueue) queue = log_queue_new();
    for (int i = 0; i < 2 * LIMIT_BUDGET_KEYS; i++) {
        g_autofree char *name = g_strdup_printf("loop%d", i);
        add_about(queue, name, "192.0.2.1");
    }
    add_about(queue, "ann", "192.0.2.2");
    check_last(queue, LIMIT_LOG_ADDRESS_BURST_LINES + 1, "ann");
}

static void lines_left_out_are_counted_once(void)
{
    g_autoptr(LogQueue) queue = log_queue_new();
    add(queue, LIMIT_LOG_BURST_LINES, LOG_KIND_INFO, "flood", 0);
    CHECK_INT(log_queue_summary_due_ms(queue), TIME_NEVER);
    add(queue, 7, LOG_KIND_INFO, "flood", 0);
    gint64 due_ms = log_queue_summary_due_ms(queue);
    REQUIRE(due_ms != TIME_NEVER);
    log_queue_summarize(queue, due_ms);
    check_last(queue, LIMIT_LOG_BURST_LINES + 1, "too many flood lines: 7 left out");
    CHECK_INT(log_queue_summary_due_ms(queue), TIME_NEVER);
    log_queue_summarize(queue, due_ms);
    CHECK_INT(count_taken(queue), 0);
}

static void traces_are_limited_only_by_a_stalled_reader(void)
{
    g_autoptr(LogQueue) queue = log_queue_new();
    add(queue, LIMIT_LOG_QUEUE_LINES, LOG_KIND_TRACE, "trace", 0);
    CHECK_INT(count_taken(queue), LIMIT_LOG_QUEUE_LINES);
    add(queue, 2 * LIMIT_LOG_QUEUE_LINES, LOG_KIND_TRACE, "trace", 0);
    add(queue, 1, LOG_KIND_ERROR, "rare", 0);
    check_last(queue, LIMIT_LOG_QUEUE_LINES + 1, "rare");
}

static void a_message_cannot_forge_a_line_or_drive_a_terminal(void)
{
    g_autoptr(LogQueue) queue = log_queue_new();
    add(queue, 1, LOG_KIND_INFO, "caf\u00e9\n\x1b[2J\xc2\x9b\xff", 0);
    check_last(queue, 1, "caf\u00e9\\n\\x1b[2J\\xc2\\x9b\ufffd");
}

SUITE(TEST(a_flood_is_cut_to_a_burst_and_then_a_trickle), TEST(a_flood_hides_no_other_event),
      TEST(one_name_hides_no_other_at_its_address),
      TEST(one_address_hides_no_other_whatever_its_names), TEST(lines_left_out_are_counted_once),
      TEST(traces_are_limited_only_by_a_stalled_reader),
      TEST(a_message_cannot_forge_a_line_or_drive_a_terminal))
