#include "tools/ctl/local_time.h"

#include "tests/support/check.h"

/* The moment in UTC, or the error. The zone is five hours behind, or four in summer. */
static char *parse(const char *text, BareDate bare_date)
{
    g_autoptr(GTimeZone) zone = g_time_zone_new_identifier("EST5EDT,M3.2.0,M11.1.0");
    g_autoptr(GDateTime) now = g_date_time_new(zone, 2026, 12, 20, 9, 30, 0);
    g_autoptr(GError) error = NULL;
    g_autoptr(GDateTime) time = local_time_parse(text, bare_date, now, &error);
    if (!time)
        return g_strdup(error->message);
    g_autoptr(GDateTime) utc = g_date_time_to_utc(time);
    return g_date_time_format(utc, "%F %T.%f");
}

static void check_all(const char *const *texts, BareDate bare_date, const char *expected)
{
    for (; *texts; texts++) {
        g_autofree char *found = parse(*texts, bare_date);
        if (!CHECK_CONTAINS(found, expected))
            FAIL("for %s", *texts);
    }
}
#define CHECK_ALL(bare_date, expected, ...)                                                        \
    check_all((const char *const[]){__VA_ARGS__, NULL}, bare_date, expected)

static void a_deadline_that_is_a_date_takes_in_the_whole_day(void)
{
    CHECK_ALL(DAY_END, "2026-12-19 04:59:59.999000", "2026-12-18", " 2026/12/18 ", "18.12.2026",
              "12/18/2026", "18/12/2026", "Dec 18", "18 December 2026", "Friday, Dec. 18th, 2026",
              "18-Dec-2026");
    CHECK_ALL(DAY_START, "2026-12-19 05:00:00.000000", "2026-12-19", "yesterday");
}

static void a_time_is_local_unless_it_names_a_zone(void)
{
    CHECK_ALL(DAY_END, "2026-12-20 22:00:00.000000", "2026-12-20 17:00", "2026-12-20T17:00:00",
              "2026-12-20T22:00Z", "2026-12-20 23:00:00+01:00", "2026-12-20 22:00 UTC",
              "2026-12-20 17:00 -0500", "Dec 20 at 5pm", "12/20/2026, 5:00\u202fPM", "17:00",
              "today 5 p.m.");
    CHECK_ALL(DAY_END, "2026-07-01 16:00:00.000000", "2026-07-01 12pm");
    CHECK_ALL(DAY_END, "2026-07-02 04:00:00.000000", "2026-07-02 12am", "2026-07-01 24:00");
    CHECK_ALL(DAY_END, "2026-12-20 22:00:01.123000", "2026-12-20T22:00:01.123Z");
}

static void a_doubtful_time_is_refused(void)
{
    CHECK_ALL(DAY_END, "could be 2026-01-02 or 2026-02-01", "01/02/2026");
    CHECK_ALL(DAY_END, "is not a day of the calendar", "2026-02-30", "13/13/2026", "Smarch 3");
    CHECK_ALL(DAY_END, "is not a time of day", "2026-12-20 25:00", "13pm", "10:61");
    CHECK_ALL(DAY_END, "write it as 2026-12-25", "soon", "12/18/26", "friday", "friday 5pm", " ",
              "\xff", "2026-12-20 17:00 PST", "2026-12-20 17");
}

SUITE(TEST(a_deadline_that_is_a_date_takes_in_the_whole_day),
      TEST(a_time_is_local_unless_it_names_a_zone), TEST(a_doubtful_time_is_refused))
