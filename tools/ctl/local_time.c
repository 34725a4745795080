#include "tools/ctl/local_time.h"

#include "base/error.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* A weekday adds nothing to a date, and before a time alone it is not understood. */
#define WEEKDAY "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]++(?!(?:at )?\\d+(?::| ?[ap]\\.?m)))?"
#define CLOCK                                                                                      \
    "(?<hour>\\d\\d?)(?=:| ?[ap]\\.?m)(?::(?<minute>\\d\\d)(?::(?<second>\\d\\d(?:\\.\\d+)?))?)?"  \
    " ?(?:(?<half>[ap])\\.?m\\.?)? ?(?<zone>z|utc|gmt|[+-]\\d\\d(?::?\\d\\d)?)?"
#define DATE_AND_CLOCK "^" WEEKDAY "(?<date>.*?)(?:(?:^|[ ,]+(?:at )?|(?<=\\d)t)" CLOCK ")?$"

#define ORDINAL_DAY "(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?"
#define MONTH_NAME "(?<month>[a-z]{3,})\\.?"
#define ANY_YEAR "(?:[ ,-]+(?<year>\\d{4}))?"

static const char *const date_patterns[] = {
    "^(?<year>\\d{4})[-/.](?<month>\\d\\d?)[-/.](?<day>\\d\\d?)$",
    "^(?<day>\\d\\d?)\\. ?(?<month>\\d\\d?)\\. ?(?<year>\\d{4})$",
    "^(?<month>\\d\\d?)(?<either_order>[-/])(?<day>\\d\\d?)[-/](?<year>\\d{4})$",
    "^" ORDINAL_DAY "[ -]+" MONTH_NAME ANY_YEAR "$",
    "^" MONTH_NAME " +" ORDINAL_DAY ANY_YEAR "$",
};

/* NULL unless the pattern matches. The text must outlive the result. */
static GMatchInfo *match(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    return g_regex_match(regex, text, 0, &found) ? g_steal_pointer(&found) : NULL;
}

/* "" for a group that took no part. */
static char *group(const GMatchInfo *found, const char *name)
{
    return g_match_info_fetch_named(found, name) ?: g_strdup("");
}

static double number(const GMatchInfo *found, const char *name, double otherwise)
{
    g_autofree char *text = group(found, name);
    return *text ? g_ascii_strtod(text, NULL) : otherwise;
}

/* 0 for none. */
static int read_month(const GMatchInfo *found)
{
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    g_autofree char *text = group(found, "month");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_str_has_prefix(names[i], text))
            return (int)i + 1;
    }
    return (int)number(found, "month", 0);
}

static gboolean not_understood(GError **error)
{
    return fail(error, "cannot be read as a date or a time; write it as 2026-12-25, "
                       "\"2026-12-25 17:00\" or \"Dec 25 5pm\"");
}

static gboolean read_numbers(const GMatchInfo *found, GDateTime *now, GDate *date, GError **error)
{
    int year = (int)number(found, "year", g_date_time_get_year(now));
    int month = read_month(found);
    int day = (int)number(found, "day", 0);
    g_autofree char *either_order = group(found, "either_order");
    if (*either_order && day != month && MAX(day, month) <= 12)
        return fail(error, "could be %d-%02d-%02d or %d-%02d-%02d; write the one that you mean",
                    year, month, day, year, day, month);
    if (*either_order && month > 12) {
        month = day;
        day = read_month(found);
    }
    if (!g_date_valid_dmy(day, month, year))
        return fail(error, "is not a day of the calendar");
    g_date_set_dmy(date, day, month, year);
    return TRUE;
}

static gboolean read_date(const char *text, GDateTime *now, GDate *date, GError **error)
{
    g_date_set_dmy(date, g_date_time_get_day_of_month(now), g_date_time_get_month(now),
                   g_date_time_get_year(now));
    if (g_str_equal(text, "yesterday"))
        g_date_subtract_days(date, 1);
    else if (g_str_equal(text, "tomorrow"))
        g_date_add_days(date, 1);
    else if (*text && !g_str_equal(text, "today")) {
        for (size_t i = 0; i < G_N_ELEMENTS(date_patterns); i++) {
            g_autoptr(GMatchInfo) found = match(date_patterns[i], text);
            if (found)
                return read_numbers(found, now, date, error);
        }
        return not_understood(error);
    }
    return TRUE;
}

/* NULL for an offset that no place has. */
static GTimeZone *read_zone(const GMatchInfo *found, GDateTime *now)
{
    g_autofree char *zone = group(found, "zone");
    if (!*zone)
        return g_time_zone_ref(g_date_time_get_timezone(now));
    return g_ascii_isalpha(*zone) ? g_time_zone_new_utc() : g_time_zone_new_identifier(zone);
}

/* NULL if there is no such time. */
static GDateTime *read_clock(const GMatchInfo *found, GDate date, BareDate bare_date,
                             GDateTime *now)
{
    g_autofree char *half = group(found, "half");
    int hour = (int)number(found, "hour", -1);
    int minute = (int)number(found, "minute", 0);
    /* Seconds are counted apart, as a double may fall just short of its millisecond. */
    gint64 ms = (gint64)(number(found, "second", 0) * 1000 + 0.001);
    if (hour < 0) {
        hour = bare_date == DAY_END ? 24 : 0;
        ms = bare_date == DAY_END ? -1 : 0;
    }
    if (ms >= 60 * 1000 || (*half && (hour < 1 || hour > 12)))
        return NULL;
    if (*half)
        hour = hour % 12 + (*half == 'p' ? 12 : 0);
    if (hour == 24 && minute == 0 && ms <= 0) {
        g_date_add_days(&date, 1);
        hour = 0;
    }
    g_autoptr(GTimeZone) zone = read_zone(found, now);
    g_autoptr(GDateTime) time =
        zone ? g_date_time_new(zone, g_date_get_year(&date), g_date_get_month(&date),
                               g_date_get_day(&date), hour, minute, 0)
             : NULL;
    return time ? g_date_time_add(time, ms * G_TIME_SPAN_MILLISECOND) : NULL;
}

static GDateTime *parse(const char *text, BareDate bare_date, GDateTime *now, GError **error)
{
    if (g_str_equal(text, "now"))
        return g_date_time_ref(now);
    g_autoptr(GMatchInfo) found = *text ? match(DATE_AND_CLOCK, text) : NULL;
    if (!found) {
        not_understood(error);
        return NULL;
    }
    g_autofree char *date_text = group(found, "date");
    GDate date = {0};
    if (!read_date(date_text, now, &date, error))
        return NULL;
    g_autoptr(GDateTime) time = read_clock(found, date, bare_date, now);
    GDateTime *local = time ? g_date_time_to_timezone(time, g_date_time_get_timezone(now)) : NULL;
    if (!local)
        fail(error, "is not a time of day");
    return local;
}

GDateTime *local_time_parse(const char *text, BareDate bare_date, GDateTime *now, GError **error)
{
    /* This makes a plain space of the narrow one that browsers put before "PM". */
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *plain = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
    g_autofree char *lower = g_ascii_strdown(g_strstrip(plain), -1);
    GDateTime *time = parse(lower, bare_date, now, error);
    g_autofree char *quoted = text_quote(text, -1);
    if (!time)
        g_prefix_error(error, "%s ", quoted);
    return time;
}
