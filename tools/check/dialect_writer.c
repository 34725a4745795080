#include "tools/check/dialect_writer.h"

#include "base/json_writer.h"
#include "base/name.h"
#include "proto/lab/guess.h"

void dialect_changes_clear(DialectChanges *changes)
{
    for (Phrase phrase = 0; phrase < N_PHRASES; phrase++)
        g_clear_pointer(&changes->phrases[phrase], g_strfreev);
}

static void put_phrases(JsonWriter *json, Phrase phrase, const char *const *texts)
{
    if (phrase == PHRASE_NAME) {
        json_put_text(json, dialect_field_name(phrase), texts[0]);
        return;
    }
    json_open_array(json, dialect_field_name(phrase));
    for (size_t i = 0; texts[i]; i++)
        json_put_text(json, NULL, texts[i]);
    json_close(json);
}

static const char *const *phrases_of(const Dialect *base, const DialectChanges *changes,
                                     Phrase phrase)
{
    return (const char *const *)changes->phrases[phrase] ?: dialect_phrases(base, phrase);
}

char *dialect_text(const Dialect *base, const DialectChanges *changes)
{
    g_autoptr(Dialect) plain = dialect_built_in("digits1");
    g_autoptr(JsonWriter) json = json_begin_multiline(NULL);
    for (Phrase phrase = 0; phrase < N_PHRASES; phrase++) {
        const char *const *texts = phrases_of(base, changes, phrase);
        const char *const *usual = phrase == PHRASE_HOST_CELLS
                                       ? phrases_of(base, changes, PHRASE_CELLS)
                                       : dialect_phrases(plain, phrase);
        if (phrase == PHRASE_CELLS || !g_strv_equal(texts, usual))
            put_phrases(json, phrase, texts);
    }
    const char *terminator = changes->terminator ?: base->terminator;
    if (*terminator)
        json_put_text(json, "terminator", terminator);
    else if (dialect_gap_ms(base) != DIALECT_DEFAULT_GAP_MS)
        json_put_int(json, "gap_ms", dialect_gap_ms(base));
    if (base->host_moves_first || changes->host_moves_first)
        json_put_text(json, "first", "host");
    return g_strconcat(json_end(json), "\n", NULL);
}

Dialect *dialect_changed(const Dialect *base, const DialectChanges *changes, GError **error)
{
    g_autofree char *text = dialect_text(base, changes);
    return dialect_parse("the learnt dialect", text, error);
}

GStrv dialect_cells_in_format(MoveFormat format, int base)
{
    if (format.zero != '0' || !g_utf8_validate_len(format.text, format.length, NULL))
        return NULL;
    NumberingGuess guess = guess_start(format.n_digits);
    GStrv cells = g_new0(char *, DIALECT_CELLS + 1);
    for (Move cell = 0; cell < DIALECT_CELLS; cell++) {
        move_format_spell(&format, guess_digits_of(&guess, base, cell));
        cells[cell] = g_strndup(format.text, format.length);
    }
    return cells;
}

static gboolean is_nonstandard(const Dialect *dialect, const Dialect *plain, Phrase phrase)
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

char *dialect_nonstandard_fields(const Dialect *dialect)
{
    g_autoptr(Dialect) plain = dialect_built_in("digits1");
    GString *fields = g_string_new(dialect->host_moves_first ? "first" : "");
    for (Phrase phrase = 0; phrase < N_PHRASES; phrase++) {
        if (is_nonstandard(dialect, plain, phrase))
            g_string_append_printf(fields, "%s%s", fields->len ? ", " : "",
                                   dialect_field_name(phrase));
    }
    return g_string_free(fields, fields->len == 0);
}
