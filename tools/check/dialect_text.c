#include "tools/check/dialect_text.h"

#include "base/json.h"
#include "base/name.h"
#include "proto/lab/guess.h"

void changes_clear(Changes *changes)
{
    for (Phrase phrase = 0; phrase < N_PHRASES; phrase++)
        g_clear_pointer(&changes->phrases[phrase], g_strfreev);
}

static void append_string(GString *out, const char *text)
{
    g_autoptr(JsonBuilder) builder = json_builder_new();
    json_open_array(builder, NULL);
    json_put_text(builder, NULL, text);
    json_builder_end_array(builder);
    g_autofree char *list = json_render(builder);
    g_string_append_len(out, list + 1, (gssize)strlen(list) - 2);
}

static void begin_field(GString *out, const char *name)
{
    g_string_append_printf(out, "%s\n  \"%s\": ", out->len > 1 ? "," : "", name);
}

static void append_phrases(GString *out, Phrase phrase, const char *const *texts)
{
    begin_field(out, dialect_field_name(phrase));
    if (phrase == PHRASE_NAME) {
        append_string(out, texts[0]);
        return;
    }
    g_string_append_c(out, '[');
    for (size_t i = 0; texts[i]; i++) {
        g_string_append(out, i ? ", " : "");
        append_string(out, texts[i]);
    }
    g_string_append_c(out, ']');
}

static const char *const *phrases_of(const Dialect *base, const Changes *changes, Phrase phrase)
{
    return (const char *const *)changes->phrases[phrase] ?: dialect_phrases(base, phrase);
}

char *dialect_text(const Dialect *base, const Changes *changes)
{
    g_autoptr(Dialect) plain = dialect_built_in("digits1");
    GString *out = g_string_new("{");
    for (Phrase phrase = 0; phrase < N_PHRASES; phrase++) {
        const char *const *texts = phrases_of(base, changes, phrase);
        const char *const *usual = phrase == PHRASE_HOST_CELLS
                                       ? phrases_of(base, changes, PHRASE_CELLS)
                                       : dialect_phrases(plain, phrase);
        if (phrase == PHRASE_CELLS || !g_strv_equal(texts, usual))
            append_phrases(out, phrase, texts);
    }
    const char *terminator = changes->terminator ?: dialect_terminator(base);
    if (*terminator) {
        begin_field(out, "terminator");
        append_string(out, terminator);
    } else if (dialect_gap_ms(base) != DIALECT_DEFAULT_GAP_MS) {
        begin_field(out, "gap_ms");
        g_string_append_printf(out, "%d", dialect_gap_ms(base));
    }
    if (dialect_host_moves_first(base)) {
        begin_field(out, "first");
        append_string(out, "host");
    }
    g_string_append(out, "\n}\n");
    return g_string_free(out, FALSE);
}

Dialect *dialect_changed(const Dialect *base, const Changes *changes, GError **error)
{
    g_autofree char *text = dialect_text(base, changes);
    return dialect_parse("the learnt dialect", text, error);
}

GStrv dialect_cells_in_form(Form form, int base)
{
    if (form.zero != '0' || !g_utf8_validate_len(form.text, form.length, NULL))
        return NULL;
    Guess guess = guess_start(form.n_digits);
    GStrv cells = g_new0(char *, DIALECT_CELLS + 1);
    for (Move cell = 0; cell < DIALECT_CELLS; cell++) {
        form_spell(&form, guess_digits_of(&guess, base, cell));
        cells[cell] = g_strndup(form.text, form.length);
    }
    return cells;
}

static gboolean departs(const Dialect *dialect, const Dialect *plain, Phrase phrase)
{
    const char *const *own = dialect_phrases(dialect, phrase);
    const char *labs = dialect_phrases(plain, phrase)[0];
    if (phrase == PHRASE_CELLS || phrase == PHRASE_HOST_CELLS)
        return FALSE;
    if (!own[0] || !labs)
        return own[0] != labs;
    if (phrase == PHRASE_REPLY)
        return own[1] || !(g_str_equal(own[0], labs) || name_equal(own[0], HOUSE_NAME));
    if (phrase == PHRASE_NAME && name_is_well_formed(own[0]))
        return FALSE;
    return g_ascii_strcasecmp(own[0], labs) != 0;
}

char *dialect_departures(const Dialect *dialect)
{
    g_autoptr(Dialect) plain = dialect_built_in("digits1");
    GString *fields = g_string_new(dialect_host_moves_first(dialect) ? "first" : "");
    for (Phrase phrase = 0; phrase < N_PHRASES; phrase++) {
        if (departs(dialect, plain, phrase))
            g_string_append_printf(fields, "%s%s", fields->len ? ", " : "",
                                   dialect_field_name(phrase));
    }
    return g_string_free(fields, fields->len == 0);
}
