#include "base/lab_code.h"
#include "tests/support/check.h"

#include <string.h>

#define CODE "bkqdxwhmcvzp"

static char *hide(const char *text)
{
    GString *bytes = g_string_new(text);
    lab_code_hide(bytes);
    return g_string_free(bytes, FALSE);
}

static void a_code_is_found_however_it_is_typed(void)
{
    static const char *const texts[] = {
        CODE,       "BKQDxwhmCVZP", " " CODE "\r\n", "bkqd xwhm-cvzp",           "username," CODE,
        CODE "1,1", "my " CODE "!", "X:" CODE ":O",  "{\"name\": \"" CODE "\"}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        LabCode code = {0};
        CHECK(lab_code_find(texts[i], strlen(texts[i]), &code));
        CHECK_STR(code.text, CODE);
    }
    LabCode code;
    CHECK_INT(lab_code_find(CODE "5", 13, &code), 12);
    CHECK(!lab_code_find(CODE, 11, &code));
    CHECK(!lab_code_find(CODE "x", 13, &code));
}

static void check_hidden(const char *typed)
{
    g_autofree char *line = g_strdup_printf("hello %s\n", typed);
    g_autofree char *shown = hide(line);
    if (!lab_code_is_suspected(typed) || strlen(shown) > strlen("hello a***\n"))
        FAIL("%s shows as %s", typed, shown);
}

static void every_typo_of_a_new_code_is_hidden(void)
{
    for (int round = 0; round < 20; round++) {
        LabCode code = lab_code_new();
        CHECK_INT(strspn(code.text, G_CSET_a_2_z), LAB_CODE_LETTERS);
        for (int at = 0; at < LAB_CODE_LETTERS; at++) {
            g_autofree char *short_one =
                g_strdup_printf("%.*s%s", at, code.text, code.text + at + 1);
            check_hidden(short_one);
            for (const char *c = "abXL5 "; *c; c++) {
                g_autofree char *wrong =
                    g_strdup_printf("%.*s%c%s", at, short_one, *c, short_one + at);
                g_autofree char *extra =
                    g_strdup_printf("%.*s%c%s", at, code.text, *c, code.text + at);
                check_hidden(wrong);
                check_hidden(extra);
            }
        }
    }
}

static void names_and_messages_are_not_codes(void)
{
    static const char *const texts[] = {
        "schwartzschmidt",
        "krzysztofszczyk",
        "xxxxxxxxxxxxxxxx",
        "abcdefghijklmnopqrstuvwxyz",
        "Play Again",
        "XX.XOX.XXXXX.X",
        "b1,c2,d3,f4,g5,h6,j7,k8,m9,b2,c3,d4",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *shown = hide(texts[i]);
        CHECK_STR(shown, texts[i]);
        CHECK(!lab_code_is_suspected(texts[i]));
    }
}

static void what_stands_around_a_code_stays(void)
{
    g_autofree char *shown = hide("name:" CODE "1,1 and " CODE "\n");
    CHECK_STR(shown, "name:***1,1 and ***\n");
}

SUITE(TEST(a_code_is_found_however_it_is_typed), TEST(every_typo_of_a_new_code_is_hidden),
      TEST(names_and_messages_are_not_codes), TEST(what_stands_around_a_code_stays))
