#include "base/csv_table.h"
#include "base/limits.h"
#include "tests/support/check.h"

/* Each row as "LINE:CELL|CELL/", or the error. */
static char *describe(const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) rows = csv_table_parse("f", text, "\t;,", &error);
    GString *out = g_string_new(error ? error->message : "");
    for (guint i = 0; rows && i < rows->len; i++) {
        const CsvRow *row = &g_array_index(rows, CsvRow, i);
        g_autofree char *cells = g_strjoinv("|", row->cells);
        g_string_append_printf(out, "%u:%s/", row->line, cells);
    }
    return g_string_free(out, FALSE);
}

static void the_separator_is_the_one_that_divides_the_rows(void)
{
    static const char *const cases[][2] = {
        {"a,b\n1,2", "1:a|b/2:1|2/"},
        {"a;b\nLee, Ann;2,5\n", "1:a|b/2:Lee, Ann|2,5/"},
        {"Networks, fall\na;b\nLee, Ann;2\nFox, Bo;3\n",
         "1:Networks, fall/2:a|b/3:Lee, Ann|2/4:Fox, Bo|3/"},
        {"a\tb\tc\n1\t\tx,y\n", "1:a|b|c/2:1||x,y/"},
        {"a,b\n\"x;y;z\",2\n", "1:a|b/2:x;y;z|2/"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *found = describe(cases[i][0]);
        CHECK_STR(found, cases[i][1]);
    }
}

static void rows_keep_their_lines(void)
{
    g_autofree char *found = describe("a,b\n\n , \n\"c\nd\",e\nf,g\n");
    CHECK_STR(found, "1:a|b/4:c\nd|e/6:f|g/");
}

static void a_stray_quote_passes_unless_it_swallows_a_row(void)
{
    g_autofree char *harmless = describe("a,b\nAnn \"Annie\" Lee,1\n");
    CHECK_STR(harmless, "1:a|b/2:Ann \"Annie\" Lee|1/");
    g_autofree char *open = describe("a,b\n1,\"x\n2,y\n");
    CHECK_CONTAINS(open, "f:2: a cell in this row opens with a quote");
    g_autofree char *closed_by_chance = describe("a,b\n1,\"x\n2,\"y\"\n3,z\n");
    CHECK_CONTAINS(closed_by_chance, "f:2: a cell in this row opens with a quote");
}

static void too_many_rows_are_refused(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i <= LIMIT_CSV_ROWS; i++)
        g_string_append(text, "a\n");
    g_autofree char *found = describe(text->str);
    CHECK_CONTAINS(found, "f: too many rows");
}

static void a_csv_cell_is_never_a_formula(void)
{
    static const char *const cases[][2] = {
        {"ann", "ann"},         {"", ""},
        {"=1+1", "\"'=1+1\""},  {"+1", "\"'+1\""},
        {"-1", "\"'-1\""},      {"@SUM(A1)", "\"'@SUM(A1)\""},
        {" =1", "\"' =1\""},    {"\t=1", "\"'\t=1\""},
        {"a,=1", "\"a,=1\""},   {"a;=1", "\"a;=1\""},
        {"a\n=1", "\"a\n=1\""}, {"a\"b", "\"a\"\"b\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) cell = g_string_new(NULL);
        csv_append_cell(cell, cases[i][0]);
        CHECK_STR(cell->str, cases[i][1]);
    }
}

SUITE(TEST(the_separator_is_the_one_that_divides_the_rows), TEST(rows_keep_their_lines),
      TEST(a_stray_quote_passes_unless_it_swallows_a_row), TEST(too_many_rows_are_refused),
      TEST(a_csv_cell_is_never_a_formula))
