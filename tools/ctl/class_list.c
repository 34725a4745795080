#include "tools/ctl/class_list.h"

#include "base/error.h"
#include "base/name.h"
#include "base/text.h"
#include "tools/ctl/class_columns.h"

#include <string.h>

#define SEPARATORS "\t;,"
#define CANVAS_TEST_LOGIN_DIGITS 40

typedef struct {
    ClassList *list;
    ClassColumns columns;
    const CsvRow *headings;
    guint width;       /* The cells that a row may have. */
    GHashTable *by_id; /* To the student's index. */
    LineNotes faults;
} ListReader;

static gboolean is_blank(gunichar character)
{
    return g_unichar_isspace(character) || g_unichar_iscntrl(character);
}

static gboolean is_invisible(gunichar character)
{
    return is_blank(character) || g_unichar_type(character) == G_UNICODE_FORMAT;
}

/* Without what cannot be seen at its ends, such as the no-break space of a web page. */
static char *trim(const char *text)
{
    while (*text && is_invisible(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    const char *end = text + strlen(text);
    while (end > text && is_invisible(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    return g_strndup(text, end - text);
}

/* On one line, with single spaces, and safe to print. */
static char *read_display(const ListReader *reader, const CsvRow *row)
{
    g_autofree char *joined = g_strconcat(csv_row_cell(row, reader->columns.display), " ",
                                          csv_row_cell(row, reader->columns.last_name), NULL);
    g_autofree char *trimmed = trim(joined);
    GString *display = g_string_new(NULL);
    for (const char *at = trimmed; *at; at = g_utf8_next_char(at)) {
        if (!is_blank(g_utf8_get_char(at)))
            g_string_append_unichar(display, g_utf8_get_char(at));
        else if (display->str[display->len - 1] != ' ')
            g_string_append_c(display, ' ');
    }
    return g_string_free(display, FALSE);
}

static gboolean has_cell(const CsvRow *row, const char *text)
{
    for (char **cell = row->cells; *cell; cell++) {
        if (g_ascii_strncasecmp(*cell, text, strlen(text)) != 0)
            continue;
        g_autofree char *trimmed = trim(*cell);
        if (name_equal(trimmed, text))
            return TRUE;
    }
    return FALSE;
}

/* Canvas makes up a login of hexadecimal digits for it, and translates its name. */
static gboolean is_canvas_test_student(const ListReader *reader, const CsvRow *row, const char *id)
{
    gboolean is_made_up = strlen(id) == CANVAS_TEST_LOGIN_DIGITS &&
                          !id[strspn(id, "0123456789abcdef")] &&
                          has_cell(reader->headings, "SIS Login ID");
    gboolean is_canvas = has_cell(reader->headings, "Section");
    return is_made_up || has_cell(row, "Student, Test") ||
           ((is_canvas || !*id) && has_cell(row, "Test Student"));
}

/* As a remark in a column to the right does. Canvas translates the label of its own first rows, but
 * gives every student an "ID". */
static gboolean names_nobody(const ListReader *reader, const CsvRow *row)
{
    const ClassColumns *columns = &reader->columns;
    gboolean is_canvas = name_equal(csv_row_cell(reader->headings, 1), "ID") &&
                         has_cell(reader->headings, "SIS Login ID") && columns->id > 0 &&
                         row->line <= reader->headings->line + 2;
    for (int i = is_canvas; i <= MAX(columns->id, MAX(columns->display, columns->last_name)); i++) {
        if (*csv_row_cell(row, i))
            return FALSE;
    }
    return columns->display != NO_COLUMN;
}

/* What the row is, if it is no student. */
static const char *describe_other_row(const ListReader *reader, const CsvRow *row, const char *id)
{
    g_autofree char *first = trim(row->cells[0]);
    g_autofree char *id_heading = trim(reader->headings->cells[reader->columns.id]);
    if (name_equal(first, "Points Possible") || (!*id && has_cell(row, "Points Possible")))
        return "Canvas's \"Points Possible\" row";
    if (has_cell(row, "Manual Posting") || (!*id && !*first && has_cell(row, "Muted")))
        return "Canvas's \"Manual Posting\" row";
    if (is_canvas_test_student(reader, row, id))
        return "Canvas's test student";
    if (g_str_has_suffix(id, "_previewuser"))
        return "Blackboard's preview user";
    if (name_equal(id, id_heading) && name_equal(row->cells[0], reader->headings->cells[0]))
        return "the headings, given again";
    if (g_str_has_prefix(first, "# ") || (*first == '#' && !*id))
        return "a comment";
    return names_nobody(reader, row) ? "a row that names nobody" : NULL;
}

static gboolean has_control_character(const char *text)
{
    while (*text && !g_unichar_iscntrl(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    return *text != '\0';
}

static gboolean has_letter_or_digit(const char *text)
{
    while (*text && !g_unichar_isalnum(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    return *text != '\0';
}

/* As 1.23457E+11, which is how a spreadsheet saves a long number that it has shown so. */
static gboolean is_rounded_number(const char *id)
{
    return strchr(id, '+') &&
           g_regex_match_simple("^\\d[.,]\\d+E\\+\\d+$", id, G_REGEX_CASELESS, 0);
}

static gboolean has_extra_cells(const ListReader *reader, const CsvRow *row)
{
    for (guint i = reader->headings->n_cells; i < row->n_cells; i++) {
        if (*row->cells[i])
            return TRUE;
    }
    /* A cell that was split in two may have pushed only an empty one over the edge. */
    return row->n_cells > reader->width && reader->columns.id > 0;
}

static const char *find_fault(const ListReader *reader, const CsvRow *row,
                              const ListedStudent *student)
{
    if (has_extra_cells(reader, row))
        return "has more cells than there are headings; put quotes around a cell that holds the "
               "separator";
    if (!has_letter_or_digit(student->id))
        return "has no id; fill it in, delete the row, or choose another column with --id";
    if (has_control_character(student->id))
        return "has a line end or another control character in its id";
    if (is_rounded_number(student->id))
        return "has an id that a spreadsheet has rounded; export the list again";
    if (MAX(strlen(student->id), strlen(student->display)) > LIMIT_STUDENT_TEXT_BYTES)
        return "has an id or a name of more than " G_STRINGIFY(LIMIT_STUDENT_TEXT_BYTES) " bytes";
    return NULL;
}

/* A student who is in two sections is listed twice. Two people cannot share an id. */
static void note_repeat(ListReader *reader, const ListedStudent *student, guint first_index)
{
    const ListedStudent *first = &g_array_index(reader->list->students, ListedStudent, first_index);
    g_autofree char *id = text_quote(student->id, -1);
    g_autofree char *display = text_quote(first->display, -1);
    if (strcmp(first->display, student->display) == 0)
        line_notes_add(&reader->list->notes, student->line, "skipped %s, a duplicate of line %u",
                       id, first->line);
    else
        line_notes_add(&reader->faults, student->line,
                       "the id %s is given twice: on line %u it belongs to %s", id, first->line,
                       display);
}

static void student_clear(ListedStudent *student)
{
    g_free(student->id);
    g_free(student->display);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ListedStudent, student_clear)

static char *quote_row(const CsvRow *row)
{
    g_autofree char *joined = g_strjoinv(",", row->cells);
    for (size_t end = strlen(joined); end > 0 && joined[end - 1] == ',';)
        joined[--end] = '\0';
    return text_quote(joined, -1);
}

static void read_row(ListReader *reader, const CsvRow *row)
{
    GArray *students = reader->list->students;
    g_auto(ListedStudent) student = {.line = row->line,
                                     .id = trim(csv_row_cell(row, reader->columns.id)),
                                     .display = read_display(reader, row)};
    const char *other = describe_other_row(reader, row, student.id);
    const char *fault = find_fault(reader, row, &student);
    void *first_index = NULL;
    if (other) {
        line_notes_add(&reader->list->notes, row->line, "skipped %s", other);
    } else if (fault) {
        g_autofree char *quoted = quote_row(row);
        line_notes_add(&reader->faults, row->line, "%s %s", quoted, fault);
    } else if (g_hash_table_lookup_extended(reader->by_id, student.id, NULL, &first_index)) {
        note_repeat(reader, &student, GPOINTER_TO_UINT(first_index));
    } else {
        g_hash_table_insert(reader->by_id, student.id, GUINT_TO_POINTER(students->len));
        g_array_append_val(students, student);
        student = (ListedStudent){0};
    }
}

static char *describe_columns(const ListReader *reader)
{
    g_autofree char *id = text_quote(csv_row_cell(reader->headings, reader->columns.id), -1);
    g_autofree char *display =
        text_quote(csv_row_cell(reader->headings, reader->columns.display), -1);
    g_autofree char *last =
        text_quote(csv_row_cell(reader->headings, reader->columns.last_name), -1);
    if (reader->columns.display == NO_COLUMN)
        return g_strdup_printf("ids from the column %s, and no display names (--display names a "
                               "column for them)",
                               id);
    gboolean has_last = reader->columns.last_name != NO_COLUMN;
    return g_strdup_printf("ids from the column %s, display names from %s%s%s", id, display,
                           has_last ? " and " : "", has_last ? last : "");
}

/* Some programs end every row but the headings with a separator. */
static guint find_width(const GArray *rows, guint heading_row)
{
    guint narrowest = G_MAXUINT;
    for (guint i = heading_row + 1; i < rows->len; i++)
        narrowest = MIN(narrowest, g_array_index(rows, CsvRow, i).n_cells);
    return MAX(narrowest, g_array_index(rows, CsvRow, heading_row).n_cells);
}

static gboolean read_rows(ClassList *list, const GArray *rows, const ClassColumns *columns,
                          GError **error)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(name_hash, name_equal);
    ListReader reader = {.list = list,
                         .columns = *columns,
                         .headings = &g_array_index(rows, CsvRow, columns->heading_row),
                         .width = find_width(rows, columns->heading_row),
                         .by_id = by_id,
                         .faults.path = list->notes.path};
    list->columns_used = describe_columns(&reader);
    for (guint i = 0; i < columns->heading_row; i++) {
        const CsvRow *row = &g_array_index(rows, CsvRow, i);
        g_autofree char *title = quote_row(row);
        line_notes_add(&list->notes, row->line, "skipped %s, above the headings", title);
    }
    for (guint i = columns->heading_row + 1;
         i < rows->len && list->students->len <= LIMIT_CLASS_STUDENTS; i++)
        read_row(&reader, &g_array_index(rows, CsvRow, i));

    g_auto(LineNotes) faults = reader.faults;
    if (list->students->len > LIMIT_CLASS_STUDENTS)
        return fail(error, "too many students: the limit is %d in one file", LIMIT_CLASS_STUDENTS);
    if (faults.count)
        return fail(error, "nobody was imported; with %s:%s", list->columns_used,
                    line_notes_finish(&faults));
    return list->students->len > 0 ||
           fail(error, "there are no students under the headings on line %u",
                reader.headings->line);
}

ClassList *class_list_parse(const char *path, const char *text, const char *id_heading,
                            const char *display_heading, GError **error)
{
    g_autoptr(GArray) rows = csv_table_parse(path, text, SEPARATORS, error);
    if (!rows)
        return NULL;
    g_autoptr(ClassList) list = g_new0(ClassList, 1);
    list->notes.path = path;
    list->students = g_array_new(FALSE, FALSE, sizeof(ListedStudent));
    g_array_set_clear_func(list->students, (GDestroyNotify)student_clear);
    ClassColumns columns;
    if (rows->len == 0)
        fail(error, "the file is empty");
    else if (class_columns_find(rows, id_heading, display_heading, &columns, error) &&
             read_rows(list, rows, &columns, error))
        return g_steal_pointer(&list);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

void class_list_free(ClassList *list)
{
    g_array_unref(list->students);
    g_free(list->columns_used);
    line_notes_clear(&list->notes);
    g_free(list);
}
