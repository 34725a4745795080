#include "tests/support/check.h"

#include "base/json.h"
#include "base/json_writer.h"
#include "base/secret.h"
#include "base/table.h"
#include "base/text_file.h"

#include <math.h>
#include <string.h>

static void json_is_valid_whatever_goes_in(void)
{
    g_autoptr(JsonWriter) json = json_begin(NULL);
    json_open_array(json, "\n");
    json_put_real(json, NULL, 1e20, 2);
    json_put_real(json, NULL, INFINITY, 2);
    json_put_real(json, NULL, NAN, 2);
    json_put_int(json, NULL, G_MININT64);
    json_put_text(json, NULL, "\x1f\x7f\xc2\x9b\"\\é\xff\xed\xa0\x80\xc3");
    json_put_text(json, NULL, NULL);
    json_open_object(json, NULL);
    json_close(json);
    json_put_bool(json, NULL, 2);
    json_close(json);
    CHECK_STR(json_end(json),
              "{\"\\n\":[1e+20,null,null,-9223372036854775808,"
              "\"\\u001f\\u007f\\u009b\\\"\\\\é\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\",null,{},true]}");
}

static void a_real_shows_only_the_decimals_asked_for(void)
{
    g_autoptr(GString) out = g_string_new("data: ");
    g_autoptr(JsonWriter) json = json_begin_multiline(out);
    json_put_real(json, "a", -5.6191, 3);
    json_open_array(json, "b");
    json_put_real(json, NULL, 0.0001, 4);
    json_put_real(json, NULL, -1e-9, 2);
    json_put_real(json, NULL, 1.504, 2);
    json_close(json);
    json_end(json);
    CHECK_STR(out->str, "data: {\n  \"a\": -5.619,\n  \"b\": [0.0001, 0.0, 1.5]\n}");
}

static void json_that_would_crash_or_fool_the_parser_is_refused(void)
{
    g_autofree char *deep = g_strnfill(80000, '[');
    g_autofree char *hidden = g_strconcat("/* \" */", deep, NULL);
    const char *const cases[][2] = {
        {deep, "nested too deep"},
        {hidden, "no comments"},
        {" \n", "empty"},
        {"[\"a\\u0000\"]", "u0000"},
        {"['a']", "double quotes"},
        {"{\n\"a\" 1}", "line 2"},
        {"[\"\x1b[2J\" 1]", "?[2J"},
        {"{}\n{}", "line 2: expected one"},
        {"var a = {};", "expected one"},
        {"[\"\\x41\"]", "no such escape"},
        {"[\"a\\0b\"]", "no such escape"},
        {"[\"\\u12\"]", "no such escape"},
        {"[\"\\ud83d\\u0041\"]", "surrogate"},
        {"[\"\\ude00\"]", "surrogate"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(JsonNode) root = json_read(cases[i][0], &error);
        CHECK(!root);
        CHECK_ERROR(error, cases[i][1]);
    }
    g_autoptr(JsonNode) root =
        json_read("[\"[[[[[[[[[[[[[[[[[[[[ \\\" # \\\\u0000 \\u00e9 \\ud83d\\ude00 \\n\"]", NULL);
    CHECK(root);
}

#define BYTES(literal) literal, sizeof(literal) - 1

static void a_text_file_reads_the_same_however_it_was_saved(void)
{
    static const struct {
        const char *bytes;
        size_t size;
    } cases[] = {
        {BYTES("x\ny\n")},
        {BYTES("x\r\ny\r\n")},
        {BYTES("x\ry\r")},
        {BYTES("\xef\xbb\xbfx\ny\n")},
        {BYTES("\xff\xfex\0\r\0\n\0y\0\n\0")},
        {BYTES("\xfe\xff\0x\0\n\0y\0\n")},
        {BYTES("x\0\n\0y\0\n\0")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = text_file_decode("f", cases[i].bytes, cases[i].size, NULL);
        CHECK_STR(text, "x\ny\n");
    }
}

static void a_file_that_is_not_text_is_refused_by_name(void)
{
    g_autoptr(GError) error = NULL;
    CHECK(!text_file_decode("f", BYTES("ok\ncaf\xe9\n"), &error));
    CHECK_ERROR(error, "f:2: the byte 0xe9");
    CHECK(!text_file_decode("f", BYTES("\xff\xfex"), &error));
    CHECK_ERROR(error, "f:1: this is not UTF-16LE text");
    CHECK(!text_file_read("/dev/zero", &error));
    CHECK_ERROR(error, "/dev/zero: too large: the limit is 64 KiB");
    CHECK(!text_file_read("/", &error));
    CHECK_ERROR(error, "/: Is a directory");
}

static void a_table_aligns_its_columns(void)
{
    g_autoptr(Table) table = table_new("name", ">wins", "note", NULL);
    table_add(table, "annabel");
    table_add(table, "%d", 7);
    table_add(table, "%s", "");
    g_autoptr(GString) text = g_string_new(NULL);
    table_render(table, text);
    CHECK_STR(text->str, "name     wins  note\n"
                         "annabel     7\n");
}

static void only_its_own_token_matches_a_hash(void)
{
    Secret secret = secret_new();
    Secret other = secret_new();
    SecretHash hash = secret_hash(secret.text);
    CHECK_INT(strspn(secret.text, "0123456789abcdef"), 32);
    CHECK(secret_matches(&hash, secret.text));
    CHECK(!secret_matches(&hash, other.text));
    CHECK(!secret_matches(&hash, hash.text));
    CHECK(!secret_matches(&hash, ""));
}

SUITE(TEST(json_is_valid_whatever_goes_in), TEST(a_real_shows_only_the_decimals_asked_for),
      TEST(json_that_would_crash_or_fool_the_parser_is_refused),
      TEST(a_text_file_reads_the_same_however_it_was_saved),
      TEST(a_file_that_is_not_text_is_refused_by_name), TEST(a_table_aligns_its_columns),
      TEST(only_its_own_token_matches_a_hash))
