#include "tools/ctl/class_columns.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

#include <string.h>

#define LISTED_HEADINGS 30

/* The first three can be ids, and are in the order of preference. */
typedef enum {
    HEADING_LOGIN,
    HEADING_EMAIL,
    HEADING_NUMBER,
    HEADING_FULL_NAME,
    HEADING_NAME, /* The whole name, or beside a first name the last. */
    HEADING_FIRST_NAME,
    HEADING_LAST_NAME,
    HEADING_UNKNOWN,
} HeadingKind;

/* As simplify() leaves them, each between spaces. */
static const char *const known_headings[] = {
    [HEADING_LOGIN] = " login logins loginid loginname sisloginid username usernames netid"
                      " identifier rosteridentifier benutzername anmeldename benutzerkennung"
                      " identifiant nomdutilisateur usuario nombredeusuario ",
    [HEADING_EMAIL] = " email emails emailaddress mail studentemail emailadresse courriel"
                      " adressedecourriel correo correoelectronico direcciondecorreo ",
    [HEADING_NUMBER] = " id userid studentid sisuserid idnumber studentnumber matrikelnummer"
                       " matrikelnr idnummer ",
    [HEADING_FULL_NAME] = " student students studentname fullname display displayname"
                          " vollstandigername nomcomplet nombrecompleto ",
    [HEADING_NAME] = " name names nom ",
    [HEADING_FIRST_NAME] = " firstname first givenname forename vorname prenom nombre ",
    [HEADING_LAST_NAME] = " lastname last surname familyname nachname familienname nomdefamille"
                          " apellido apellidos ",
};

/* Letters and digits alone, without case or accents. */
static char *simplify(const char *heading)
{
    g_autofree char *start = g_utf8_make_valid(heading, MIN(strlen(heading), LIMIT_LINE_BYTES));
    g_autofree char *plain = g_utf8_normalize(start, -1, G_NORMALIZE_NFKD);
    GString *simple = g_string_new(NULL);
    for (const char *at = plain; *at; at = g_utf8_next_char(at)) {
        if (g_unichar_isalnum(g_utf8_get_char(at)))
            g_string_append_unichar(simple, g_unichar_tolower(g_utf8_get_char(at)));
    }
    return g_string_free(simple, FALSE);
}

static HeadingKind kind_of(const char *heading)
{
    g_autofree char *simple = simplify(heading);
    g_autofree char *word = g_strdup_printf(" %s ", simple);
    HeadingKind kind = 0;
    while (kind < HEADING_UNKNOWN && !strstr(known_headings[kind], word))
        kind++;
    return kind;
}

gboolean class_columns_is_heading(const char *text)
{
    return kind_of(text) != HEADING_UNKNOWN;
}

/* The columns under that heading, as typed if any is, and otherwise loosely. Sets the first. */
static guint find_heading(const CsvRow *row, const char *heading, int *column)
{
    g_autofree char *wanted = simplify(heading);
    guint n_found = 0;
    for (int is_loose = FALSE; is_loose <= TRUE && n_found == 0; is_loose++) {
        for (int i = (int)row->n_cells - 1; i >= 0; i--) {
            g_autofree char *simple = is_loose ? simplify(row->cells[i]) : NULL;
            if (is_loose ? !*wanted || strcmp(simple, wanted) != 0
                         : g_ascii_strcasecmp(row->cells[i], heading) != 0)
                continue;
            *column = i;
            n_found++;
        }
    }
    return n_found;
}

/* A title may be a known word too, so the row with the most telling words wins. Where no row has
 * any, it is the first that is as full as any. */
static guint find_heading_row(const GArray *rows, const char *id_heading)
{
    guint chosen = 0;
    guint64 best = 0;
    for (guint i = 0; i < MIN(rows->len, LIMIT_CSV_SAMPLE_ROWS); i++) {
        const CsvRow *row = &g_array_index(rows, CsvRow, i);
        guint64 n_points = 0;
        guint n_filled = 0;
        for (guint j = 0; j < row->n_cells; j++) {
            HeadingKind kind = *row->cells[j] ? kind_of(row->cells[j]) : HEADING_UNKNOWN;
            n_points += (kind != HEADING_UNKNOWN) + (kind <= HEADING_NUMBER);
            n_filled += *row->cells[j] != '\0';
        }
        guint64 rating = n_points ? n_points << 32 : n_filled;
        if (id_heading && find_heading(row, id_heading, &(int){0}))
            rating = (guint64)1 << 63 | n_points;
        if (rating > best) {
            best = rating;
            chosen = i;
        }
    }
    return chosen;
}

