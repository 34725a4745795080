#include "daemon/settings.h"

#include "base/text_file.h"
#include "tests/support/check.h"

#include <string.h>

#define PATH "/etc/noughts/test.conf"

static DaemonSettings *read_settings(const char *text, GError **error)
{
    g_autoptr(DaemonSettings) settings = settings_new();
    return settings_apply_text(settings, PATH, text, error) ? g_steal_pointer(&settings) : NULL;
}

/* What --check-config would print, or the error. */
static char *meaning_of(const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(DaemonSettings) settings = read_settings(text, &error);
    return settings ? settings_describe(settings) : g_strdup(error->message);
}

static void check_line(const char *line, const char *expected)
{
    g_autofree char *text = g_strconcat("[server]\n", line, NULL);
    g_autofree char *meaning = meaning_of(text);
    CHECK_CONTAINS(meaning, expected);
}

static void untidy_files_mean_the_same_as_a_clean_one(void)
{
    static const char *const texts[] = {
        "[SERVER]\nHouse=EASY\nTURN-TIME=90S\nTrace=True\nLab=:7334=DIGITS0",
        "\n; note\n  [ server ]  # note\n\thouse\t=\teasy\t; note\n turn-time = 1.5m # 90s \n\n"
        "trace = on  \nlab = :7334 = digits0\n",
        "[server]\nhouse = \"easy\" # \"best\"\nturn-time = '90s';note\ntrace = \u201cyes\u201d\n"
        "[server]\nlab = \":7334=digits0\"\n",
        "[server]\nhouse\u00a0=\u00a0easy\u00a0# note\nturn-time = 90s\u200b\ntrace = 1\n"
        "lab = :7334=digits0\nhouse = easy\n",
    };
    g_autofree char *clean =
        meaning_of("[server]\nhouse = easy\nturn-time = 90s\ntrace = yes\nlab = :7334=digits0\n");
    CHECK_CONTAINS(clean, "lab = :7334=digits0\n");
    CHECK_CONTAINS(clean, "house = easy\n");
    CHECK_CONTAINS(clean, "turn-time = 90s\n");
    CHECK_CONTAINS(clean, "trace = yes\n");
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *meaning = meaning_of(texts[i]);
        CHECK_STR(meaning, clean);
    }
}

static void mistakes_are_refused_with_their_line_and_cause(void)
{
    static const char *const cases[][2] = {
        {"turn_time = 5s", ":2: unknown key \"turn_time\"; the nearest is turn-time"},
        {"--grace = 5s", ":2: unknown key \"--grace\"; the nearest is grace"},
        {"house: easy", ":2: \"house: easy\" has no \"=\"; write house = VALUE"},
        {"trace # = yes", ":2: \"trace # = yes\" has no \"=\"; write trace = VALUE"},
        {"\nhouse =", ":3: house has no value"},
        {"house = # easy", ":2: house has no value"},
        {"house = \"easy", ":2: house: the closing quote is missing"},
        {"house = \"easy\" best", ":2: house: \"best\" follows the closing quote"},
        {"house = hard", ":2: house: \"hard\" is not a level"},
        {"house = easy\nhouse = best", ":3: house is already set on line 2"},
        {"max-connections = 10 000", ":2: max-connections: \"10 000\" is not a whole number"},
        {"max-per-address = 0", ":2: max-per-address: \"0\" is not a whole number from 1"},
        {"grace = 30", ":2: grace: \"30\" is not a duration"},
        {"turn-time = 0", ":2: turn-time: must be at least 1ms"},
        {"trace = maybe", ":2: trace: \"maybe\" is not yes or no"},
        {"listen = 7333", ":2: listen: \"7333\" is not an address"},
        {"lab = :7334", ":2: lab: \":7334\" is not ADDR=DIALECT"},
        {"dialect = digit1", "digits1"},
        {"config = other.conf", ":2: config works only on the command line"},
        {"[sever]", ":2: unknown section \"[sever]\"; the only one is [server]"},
        {"[server", ":2: \"[server\" is not a heading"},
        {"house = \x1b[2J", ":2: house: \"\\x1b[2J\" is not a level"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check_line(cases[i][0], cases[i][1]);
    g_autofree char *headless = meaning_of("house = easy");
    CHECK_STR(headless, PATH ":1: house is outside any section; write [server] above it");
}

static void values_are_read_as_people_mean_them(void)
{
    check_line("max-connections = 010", "max-connections = 10\n");
    check_line("http = No", "http = off\n");
    check_line("http = localhost", "http = localhost:7380\n");
    check_line("listen = [::1]", "listen = [::1]:7333\n");
    check_line("seed = 0", "seed = 0\n");
    check_line("lab = :1=pair0\nlab = :2=lines", "lab = :1=pair0\nlab = :2=lines\n");
    check_line("state-dir = /srv/c#;1", "state-dir = /srv/c#;1\n");
}

static void paths_start_from_the_file_or_from_home(void)
{
    check_line("state-dir = results", "state-dir = /etc/noughts/results\n");
    check_line("dialect = absent.json", "/etc/noughts/absent.json");
    g_autofree char *at_home = g_build_filename(g_get_home_dir(), "results", NULL);
    check_line("state-dir = ~/results", at_home);
}

static void what_is_printed_reads_back_the_same(void)
{
    g_autofree char *printed = meaning_of("[server]\nstate-dir = '/srv/\"room\" #2'\nhttp = off\n");
    CHECK_CONTAINS(printed, "state-dir = '/srv/\"room\" #2'\n");
    check_line(printed, printed);
}

static void changes_are_sorted_by_when_they_apply(void)
{
    g_autoptr(DaemonSettings) old = settings_new();
    g_autoptr(DaemonSettings) new = read_settings(
        "[server]\nlisten = :1\nlab = :2=lines\nhouse = easy\ngrace = 0.5m\ntrace = yes", NULL);
    g_autofree char *on_reload = settings_list_changes(old, new, SCOPE_RELOAD);
    g_autofree char *on_restart = settings_list_changes(old, new, SCOPE_RESTART);
    CHECK_STR(on_reload, "house, trace");
    CHECK_STR(on_restart, "listen, lab");
}

static void the_sample_shows_every_default(void)
{
    g_autofree char *path = source_path("data/noughtsd.conf");
    g_autofree char *sample = text_file_read(path, NULL);
    REQUIRE(sample);
    g_autofree char *defaults = meaning_of("");
    g_autofree char *meaning = meaning_of(sample);
    CHECK_STR(meaning, defaults);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(defaults), "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *commented = g_strconcat("\n#", *line, "\n", NULL);
        if (!g_str_has_prefix(*line, "state-dir"))
            CHECK_CONTAINS(sample, commented);
    }
}

SUITE(TEST(untidy_files_mean_the_same_as_a_clean_one),
      TEST(mistakes_are_refused_with_their_line_and_cause),
      TEST(values_are_read_as_people_mean_them), TEST(paths_start_from_the_file_or_from_home),
      TEST(what_is_printed_reads_back_the_same), TEST(changes_are_sorted_by_when_they_apply),
      TEST(the_sample_shows_every_default))
