#include "base/name.h"

#include "base/error.h"

#include <string.h>

#define WORD_SEPARATORS " \t\r\n-_.,'!"
#define HASH_DIGITS 6
#define FIRST_HANGUL_SYLLABLE 0xAC00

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

/* GLib lacks Greek and some Russian letters, and spells a few others as only Ukrainian does. */
static char *transliterate_by_table(gunichar letter)
{
    static const gunichar letters[] = U"αβγδεζηθικλμνξοπρςστυφχψωгиыэёъь";
    static const char *const spellings[G_N_ELEMENTS(letters) - 1] = {
        "a", "v", "g", "d", "e", "z", "i",  "th", "i", "k", "l", "m", "n", "x",  "o", "p",
        "r", "s", "s", "t", "y", "f", "ch", "ps", "o", "g", "i", "y", "e", "yo", "",  ""};
    gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH] = {g_unichar_tolower(letter)};
    if (g_unichar_get_script(letter) == G_UNICODE_SCRIPT_GREEK)
        g_unichar_fully_decompose(parts[0], FALSE, parts, G_N_ELEMENTS(parts));
    for (size_t i = 0; letters[i]; i++) {
        if (letters[i] != parts[0])
            continue;
        char *spelling = g_strdup(spellings[i]);
        if (g_unichar_isupper(letter))
            *spelling = g_ascii_toupper(*spelling);
        return spelling;
    }
    return NULL;
}

/* Unicode orders the Korean syllables by first consonant, then vowel, then last consonant. */
static char *transliterate_hangul(gunichar syllable)
{
    static const char *const firsts[] = {"G",  "Kk", "N", "D",  "Tt", "R", "M", "B", "Pp", "S",
                                         "Ss", "",   "J", "Jj", "Ch", "K", "T", "P", "H"};
    static const char *const vowels[] = {"a",  "ae", "ya", "yae", "eo", "e",  "yeo",
                                         "ye", "o",  "wa", "wae", "oe", "yo", "u",
                                         "wo", "we", "wi", "yu",  "eu", "ui", "i"};
    static const char *const lasts[] = {"",   "k",  "kk", "ks", "n",  "nj", "nh", "d", "l",  "lg",
                                        "lm", "lb", "ls", "lt", "lp", "lh", "m",  "b", "bs", "s",
                                        "ss", "ng", "j",  "ch", "k",  "t",  "p",  "h"};
    size_t index = syllable - FIRST_HANGUL_SYLLABLE;
    size_t pair = index / G_N_ELEMENTS(lasts);
    if (syllable < FIRST_HANGUL_SYLLABLE || pair >= G_N_ELEMENTS(firsts) * G_N_ELEMENTS(vowels))
        return NULL;
    return g_strconcat(firsts[pair / G_N_ELEMENTS(vowels)], vowels[pair % G_N_ELEMENTS(vowels)],
                       lasts[index % G_N_ELEMENTS(lasts)], NULL);
}

/* NULL if there is no Latin spelling. */
static char *transliterate(gunichar letter)
{
    char *own = transliterate_by_table(letter) ?: transliterate_hangul(letter);
    if (own)
        return own;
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
