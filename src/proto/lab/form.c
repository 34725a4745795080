#include "proto/lab/form.h"

#include "proto/lab/dialect.h"

#include <string.h>

static gboolean is_inside(const char *bytes, size_t length, size_t place, const char *word)
{
    size_t size = strlen(word);
    for (size_t start = place + 1 > size ? place + 1 - size : 0; start <= place; start++) {
        if (start + size <= length && g_ascii_strncasecmp(bytes + start, word, size) == 0)
            return TRUE;
    }
    return FALSE;
}

/* A name shorter than this, such as b3, is more likely a move that happens to match it. */
#define TELLING_NAME_BYTES 3

static gboolean is_in_a_name(const char *bytes, size_t length, size_t place, const char *name)
{
    gboolean is_telling = strlen(name) >= TELLING_NAME_BYTES && g_ascii_isalpha(*name);
    return (is_telling && is_inside(bytes, length, place, name)) ||
           is_inside(bytes, length, place, "player1") || is_inside(bytes, length, place, "player2");
}

gboolean form_learn(Form *form, const char *bytes, size_t length, const char *name)
{
    Form learnt = {.length = length};
    if (length > sizeof learnt.text)
        return FALSE;
    memcpy(learnt.text, bytes, length);
    for (size_t i = 0; i < length; i++) {
        if (!g_ascii_isdigit(bytes[i]) || is_in_a_name(bytes, length, i, name))
            continue;
        if (learnt.n_digits == G_N_ELEMENTS(learnt.places))
            return FALSE;
        learnt.places[learnt.n_digits++] = i;
    }
    if (learnt.n_digits > 0)
        *form = learnt;
    return learnt.n_digits > 0;
}

static gboolean is_digit_place(const Form *form, size_t place)
{
    return place == form->places[0] || place == form->places[form->n_digits - 1];
}

Fit form_fit(const Form *form, const char *bytes, size_t length)
{
    for (size_t i = 0; i < MIN(length, form->length); i++) {
        if (is_digit_place(form, i) ? !g_ascii_isdigit(bytes[i])
                                    : g_ascii_tolower(bytes[i]) != g_ascii_tolower(form->text[i]))
            return FIT_NONE;
    }
    return length < form->length ? FIT_PARTLY : FIT_WHOLE;
}

Digits form_digits(const Form *form, const char *move)
{
    Digits digits = 0;
    for (int i = 0; i < form->n_digits; i++)
        digits = digits * 10 + g_ascii_digit_value(move[form->places[i]]);
    return digits;
}

static gboolean is_all_moves(const Form *form, const char *bytes, size_t length)
{
    size_t at = 0;
    while (form_fit(form, bytes + at, length - at) == FIT_WHOLE)
        at += form->length;
    return form_fit(form, bytes + at, length - at) == FIT_PARTLY;
}

size_t form_find_last_moves(const Form *form, const char *bytes, size_t length, const char *name)
{
    /* Only a digit shows that a move has begun: a word may end as the fixed text starts. */
    for (size_t start = 0; start + form->places[0] < length; start++) {
        if (is_all_moves(form, bytes + start, length - start) &&
            !is_in_a_name(bytes, length, start + form->places[0], name))
            return start;
    }
    return length;
}

static gboolean is_lone(const Form *form, size_t place, char letter)
{
    return g_ascii_tolower(form->text[place]) == letter &&
           (place == 0 || !g_ascii_isalpha(form->text[place - 1])) &&
           (place + 1 == form->length || !g_ascii_isalpha(form->text[place + 1]));
}

Form form_for_reply(const Form *form)
{
    Form reply = *form;
    for (size_t i = 0; i < form->length; i++) {
        /* Beside a y it is a coordinate, as in x=1,y=2; in 1x2 it only parts the digits. */
        if (is_lone(form, i, 'y') && form->n_digits == 2)
            return *form;
        gboolean is_separator = i == form->places[0] + 1 && i + 1 == form->places[1];
        if (is_lone(form, i, 'x') && !is_separator)
            reply.text[i] = form->text[i] == 'x' ? 'o' : 'O';
    }
    return reply;
}

void form_spell(Form *form, Digits digits)
{
    for (int i = form->n_digits - 1; i >= 0; i--, digits /= 10)
        form->text[form->places[i]] = (char)('0' + digits % 10);
}

static gboolean spells_example(const Dialect *dialect, const Form *form)
{
    for (const char *const *cell = dialect_phrases(dialect, PHRASE_CELLS); *cell; cell++) {
        g_autofree char *message = g_strconcat(*cell, dialect_terminator(dialect), NULL);
        if (strlen(message) == form->length && memcmp(message, form->text, form->length) == 0)
            return TRUE;
    }
    return FALSE;
}

char *form_dialect_names(const Form *form)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; dialect_built_in_name(i); i++) {
        g_autoptr(Dialect) dialect = dialect_built_in(dialect_built_in_name(i));
        if (!dialect_is_auto(dialect) && spells_example(dialect, form))
            g_string_append_printf(names, "%s%s", names->len ? " or " : "", dialect_name(dialect));
    }
    return g_string_free(names, names->len == 0);
}
