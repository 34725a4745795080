/* Dialects by name and from files, and conversations held in them. */
#include "tests/support/check.h"

#include "proto/lab/script.h"

#include <string.h>

#define EIGHT "\"a\", \"b\", \"c\", \"d\", \"e\", \"f\", \"g\", \"h\""
#define CELLS "\"cells\": [" EIGHT ", \"i\"]"
#define WITH(fields) "{" CELLS ", " fields "}"

static void check_phrases(const Dialect *dialect, Phrase phrase, const char *expected)
{
    g_autofree char *joined = g_strjoinv("|", (char **)dialect_phrases(dialect, phrase));
    CHECK_STR(joined, expected);
}

static void built_ins_spell_their_cells_and_are_listed(void)
{
    static const char *const spellings[][2] = {
        {"lines", "1|2|3|4|5|6|7|8|9"},
        {"digits1", "1|2|3|4|5|6|7|8|9"},
        {"digits0", "0|1|2|3|4|5|6|7|8"},
        {"comma1", "1,1|1,2|1,3|2,1|2,2|2,3|3,1|3,2|3,3"},
        {"comma0", "0,0|0,1|0,2|1,0|1,1|1,2|2,0|2,1|2,2"},
        {"pair1", "11|12|13|21|22|23|31|32|33"},
        {"pair0", "00|01|02|10|11|12|20|21|22"},
        {"space1", "1 1|1 2|1 3|2 1|2 2|2 3|3 1|3 2|3 3"},
        {"space0", "0 0|0 1|0 2|1 0|1 1|1 2|2 0|2 1|2 2"},
    };
    g_autofree char *list = dialect_list_text();
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autofree char *shouted = g_ascii_strup(spellings[i][0], -1);
        g_autoptr(Dialect) dialect = dialect_load(shouted, NULL);
        REQUIRE(dialect);
        check_phrases(dialect, PHRASE_CELLS, spellings[i][1]);
        CHECK_STR(dialect->terminator, i == 0 ? "\n" : "");
        CHECK_CONTAINS(list, spellings[i][0]);
    }
    CHECK_CONTAINS(list, "\"0,0\" ... \"2,2\"");
}

static void fields_left_out_are_the_labs(void)
{
    g_autoptr(Dialect) dialect = dialect_parse("d", "{" CELLS "}", NULL);
    REQUIRE(dialect);
    check_phrases(dialect, PHRASE_HOST_CELLS, "a|b|c|d|e|f|g|h|i");
    check_phrases(dialect, PHRASE_GREETING, "");
    check_phrases(dialect, PHRASE_NAME, "{name}");
    check_phrases(dialect, PHRASE_REPLY, "{host}");
    check_phrases(dialect, PHRASE_AGAIN, "Play Again");
    check_phrases(dialect, PHRASE_QUIT, "Fun Times");
    CHECK_INT(dialect_gap_ms(dialect), 200);
    CHECK(!dialect->host_moves_first);
}

static void a_terminator_needs_no_pause(void)
{
    g_autoptr(Dialect) dialect =
        dialect_parse("d", WITH("\"terminator\": \";\", \"gap_ms\": 500"), NULL);
    REQUIRE(dialect);
    CHECK_INT(dialect_gap_ms(dialect), 0);
}

