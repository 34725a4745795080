#include "base/name.h"

#include "base/error.h"

#include <string.h>

#define WORD_SEPARATORS " \t\r\n-_.,'!"
#define HASH_DIGITS 6

gboolean name_is_well_formed(const char *name)
{
    size_t length = 0;
    while (g_ascii_isalnum(name[length]))
        length++;
    return name[length] == '\0' && length >= 1 && length <= LIMIT_NAME_BYTES;
}

gboolean name_is_reserved(const char *name)
{
    return name_equal(name, HOUSE_NAME) || name_equal(name, "house") || name_equal(name, "anyone");
}

gboolean name_check(const char *name, GError **error)
{
    if (!name_is_well_formed(name))
        return fail(error, "a name is 1 to %d letters and digits (a-z, 0-9), with no spaces",
                    LIMIT_NAME_BYTES);
    if (name_is_reserved(name))
        return fail(error, "the name %s is reserved; choose another", name);
    return TRUE;
}

/* NULL if there is no Latin spelling. */
static char *transliterate(gunichar letter)
{
    /* GLib has Cyrillic in its Ukrainian table alone. */
    static const char *const tables[] = {"C", "uk"};
    char utf8[8] = {0};
    g_unichar_to_utf8(letter, utf8);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autofree char *ascii = g_str_to_ascii(utf8, tables[i]);
        if (!strchr(ascii, '?'))
            return g_steal_pointer(&ascii);
    }
    return NULL;
}

/* Returns whether the spelling keeps the character apart from others. */
static gboolean append_spelling(GString *name, gunichar character)
{
    g_autofree char *ascii = transliterate(character);
    if (!ascii && (g_unichar_isalnum(character) || g_unichar_ismark(character))) {
        g_string_append_printf(name, "u%04X", character);
        return TRUE;
    }
    gboolean is_kept = ascii != NULL;
    for (const char *c = ascii ?: ""; *c; c++) {
        if (g_ascii_isalnum(*c))
            g_string_append_c(name, *c);
        else if (!strchr(WORD_SEPARATORS, *c))
            is_kept = FALSE;
    }
    return is_kept;
}

void name_from_text(const char *text, char name[NAME_SIZE])
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *composed = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
    g_autoptr(GString) spelled = g_string_new(NULL);
    gboolean is_whole = TRUE;
    for (const char *c = composed; *c; c = g_utf8_next_char(c))
        is_whole &= append_spelling(spelled, g_utf8_get_char(c));
    if (is_whole && spelled->len <= LIMIT_NAME_BYTES) {
        g_strlcpy(name, spelled->str, NAME_SIZE);
        return;
    }
    g_autofree char *folded =
        g_utf8_validate(text, -1, NULL) ? g_utf8_casefold(composed, -1) : g_ascii_strdown(text, -1);
    g_autofree char *hash =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, g_strstrip(folded), -1);
    g_snprintf(name, NAME_SIZE, "%.*s%.*s", LIMIT_NAME_BYTES - HASH_DIGITS,
               spelled->len ? spelled->str : GUEST_NAME, HASH_DIGITS, hash);
}

guint name_hash(gconstpointer name)
{
    guint hash = 5381;
    for (const char *c = name; *c; c++)
        hash = hash * 33 + (guchar)g_ascii_tolower(*c);
    return hash;
}

gboolean name_equal(gconstpointer a, gconstpointer b)
{
    return g_ascii_strcasecmp(a, b) == 0;
}
