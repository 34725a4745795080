/* Text from outside, on its way in as a query. */
#include "games/registry.h"
#include "tests/support/check.h"
#include "web/match_json.h"
#include "web/routes/query.h"

#define EVERY_PARAMETER (PARAMETER_OTHERS - 1)

static Query parsed(const char *text)
{
    Query query;
    g_autoptr(GError) error = NULL;
    query_parse(text, EVERY_PARAMETER, &query, &error);
    CHECK_NO_ERROR(error);
    return query;
}

static void values_are_decoded_and_ignore_case(void)
{
    Query query = parsed("&player=house%3Aeasy&&game=Eight&state=LIVE&limit=010&");
    CHECK_STR(query.player, "house:easy");
    CHECK(query.game == games_find("eight"));
    CHECK_INT(query.state, STATE_LIVE);
    CHECK_INT(query.limit, 10);
    CHECK_INT(parsed("").limit, 50);
    CHECK_INT(parsed("limit=201").limit, 200);
}

static void times_take_offsets_and_dates(void)
{
    const gint64 midnight_ms = 1798156800000;
    CHECK_INT(parsed("since=2026-12-25").since_ms, midnight_ms);
    CHECK_INT(parsed("since=2026-12-25t02:00:00+02:00").since_ms, midnight_ms);
    CHECK_INT(parsed("since=2026-12-25T02:00:00%2B02:00").since_ms, midnight_ms);
    CHECK_INT(parsed("since=2026-12-25%2000:00:00Z").since_ms, midnight_ms);
    CHECK_INT(parsed("until=1960-01-01").until_ms, 1);
}

static void every_time_that_is_written_reads_back(void)
{
    for (gint64 ms = 1798156859000; ms < 1798156860000; ms++) {
        g_autofree char *text = g_strconcat("until=", time_text(ms).text, NULL);
        REQUIRE(parsed(text).until_ms == ms);
    }
}

static void a_refusal_names_the_parameter_and_the_cause(void)
{
    static const char *const cases[][2] = {
        {"limit=1&limit=2", "limit: given twice"},
        {"limit", "limit: "},
        {"player=a%00b", "player: holds a NUL"},
        {"player=%", "broken % escape"},
        {"player=123456789012345678901234567890123", "1 to 32"},
        {"game=%1b", "\\x1b"},
        {"since=2026-02-30", "since: expected a time"},
        {"since=%ff%fe", "since: expected a time"},
        {"before=9223372036854775808", "before: "},
        {"plyer=ann", "unknown parameter \"plyer\": this route takes format, limit"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Query query;
        g_autoptr(GError) error = NULL;
        CHECK(!query_parse(cases[i][0], EVERY_PARAMETER, &query, &error));
        CHECK_ERROR(error, cases[i][1]);
    }
}

static void the_next_page_keeps_the_filters(void)
{
    g_autofree char *text = query_text_with("before=9&game=eight", "before", "4");
    CHECK_STR(text, "game=eight&before=4");
}

SUITE(TEST(values_are_decoded_and_ignore_case), TEST(times_take_offsets_and_dates),
      TEST(every_time_that_is_written_reads_back),
      TEST(a_refusal_names_the_parameter_and_the_cause), TEST(the_next_page_keeps_the_filters))
