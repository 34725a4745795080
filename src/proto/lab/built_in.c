/* The built-in dialects, and their list for --list-dialects. */
#include "proto/lab/dialect.h"

#define LIST_ROW "%-8s %-19s %s\n"

typedef struct {
    const char *name;
    int base;              /* What the first cell, row or column is called. */
    const char *separator; /* Between row and column; NULL where a cell is one digit. */
    gboolean is_lines;
    gboolean is_auto;
    const char *summary;
} BuiltInDialect;

static const BuiltInDialect built_ins[] = {
    {"auto", 1, .is_auto = TRUE, .summary = "worked out by the server from the client's moves"},
    {"lines", 1, .is_lines = TRUE, .summary = "one message on each line, for netcat and telnet"},
    {"digits1", 1, .summary = "one digit, from 1"},
    {"digits0", 0, .summary = "one digit, from 0"},
    {"comma1", 1, ",", .summary = "row, comma, column, from 1"},
    {"comma0", 0, ",", .summary = "row, comma, column, from 0"},
    {"pair1", 1, "", .summary = "row and column, from 1"},
    {"pair0", 0, "", .summary = "row and column, from 0"},
    {"space1", 1, " ", .summary = "row, space, column, from 1"},
    {"space0", 0, " ", .summary = "row, space, column, from 0"},
};

static void append_cell(GString *text, const BuiltInDialect *built_in, int cell, const char *end)
{
    int base = built_in->base;
    if (built_in->separator)
        g_string_append_printf(text, "\"%d%s%d%s\"", cell / 3 + base, built_in->separator,
                               cell % 3 + base, end);
    else
        g_string_append_printf(text, "\"%d%s\"", cell + base, end);
}

static Dialect *make(const BuiltInDialect *built_in)
{
    g_autoptr(GString) text = g_string_new("{\"cells\": [");
    for (int cell = 0; cell < DIALECT_CELLS; cell++) {
        append_cell(text, built_in, cell, "");
        g_string_append_c(text, cell + 1 < DIALECT_CELLS ? ',' : ']');
    }
    if (built_in->is_lines)
        g_string_append(text, ", \"terminator\": \"\\n\","
                              "\"again\": [\"Play Again\", \"again\", \"yes\", \"y\"],"
                              "\"quit\": [\"Fun Times\", \"quit\", \"no\", \"n\"]");
    g_string_append_c(text, '}');

    Dialect *dialect = dialect_parse(built_in->name, text->str, NULL);
    dialect->is_auto = built_in->is_auto;
    dialect->can_refuse = built_in->is_lines;
    return dialect;
}

Dialect *dialect_built_in(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(built_ins); i++) {
        if (g_ascii_strcasecmp(name, built_ins[i].name) == 0)
            return make(&built_ins[i]);
    }
    return NULL;
}

const char *dialect_built_in_name(size_t index)
{
    return index < G_N_ELEMENTS(built_ins) ? built_ins[index].name : NULL;
}

char *dialect_list_text(void)
{
    GString *list = g_string_new(NULL);
    g_string_append_printf(list, LIST_ROW, "DIALECT", "EXAMPLE", "A MOVE IS");
    for (size_t i = 0; i < G_N_ELEMENTS(built_ins); i++) {
        const BuiltInDialect *built_in = &built_ins[i];
        const char *end = built_in->is_lines ? "\\n" : "";
        g_autoptr(GString) example = g_string_new(NULL);
        append_cell(example, built_in, 0, end);
        g_string_append(example, " ... ");
        append_cell(example, built_in, DIALECT_CELLS - 1, end);
        g_string_append_printf(list, LIST_ROW, built_in->name,
                               built_in->is_auto ? "\"5\", \"1,1\", \"b4\"" : example->str,
                               built_in->summary);
    }
    g_string_append(list, "\nAny other format is a JSON file: see noughts-dialect(5).\n");
    return g_string_free(list, FALSE);
}
