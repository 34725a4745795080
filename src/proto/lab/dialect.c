#include "proto/lab/dialect.h"

#include "base/error.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"

#include <string.h>

typedef struct {
    const char *name;
    const char *fallback; /* Its one message by default, or NULL for none. */
    guint fewest;
    guint most;
} PhraseField;

static const PhraseField fields[N_PHRASES] = {
    [PHRASE_GREETING] = {"greeting", NULL, 0, LIMIT_DIALECT_LIST_MESSAGES},
    [PHRASE_NAME] = {"name", DIALECT_NAME_MARK, 1, 1},
    [PHRASE_REPLY] = {"reply", DIALECT_HOST_MARK, 0, LIMIT_DIALECT_LIST_MESSAGES},
    [PHRASE_CELLS] = {"cells", NULL, DIALECT_CELLS, DIALECT_CELLS},
    [PHRASE_HOST_CELLS] = {"host_cells", NULL, DIALECT_CELLS, DIALECT_CELLS},
    [PHRASE_AFTER_MOVE] = {"after_move", NULL, 0, LIMIT_DIALECT_LIST_MESSAGES},
    [PHRASE_AFTER_LAST_MOVE] = {"after_last_move", NULL, 0, LIMIT_DIALECT_LIST_MESSAGES},
    [PHRASE_AGAIN] = {"again", "Play Again", 1, LIMIT_DIALECT_LIST_MESSAGES},
    [PHRASE_QUIT] = {"quit", "Fun Times", 1, LIMIT_DIALECT_LIST_MESSAGES},
    [PHRASE_AGAIN_REPLY] = {"again_reply", NULL, 0, LIMIT_DIALECT_LIST_MESSAGES},
};

static gboolean add_message(GStrvBuilder *messages, JsonNode *node, guint number, GError **error)
{
    const char *text = json_string_or(node, NULL);
    if (!text)
        return fail(error, "entry %u must be a string, in double quotes", number);
    if (!*text)
        return fail(error, "entry %u is empty, but a message must have some text", number);
    if (strlen(text) > LIMIT_DIALECT_MESSAGE_BYTES)
        return fail(error, "entry %u is too long: the limit is %d bytes", number,
                    LIMIT_DIALECT_MESSAGE_BYTES);
    g_strv_builder_add(messages, text);
    return TRUE;
}

/* A lone string stands for a list of one. */
static gboolean read_messages(Dialect *dialect, Phrase phrase, JsonNode *node, GError **error)
{
    const PhraseField *field = &fields[phrase];
    JsonArray *list = JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
    if (field->most == 1 && !json_string_or(node, NULL))
        return fail(error, "must be one string, such as \"%s\"", field->fallback);
    if (!list && (!json_string_or(node, NULL) || field->fewest > 1))
        return fail(error, "must be a list of strings, in [ and ]");
    guint count = list ? json_array_get_length(list) : 1;
    if (field->fewest == field->most && count != field->most)
        return fail(error, "has %u cells, and needs nine (%u), row by row", count, field->most);
    if (count < field->fewest || count > field->most)
        return fail(error, "has %u messages, and needs %u to %u", count, field->fewest,
                    field->most);

    g_autoptr(GStrvBuilder) messages = g_strv_builder_new();
    for (guint i = 0; i < count; i++) {
        if (!add_message(messages, list ? json_array_get_element(list, i) : node, i + 1, error))
            return FALSE;
    }
    dialect->phrases[phrase] = g_strv_builder_end(messages);
    return TRUE;
}

static gboolean read_terminator(Dialect *dialect, JsonNode *node, GError **error)
{
    const char *text = json_string_or(node, NULL);
    if (!text || strlen(text) > LIMIT_DIALECT_MESSAGE_BYTES)
        return fail(error, "must be a short string, such as \"\\n\"");
    dialect->terminator = g_strdup(text);
    return TRUE;
}

