#include "proto/line.h"

#include "base/lab_code.h"
#include "base/text.h"

#include <string.h>

#define BLANKS " \t"
#define TEXT_FIELD "text="

static char *cut_item(char **rest)
{
    char *item = *rest + strspn(*rest, BLANKS);
    gboolean runs_to_end = g_ascii_strncasecmp(item, TEXT_FIELD, strlen(TEXT_FIELD)) == 0;
    char *end = item + (runs_to_end ? strlen(item) : strcspn(item, BLANKS));
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return item;
}

gboolean line_parse(char *text, Line *line)
{
    char *word = cut_item(&text);
    for (char *c = word; *c; c++)
        *c = g_ascii_tolower(*c);
    line->word = word;
    line->n_arguments = line->n_fields = 0;

    for (char *item = cut_item(&text); *item; item = cut_item(&text)) {
        char *equals = strchr(item, '=');
        if ((equals ? line->n_fields : line->n_arguments) == LINE_MAX_ITEMS)
            return FALSE;
        if (equals) {
            *equals = '\0';
            line->fields[line->n_fields++] = (LineField){item, equals + 1};
        } else {
            line->arguments[line->n_arguments++] = item;
        }
    }
    return TRUE;
}

const char *line_field(const Line *line, const char *key)
{
    for (int i = 0; i < line->n_fields; i++) {
        if (g_ascii_strcasecmp(line->fields[i].key, key) == 0)
            return line->fields[i].value;
    }
    return NULL;
}

gboolean line_number(const Line *line, const char *key, guint64 *number)
{
    const char *value = line_field(line, key);
    return value && text_to_number(value, 0, G_MAXINT64, number, NULL);
}

static size_t secret_key_length(const char *bytes, size_t length)
{
    static const char *const keys[] = {"token=", "resume="};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        size_t key_length = strlen(keys[i]);
        if (length >= key_length && g_ascii_strncasecmp(bytes, keys[i], key_length) == 0)
            return key_length;
    }
    return 0;
}

GString *line_without_tokens(const char *bytes, size_t length)
{
    GString *shown = g_string_sized_new(length);
    for (size_t i = 0; i < length;) {
        size_t key_length = secret_key_length(bytes + i, length - i);
        if (!key_length) {
            g_string_append_c(shown, bytes[i++]);
            continue;
        }
        g_string_append_len(shown, bytes + i, (gssize)key_length);
        g_string_append(shown, "***");
        while (i < length && !g_ascii_isspace(bytes[i]))
            i++;
    }
    return shown;
}

static GString *without_secrets(const char *bytes, size_t length)
{
    GString *shown = line_without_tokens(bytes, length);
    lab_code_hide(shown);
    return shown;
}

char *line_for_trace(const char *bytes, size_t length)
{
    g_autoptr(GString) shown = without_secrets(bytes, length);
    return text_escape(shown->str, (gssize)shown->len);
}

char *line_quote(const char *bytes, size_t length)
{
    g_autoptr(GString) shown = without_secrets(bytes, length);
    return text_quote(shown->str, (gssize)shown->len);
}
