#include "tests/support/check.h"

#include "base/address.h"
#include "base/duration.h"
#include "base/name.h"
#include "base/text.h"
#include "model/time_control.h"

static void durations_take_a_unit(void)
{
    static const struct {
        const char *text;
        gint64 ms;
    } cases[] = {{"250ms", 250}, {"30s", 30000},  {"5M", 300000},   {"1.5s", 1500},
                 {"0", 0},       {"010s", 10000}, {"24h", 86400000}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        gint64 ms = -1;
        CHECK(duration_parse(cases[i].text, &ms, NULL));
        CHECK_INT(ms, cases[i].ms);
    }
}

static void bad_durations_are_explained(void)
{
    const char *const cases[] = {"", "5", "s", "-1s", "1e3s", "0x10s", "5 s", "1.s", "5sec"};
    g_autoptr(GError) error = NULL;
    gint64 ms = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        duration_parse(cases[i], &ms, &error);
        CHECK_ERROR(error, "not a duration");
    }
    duration_parse("99999999999999999999999h", &ms, &error);
    CHECK_ERROR(error, "the limit is 24h");
}

static void a_clock_reads_back_in_its_largest_units(void)
{
    TimeControl clock;
    REQUIRE(time_control_parse("60s+1500ms", &clock, NULL));
    g_autofree char *text = time_control_format(&clock);
    CHECK_STR(text, "1m+1500ms");
    CHECK(!time_control_parse("0s+1s", &clock, NULL));
    CHECK(!time_control_parse("1m", &clock, NULL));
}

static void addresses_take_four_forms(void)
{
    const char *const cases[][2] = {{"lab.example", "lab.example:7333"},
                                    {"10.0.0.1:80", "10.0.0.1:80"},
                                    {"[::1]:0", "[::1]:0"},
                                    {"::1", "[::1]:7333"},
                                    {":65535", ":65535"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Address address;
        REQUIRE(address_parse(cases[i][0], 7333, &address, NULL));
        g_autofree char *text = address_format(&address);
        CHECK_STR(text, cases[i][1]);
    }
}

static void bad_addresses_are_explained(void)
{
    const char *const cases[][2] = {{"", "not an address"},     {"a b", "not an address"},
                                    {"[::1", "not an address"}, {"http://a:1", "not an address"},
                                    {"a:65536", "0 to 65535"},  {"a:", "0 to 65535"},
                                    {"7333", "127.0.0.1:7333"}};
    g_autoptr(GError) error = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Address address;
        address_parse(cases[i][0], 7333, &address, &error);
        CHECK_ERROR(error, cases[i][1]);
    }
}

static void names_are_letters_and_digits(void)
{
    CHECK(name_check("Ann2", NULL));
    CHECK(name_check("abcdefghijklmnopqrstuvwxyz123456", NULL));
    const char *const refused[] = {
        "",        "a b",   "a_b",    "\xc3\xa9",
        "PLAYER1", "house", "Anyone", "abcdefghijklmnopqrstuvwxyz1234567"};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        CHECK(!name_check(refused[i], NULL));
}

static void escaping_shows_every_byte(void)
{
    g_autofree char *escaped = text_escape("a\0\r\n\033[\\\"\xff", 9);
    CHECK_STR(escaped, "a\\x00\\r\\n\\x1b[\\\\\\\"\\xff");
}

static void a_quote_keeps_what_a_reader_can_see(void)
{
    g_autofree char *quoted = text_quote("José 王\u00a0\u202e\u202c\xc2\x9b\xc3", -1);
    CHECK_STR(quoted, "\"José 王\\xc2\\xa0\\xe2\\x80\\xae\\xe2\\x80\\xac\\xc2\\x9b\\xc3\"");
    g_autofree char *padding = g_strnfill(79, 'a');
    g_autofree char *text = g_strconcat(padding, "éé", NULL);
    g_autofree char *cut = text_quote(text, -1);
    CHECK(g_str_has_suffix(cut, "aé\"..."));
}

static void only_a_similar_word_is_suggested(void)
{
    const char *const words[] = {"host", "listen", "turn-time", "restore", "status", "unban", NULL};
    static const char *const slips[][2] = {{"TURN_TIME", "turn-time"},
                                           {"lisen", "listen"},
                                           {"hots", "host"},
                                           {"stat", "status"},
                                           {"--listen", "listen"}};
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++)
        CHECK_STR(text_similar(slips[i][0], words), slips[i][1]);
    static const char *const strangers[] = {"join", "restart", "stop", "list all", "s", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(strangers); i++)
        CHECK(!text_similar(strangers[i], words));
}

SUITE(TEST(durations_take_a_unit), TEST(bad_durations_are_explained),
      TEST(a_clock_reads_back_in_its_largest_units), TEST(addresses_take_four_forms),
      TEST(bad_addresses_are_explained), TEST(names_are_letters_and_digits),
      TEST(escaping_shows_every_byte), TEST(a_quote_keeps_what_a_reader_can_see),
      TEST(only_a_similar_word_is_suggested))