static gboolean read_gap(Dialect *dialect, JsonNode *node, GError **error)
{
    gboolean is_whole =
        JSON_NODE_HOLDS_VALUE(node) && json_node_get_value_type(node) == G_TYPE_INT64;
    gint64 gap_ms = is_whole ? json_node_get_int(node) : -1;
    if (gap_ms < 0 || gap_ms > LIMIT_DIALECT_GAP_MS)
        return fail(error, "must be a whole number from 0 to %d, without quotes",
                    LIMIT_DIALECT_GAP_MS);
    dialect->gap_ms = (int)gap_ms;
    return TRUE;
}

static gboolean read_first(Dialect *dialect, JsonNode *node, GError **error)
{
    const char *text = json_string_or(node, "");
    dialect->host_moves_first = g_ascii_strcasecmp(text, "host") == 0;
    if (!dialect->host_moves_first && g_ascii_strcasecmp(text, "client") != 0)
        return fail(error, "must be \"client\" or \"host\"");
    return TRUE;
}

static const struct {
    const char *name;
    gboolean (*read)(Dialect *dialect, JsonNode *node, GError **error);
} settings[] = {
    {"terminator", read_terminator},
    {"gap_ms", read_gap},
    {"first", read_first},
};

static gboolean read_field(Dialect *dialect, const char *key, JsonNode *node, GError **error)
{
    const char *known[N_PHRASES + G_N_ELEMENTS(settings) + 1] = {NULL};
    for (Phrase phrase = 0; phrase < N_PHRASES; phrase++) {
        known[phrase] = fields[phrase].name;
        if (g_str_equal(key, fields[phrase].name))
            return read_messages(dialect, phrase, node, error);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        known[N_PHRASES + i] = settings[i].name;
        if (g_str_equal(key, settings[i].name))
            return settings[i].read(dialect, node, error);
    }
    const char *similar = text_similar(key, known);
    return similar ? fail(error, "unknown field; the nearest is %s", similar)
                   : fail(error, "unknown field; noughts-dialect(5) lists the fields");
}

static gboolean read_fields(Dialect *dialect, JsonNode *root, GError **error)
{
    if (!JSON_NODE_HOLDS_OBJECT(root))
        return fail(error, "a dialect is one JSON object, such as {\"cells\": [\"1\", ...]}");
    JsonObjectIter members;
    const char *key = NULL;
    JsonNode *node = NULL;
    json_object_iter_init_ordered(&members, json_node_get_object(root));
    while (json_object_iter_next_ordered(&members, &key, &node)) {
        if (!read_field(dialect, key, node, error)) {
            g_autofree char *quoted = text_quote(key, -1);
            g_prefix_error(error, "%s: ", quoted);
            return FALSE;
        }
    }
    if (!dialect->phrases[PHRASE_CELLS])
        return fail(error, "\"cells\": missing; give the nine spellings of a move, row by row");
    return TRUE;
}

static void fill_defaults(Dialect *dialect)
{
    if (!dialect->phrases[PHRASE_HOST_CELLS])
        dialect->phrases[PHRASE_HOST_CELLS] = g_strdupv(dialect->phrases[PHRASE_CELLS]);
    for (Phrase phrase = 0; phrase < N_PHRASES; phrase++) {
        const char *fallback[] = {fields[phrase].fallback, NULL};
        if (!dialect->phrases[phrase])
            dialect->phrases[phrase] = g_strdupv((char **)fallback);
    }
    if (!dialect->terminator)
        dialect->terminator = g_strdup("");
}

/* Two messages that may arrive at the same point must differ, and case does not count. */
static gboolean check_distinct(const Dialect *dialect, Phrase one, Phrase other, GError **error)
{
    GStrv ones = dialect->phrases[one];
    GStrv others = dialect->phrases[other];
    for (guint i = 0; ones[i]; i++) {
        for (guint j = one == other ? i + 1 : 0; others[j]; j++) {
            if (g_ascii_strcasecmp(ones[i], others[j]) != 0)
                continue;
            g_autofree char *quoted = text_quote(ones[i], -1);
            if (one == other)
                return fail(error, "\"%s\": cells %u and %u are alike: both are %s",
                            fields[one].name, i + 1, j + 1, quoted);
            return fail(error, "\"%s\": %s is also in \"%s\", so the two are alike",
                        fields[one].name, quoted, fields[other].name);
        }
    }
    return TRUE;
}