static void a_wrong_file_gets_the_field_and_the_reason(void)
{
    static const char *const cases[][2] = {
        {"", "d.json: empty"},
        {"[]", "d.json: a dialect is one JSON object"},
        {"{}", "d.json: \"cells\": missing"},
        {"{\"cells\": [" EIGHT "]}", "d.json: \"cells\": has 8 cells, and needs nine"},
        {"{\"cells\": [" EIGHT ", \"B\"]}", "\"cells\": cells 2 and 9 are alike"},
        {"{\"cells\": [" EIGHT ", 9]}", "\"cells\": entry 9 must be a string"},
        {"{\"cells\": [" EIGHT ", \"\"]}", "\"cells\": entry 9 is empty"},
        {"{\"cells\": \"123456789\"}", "\"cells\": must be a list"},
        {WITH("\"host_cells\": [" EIGHT ", \"a\"]"), "\"host_cells\": cells 1 and 9 are alike"},
        {WITH("\"greetings\": []"), "\"greetings\": unknown field; the nearest is greeting"},
        {WITH("\"name\": [\"a\"]"), "\"name\": must be one string"},
        {WITH("\"again\": []"), "\"again\": has 0 messages"},
        {WITH("\"again\": \"fun times\""), "\"again\": \"fun times\" is also in \"quit\""},
        {WITH("\"gap_ms\": \"200\""), "\"gap_ms\": must be a whole number"},
        {WITH("\"gap_ms\": 10001"), "\"gap_ms\": must be a whole number from 0 to 10000"},
        {WITH("\"first\": \"server\""), "\"first\": must be \"client\" or \"host\""},
        {WITH("\"terminator\": \" \""), "\"again\": \"Play Again\" holds the terminator"},
        {WITH("\"terminator\": \"nn\""), "\"Play Again\" would be read as part of the terminator"},
        {WITH("\"terminator\": \"\\n\", \"again\": \"y\\r\""), "read as part of the terminator"},
        {WITH("\"terminator\": null"), "\"terminator\": must be a short string"},
        {WITH("\"greeting\": \"Hi {name}\""), "before the client's name is known"},
        {WITH("\"name\": \"{name}{name}\""), "\"name\": \"{name}{name}\" has a name twice"},
        {WITH("\"reply\": \"{host}{host}\""), "\"reply\": \"{host}{host}\" has a name twice"},
        {WITH("\"name\": \"me\", \"reply\": \"{name}\""), "\"name\" does not send it"},
        {WITH("\"reply\": [[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]"), "nested too deep"},
        {"{\n" CELLS ",\n}", "line 2: JSON allows no comma after the last entry"},
        {"{\xe2\x80\x9c"
         "cells\xe2\x80\x9d: []}",
         "line 1: JSON needs straight double quotes"},
        {"{" CELLS, "not valid JSON"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Dialect) dialect = dialect_parse("d.json", cases[i][0], &error);
        CHECK(!dialect);
        CHECK_ERROR(error, cases[i][1]);
    }
}

static Dialect *load_saved(const char *text, const char *encoding, GError **error)
{
    g_autoptr(TempDir) dir = temp_dir_new();
    g_autofree char *path = g_build_filename(dir, "d.json", NULL);
    gsize size = 0;
    g_autofree char *bytes = g_convert(text, -1, encoding, "UTF-8", NULL, &size, NULL);
    CHECK(g_file_set_contents(path, bytes, (gssize)size, NULL));
    return dialect_load(path, error);
}

static void a_file_reads_the_same_however_it_was_saved(void)
{
    static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE"};
    static const char marked[] = "\xef\xbb\xbf{\r\n" CELLS ",\r\n\"quit\": \"adi\xc3\xb3s\"}\r\n";
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(encodings); i++) {
        g_autoptr(Dialect) dialect = load_saved(marked + 3 * (i % 2), encodings[i / 2], NULL);
        REQUIRE(dialect);
        check_phrases(dialect, PHRASE_QUIT, "adi\xc3\xb3s");
    }
}

static void a_large_missing_or_unknown_one_is_named(void)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *large = g_strdup_printf("{" CELLS "}%*s", LIMIT_USER_FILE_BYTES, "");
    CHECK(!load_saved(large, "UTF-8", &error));
    CHECK_ERROR(error, "d.json: too large: the limit is 64 KiB");
    CHECK(!dialect_load("no/such.json", &error));
    CHECK_ERROR(error, "no/such.json: No such file");
    CHECK(!dialect_load("digit1", &error));
    CHECK_ERROR(error, "or one of auto, lines, digits1");
}

/* Each side says all that it can; the other is then given that in pieces of this size. */
static void pass_turn(Script *sender, Script *receiver, const int **choices, size_t piece)
{
    LabSide side = script_sender(sender);
    g_autoptr(GString) wire = g_string_new(NULL);
    while (sender->stage != STAGE_DONE && script_sender(sender) == side) {
        gboolean chooses = sender->stage == STAGE_MOVE || sender->stage == STAGE_ANSWER;
        g_autofree char *message = script_say(sender, chooses ? *(*choices)++ : CHOICE_NONE);
        g_string_append(wire, message);
    }
    for (size_t arrived = 0; wire->len > 0;) {
        LabInput input = {wire->str, arrived,
                          .input_state = arrived == wire->len ? INPUT_QUIET : INPUT_OPEN};
        ParsedMessage parsed = script_read(receiver, &input);
        if (parsed.status == PARSE_MESSAGE) {
            script_accept(receiver, &input, &parsed);
            g_string_erase(wire, 0, (gssize)parsed.length);
            arrived -= parsed.length;
        } else {
            REQUIRE(parsed.status != PARSE_UNEXPECTED && arrived < wire->len);
            arrived = MIN(arrived + piece, wire->len);
        }
    }
}

