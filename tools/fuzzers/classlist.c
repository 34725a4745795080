/* The class list reader: a file is refused safely, or else its students, written out as CSV, read
 * back the same. */
#include "base/csv_table.h"
#include "base/limits.h"
#include "base/text_file.h"
#include "tools/ctl/class_list.h"
#include "tools/fuzzers/support/fuzz.h"

#include <string.h>

#define PATH "class.csv"

static gboolean has_control(const char *text, gboolean allows_lines)
{
    for (; *text; text = g_utf8_next_char(text)) {
        if (g_unichar_iscntrl(g_utf8_get_char(text)) && !(allows_lines && *text == '\n'))
            return TRUE;
    }
    return FALSE;
}

static void expect_safe(const char *text, gboolean allows_lines)
{
    EXPECT(g_utf8_validate(text, -1, NULL) && !has_control(text, allows_lines),
           "a text is safe to show: %s", text);
}

/* A cell that starts like a formula comes back with a ' before it. */
static void expect_cell_survives(const char *text)
{
    g_autoptr(GString) line = g_string_new("first,");
    csv_append_cell(line, text);
    g_autoptr(GArray) rows = csv_table_parse(PATH, line->str, ",", NULL);
    EXPECT(rows && rows->len == 1, "a written row is one row: %s", line->str);
    const char *cell = csv_row_cell(&g_array_index(rows, CsvRow, 0), 1);
    EXPECT(!*cell || !strchr("=+-@", *cell), "no cell is a formula: %s", cell);
    EXPECT(g_str_equal(cell, text) || (*cell == '\'' && g_str_equal(cell + 1, text)),
           "a written cell reads back the same: %s", line->str);
}

static void check_students(const ClassList *list)
{
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint last_line = 0;
    EXPECT(list->students->len > 0, "a list has a student");
    for (guint i = 0; i < list->students->len; i++) {
        const ListedStudent *student = &g_array_index(list->students, ListedStudent, i);
        fuzz_trace("student:", student->id, -1);
        EXPECT(*student->id && strlen(student->id) <= LIMIT_STUDENT_TEXT_BYTES,
               "an id is within its limits: %s", student->id);
        EXPECT(g_hash_table_add(ids, g_ascii_strdown(student->id, -1)), "no id is listed twice: %s",
               student->id);
        EXPECT(student->line > last_line, "students are in the order of their lines");
        last_line = student->line;
        expect_safe(student->id, FALSE);
        expect_safe(student->display, FALSE);
        expect_cell_survives(student->id);
        expect_cell_survives(student->display);
    }
}

static void check_list(const char *text, const char *id_heading)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ClassList) list = class_list_parse(PATH, text, id_heading, NULL, &error);
    if (!list) {
        fuzz_trace("refused:", error->message, -1);
        EXPECT(g_str_has_prefix(error->message, PATH), "an error names its file");
        expect_safe(error->message, TRUE);
        return;
    }
    expect_safe(list->columns_used, FALSE);
    expect_safe(line_notes_finish(&list->notes), TRUE);
    check_students(list);
}

void fuzz_one(const char *bytes, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = text_file_decode(PATH, bytes, size, &error);
    if (!text) {
        expect_file_error(error, PATH);
        return;
    }
    check_list(text, NULL);
    check_list(text, "key");
}
