#include "tests/support/check.h"

#include "base/rng.h"
#include "base/timers.h"

typedef struct {
    Timer timer;
    GString *log;
    char label;
} Alarm;

static void ring(void *data)
{
    Alarm *alarm = data;
    g_string_append_printf(alarm->log, "%c%d ", alarm->label,
                           (int)timers_now_ms(alarm->timer.timers));
}

static void set_up(Alarm *alarms, int count, Timers *timers, GString *log)
{
    for (int i = 0; i < count; i++) {
        alarms[i] = (Alarm){.log = log, .label = (char)('a' + i)};
        timer_init(&alarms[i].timer, timers, ring, &alarms[i]);
    }
}

static void each_fires_at_its_moment_and_equals_in_the_order_set(void)
{
    g_autoptr(Timers) timers = timers_new();
    g_autoptr(GString) log = g_string_new(NULL);
    Alarm alarms[4];
    set_up(alarms, 4, timers, log);
    timer_start(&alarms[0].timer, 30);
    timer_start(&alarms[2].timer, 10);
    timer_start(&alarms[1].timer, 10);
    timer_start(&alarms[3].timer, 5);
    timer_start(&alarms[3].timer, 20);
    timers_pass(timers, 29);
    CHECK_STR(log->str, "c10 b10 d20 ");
    CHECK_INT(timers_next_due_ms(timers), 30);
    timer_stop(&alarms[0].timer);
    CHECK_INT(timers_next_due_ms(timers), TIME_NEVER);
}

static void moving_the_clock_fires_nothing(void)
{
    g_autoptr(Timers) timers = timers_new();
    g_autoptr(GString) log = g_string_new(NULL);
    Alarm alarm;
    set_up(&alarm, 1, timers, log);
    timer_start(&alarm.timer, 10);
    timers_set_now(timers, 50);
    CHECK(timer_is_running(&alarm.timer));
    timers_fire_due(timers);
    CHECK_STR(log->str, "a50 ");
    CHECK(!timer_is_running(&alarm.timer));
}

static void the_next_due_is_the_earliest_after_any_changes(void)
{
    g_autoptr(Timers) timers = timers_new();
    g_autoptr(GString) log = g_string_new(NULL);
    Alarm alarms[26];
    set_up(alarms, 26, timers, log);
    Rng rng = rng_from_seed(1);
    for (int step = 0; step < 5000; step++) {
        Timer *timer = &alarms[rng_below(&rng, 26)].timer;
        if (rng_below(&rng, 3) == 0)
            timer_stop(timer);
        else
            timer_start(timer, rng_below(&rng, 100));
        timers_pass(timers, rng_below(&rng, 3));

        gint64 earliest = TIME_NEVER;
        for (int i = 0; i < 26; i++) {
            if (timer_is_running(&alarms[i].timer))
                earliest = MIN(earliest, alarms[i].timer.due_ms);
        }
        if (!CHECK_INT(timers_next_due_ms(timers), earliest))
            break;
    }
    timers_pass(timers, 100);
}

SUITE(TEST(each_fires_at_its_moment_and_equals_in_the_order_set),
      TEST(moving_the_clock_fires_nothing), TEST(the_next_due_is_the_earliest_after_any_changes))