/* Whether the text's end would be read as part of the terminator, as in "a," before ",,". A reader
 * also takes \r\n for \n. */
static gboolean runs_into_terminator(const char *text, const char *terminator)
{
    g_autofree char *framed = g_strconcat(text, terminator, NULL);
    return (*terminator && strstr(framed, terminator) != framed + strlen(text)) ||
           (*terminator == '\n' && g_str_has_suffix(text, "\r"));
}

static gboolean check_message(const Dialect *dialect, Phrase phrase, const char *text,
                              GError **error)
{
    g_autofree char *quoted = text_quote(text, -1);
    if (*dialect->terminator && strstr(text, dialect->terminator))
        return fail(error, "\"%s\": %s holds the terminator, which is added for you",
                    fields[phrase].name, quoted);
    if (runs_into_terminator(text, dialect->terminator))
        return fail(error, "\"%s\": the end of %s would be read as part of the terminator",
                    fields[phrase].name, quoted);
    if (phrase == PHRASE_GREETING && strstr(text, DIALECT_NAME_MARK))
        return fail(error, "\"greeting\": %s is sent before the client's name is known", quoted);
    if (strstr(text, DIALECT_NAME_MARK DIALECT_NAME_MARK) ||
        strstr(text, DIALECT_HOST_MARK DIALECT_HOST_MARK))
        return fail(error, "\"%s\": %s has a name twice in a row, so nothing shows where it ends",
                    fields[phrase].name, quoted);
    const char *name_message = dialect->phrases[PHRASE_NAME][0] ?: "";
    if (strstr(text, DIALECT_NAME_MARK) && !strstr(name_message, DIALECT_NAME_MARK))
        return fail(error, "\"%s\": %s needs the client's name, but \"name\" does not send it",
                    fields[phrase].name, quoted);
    return TRUE;
}

static gboolean check_consistency(const Dialect *dialect, GError **error)
{
    for (Phrase phrase = 0; phrase < N_PHRASES; phrase++) {
        for (GStrv text = dialect->phrases[phrase]; *text; text++) {
            if (!check_message(dialect, phrase, *text, error))
                return FALSE;
        }
    }
    return check_distinct(dialect, PHRASE_CELLS, PHRASE_CELLS, error) &&
           check_distinct(dialect, PHRASE_HOST_CELLS, PHRASE_HOST_CELLS, error) &&
           check_distinct(dialect, PHRASE_AGAIN, PHRASE_QUIT, error);
}

Dialect *dialect_parse(const char *name, const char *text, GError **error)
{
    g_autoptr(Dialect) dialect = g_atomic_rc_box_new0(Dialect);
    dialect->name = g_strdup(name);
    dialect->gap_ms = DIALECT_DEFAULT_GAP_MS;
    g_autoptr(JsonNode) root = json_read(text, error);
    if (root && read_fields(dialect, root, error)) {
        fill_defaults(dialect);
        if (check_consistency(dialect, error))
            return g_steal_pointer(&dialect);
    }
    g_prefix_error(error, "%s: ", name);
    return NULL;
}

Dialect *dialect_ref(Dialect *dialect)
{
    return g_atomic_rc_box_acquire(dialect);
}

static void clear(void *data)
{
    Dialect *dialect = data;
    for (Phrase phrase = 0; phrase < N_PHRASES; phrase++)
        g_strfreev(dialect->phrases[phrase]);
    g_free(dialect->terminator);
    g_free(dialect->name);
}

void dialect_unref(Dialect *dialect)
{
    g_atomic_rc_box_release_full(dialect, clear);
}

gboolean dialect_host_speaks_first(const Dialect *dialect)
{
    return dialect->phrases[PHRASE_GREETING][0] != NULL;
}

const char *const *dialect_phrases(const Dialect *dialect, Phrase phrase)
{
    return (const char *const *)dialect->phrases[phrase];
}

const char *dialect_field_name(Phrase phrase)
{
    return fields[phrase].name;
}

int dialect_gap_ms(const Dialect *dialect)
{
    return *dialect->terminator ? 0 : dialect->gap_ms;
}