static gboolean has_values(const GArray *rows, guint heading_row, int column)
{
    for (guint i = heading_row + 1; i < rows->len; i++) {
        if (*csv_row_cell(&g_array_index(rows, CsvRow, i), column))
            return TRUE;
    }
    return heading_row + 1 == rows->len;
}

/* Counts the columns of that kind that are in use, up to two, and sets the first. */
static guint find_kind(const GArray *rows, guint heading_row, HeadingKind kind, int *column)
{
    const CsvRow *row = &g_array_index(rows, CsvRow, heading_row);
    guint n_found = 0;
    for (int i = 0; row->cells[i] && n_found < 2; i++) {
        if (*row->cells[i] && kind_of(row->cells[i]) == kind && has_values(rows, heading_row, i) &&
            n_found++ == 0)
            *column = i;
    }
    return n_found;
}

static gboolean list_headings(const CsvRow *row, const char *fault, const char *cure,
                              GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(row->n_cells, LISTED_HEADINGS); i++) {
        g_autofree char *quoted = text_quote(row->cells[i], -1);
        if (*row->cells[i])
            g_string_append_printf(list, "%s%s", list->len ? ", " : "", quoted);
    }
    return fail(error, "%s. The headings, on line %u, are %s%s. %s", fault, row->line, list->str,
                row->n_cells > LISTED_HEADINGS ? " and more" : "", cure);
}

static gboolean find_stated(const CsvRow *row, const char *flag, const char *heading, int *column,
                            GError **error)
{
    guint n_found = find_heading(row, heading, column);
    if (n_found == 1)
        return TRUE;
    g_autofree char *quoted = text_quote(heading, -1);
    g_autofree char *fault =
        g_strdup_printf("%s column is headed %s", n_found ? "more than one" : "no", quoted);
    g_autofree char *cure = n_found ? g_strdup("Rename one of them")
                                    : g_strdup_printf("Choose one of them for %s", flag);
    return list_headings(row, fault, cure, error);
}

static gboolean find_id(const GArray *rows, ClassColumns *columns, GError **error)
{
    guint n_found = 0;
    for (HeadingKind kind = 0; kind <= HEADING_NUMBER && n_found == 0; kind++)
        n_found = find_kind(rows, columns->heading_row, kind, &columns->id);
    return n_found == 1 ||
           list_headings(&g_array_index(rows, CsvRow, columns->heading_row),
                         "it is not clear which column holds the students' ids",
                         "Name it with --id HEADING; if that line is a student, add a line of "
                         "headings above it",
                         error);
}

static void find_display(const GArray *rows, ClassColumns *columns)
{
    guint row = columns->heading_row;
    if (find_kind(rows, row, HEADING_FULL_NAME, &columns->display))
        return;
    int *last = find_kind(rows, row, HEADING_FIRST_NAME, &columns->display) ? &columns->last_name
                                                                            : &columns->display;
    if (!find_kind(rows, row, HEADING_LAST_NAME, last))
        find_kind(rows, row, HEADING_NAME, last);
}

gboolean class_columns_find(const GArray *rows, const char *id_heading, const char *display_heading,
                            ClassColumns *columns, GError **error)
{
    *columns = (ClassColumns){.heading_row = find_heading_row(rows, id_heading),
                              .display = NO_COLUMN,
                              .last_name = NO_COLUMN};
    const CsvRow *row = &g_array_index(rows, CsvRow, columns->heading_row);
    if (id_heading ? !find_stated(row, "--id", id_heading, &columns->id, error)
                   : !find_id(rows, columns, error))
        return FALSE;
    if (display_heading)
        return find_stated(row, "--display", display_heading, &columns->display, error);
    find_display(rows, columns);
    return TRUE;
}