static void converse(Dialect *dialect, size_t piece)
{
    static const int series[] = {0, 3, 1, 4, 2, CHOICE_AGAIN, 0, 3, 1, 4, 8, 5, CHOICE_QUIT};
    const int *choices = series;
    g_auto(Script) client;
    g_auto(Script) host;
    script_init(&client, dialect, SIDE_CLIENT, "ann7");
    script_init(&host, dialect, SIDE_HOST, "player1");
    while (client.stage != STAGE_DONE) {
        gboolean is_clients = script_sender(&client) == SIDE_CLIENT;
        pass_turn(is_clients ? &client : &host, is_clients ? &host : &client, &choices, piece);
        REQUIRE(client.stage == host.stage && client.board.n_moves == host.board.n_moves);
        CHECK(memcmp(client.board.moves, host.board.moves, host.board.n_moves) == 0);
    }
    CHECK_STR(host.names[SIDE_CLIENT], "ann7");
    CHECK_INT(host.board.outcome, OUTCOME_SECOND_WINS);
}

static void glued_and_split_messages_read_the_same(void)
{
    static const char *const texts[] = {
        "{" CELLS "}",
        WITH("\"terminator\": \"\\r\\n\", \"greeting\": [\"Hi\", \"Who?\"]"),
        WITH("\"name\": \"<{name}>\", \"reply\": [\"{host}\", \"Go, {name}\"]"),
        WITH("\"after_move\": \"you\", \"after_last_move\": \"over\", \"again_reply\": \"ok\""),
        WITH("\"first\": \"host\""),
        WITH("\"again\": [\"y\", \"yes\"], \"quit\": [\"yes, enough\"]"),
        ("{\"reply\": [], \"cells\": [\"1-{name}\", \"2-{name}\", \"3-{name}\", \"4-{name}\","
         "\"5-{name}\", \"6-{name}\", \"7-{name}\", \"8-{name}\", \"9-{name}\"]}"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Dialect) dialect = dialect_parse("d", texts[i], NULL);
        REQUIRE(dialect);
        converse(dialect, 1);
        converse(dialect, 3);
        converse(dialect, LIMIT_LINE_BYTES);
    }
}

static void a_move_that_came_apart_from_the_name_is_no_part_of_it(void)
{
    static const struct {
        const char *dialect, *first, *rest, *name;
    } cases[] = {
        {"auto", "ann", "5", "ann"},        {"auto", "ann4", "2", "ann42"},
        {"auto", "ann", "0", "ann"},        {"auto", "ann", "1,1", "ann"},
        {"auto", "ann5", "", "ann5"},       {"auto", "ann", "42", "ann42"},
        {"auto", "an", "n5", "ann5"},       {"auto", "a", "5", "a5"},
        {"auto", "player", "2", "player2"}, {"digits1", "ann", "5", "ann"},
        {"digits1", "ann", "0", "ann0"},    {"digits1", "ann", "55", "ann55"},
        {"pair0", "ann", "11", "ann"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Dialect) dialect = dialect_built_in(cases[i].dialect);
        g_auto(Script) script;
        script_init(&script, dialect, SIDE_HOST, "player1");
        g_autofree char *bytes = g_strconcat(cases[i].first, cases[i].rest, NULL);
        LabInput input = {bytes, strlen(bytes), INPUT_QUIET, strlen(cases[i].first)};
        ParsedMessage parsed = script_read(&script, &input);
        REQUIRE(parsed.status == PARSE_MESSAGE);
        script_accept(&script, &input, &parsed);
        CHECK_STR(script.names[SIDE_CLIENT], cases[i].name);
        CHECK(parsed.length == strlen(cases[i].name));
    }
}

SUITE(TEST(a_move_that_came_apart_from_the_name_is_no_part_of_it),
      TEST(built_ins_spell_their_cells_and_are_listed), TEST(fields_left_out_are_the_labs),
      TEST(a_terminator_needs_no_pause), TEST(a_wrong_file_gets_the_field_and_the_reason),
      TEST(a_file_reads_the_same_however_it_was_saved),
      TEST(a_large_missing_or_unknown_one_is_named), TEST(glued_and_split_messages_read_the_same))
