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

static gboolean is_in_a_name(const char *bytes, size_t length, size_t place, const char *name)
{
    static const char *const seats[] = {"player1",  "player2",  "player 1",
                                        "player 2", "player_1", "player_2"};
    for (size_t i = 0; i < G_N_ELEMENTS(seats); i++) {
        if (is_inside(bytes, length, place, seats[i]))
            return TRUE;
    }
    gboolean is_telling = strlen(name) >= FORM_TELLING_NAME_BYTES && g_ascii_isalpha(*name);
    return is_telling && is_inside(bytes, length, place, name);
}

static gboolean is_digit(const Form *form, char byte)
{
    return byte >= form->zero && byte <= form->zero + 9;
}

/* "P2:" is the player where a digit follows; alone, or as in "p2,1", it is a position. */
static gboolean is_short_seat(const Form *form, size_t place)
{
    const char *text = form->text;
    if (place != 1 || form->length < 4 || g_ascii_tolower(text[0]) != 'p' || text[2] != ':')
        return FALSE;
    return g_ascii_isdigit(text[form->length - 1]);
}

static gboolean find_digits(Form *form, const char *name)
{
    form->n_digits = 0;
    for (size_t i = 0; i < form->length; i++) {
        if (!is_digit(form, form->text[i]) || is_short_seat(form, i) ||
            is_in_a_name(form->text, form->length, i, name))
            continue;
        if (form->n_digits == G_N_ELEMENTS(form->places))
            return FALSE;
        form->places[form->n_digits++] = i;
    }
    return form->n_digits > 0;
}

/* As bytes([row, column]) makes them. */
static gboolean find_raw_digits(Form *form)
{
    form->zero = '\0';
    return find_digits(form, "") && (size_t)form->n_digits == form->length;
}

gboolean form_learn(Form *form, const char *bytes, size_t length, const char *name)
{
    Form learnt = {.length = length, .zero = '0'};
    if (length > sizeof learnt.text)
        return FALSE;
    memcpy(learnt.text, bytes, length);
    gboolean is_move = find_digits(&learnt, name) || find_raw_digits(&learnt);
    if (is_move)
        *form = learnt;
    return is_move;
}

static gboolean is_digit_place(const Form *form, size_t place)
{
    return place == form->places[0] || place == form->places[form->n_digits - 1];
}

Fit form_fit(const Form *form, const char *bytes, size_t length)
{
    for (size_t i = 0; i < MIN(length, form->length); i++) {
        if (is_digit_place(form, i) ? !is_digit(form, bytes[i])
                                    : g_ascii_tolower(bytes[i]) != g_ascii_tolower(form->text[i]))
            return FIT_NONE;
    }
    return length < form->length ? FIT_PARTLY : FIT_WHOLE;
}

Digits form_digits(const Form *form, const char *move)
{
    Digits digits = 0;
    for (int i = 0; i < form->n_digits; i++)
        digits = digits * 10 + (move[form->places[i]] - form->zero);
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

/* In x=1,y=2 the first x of the y's own case is a coordinate. Returns its place, or the length. */
static size_t find_coordinate_x(const Form *form)
{
    for (size_t y = 0; y < form->length && form->n_digits == 2; y++) {
        for (size_t x = 0; x < form->length && is_lone(form, y, 'y'); x++) {
            if (is_lone(form, x, 'x') && form->text[x] + 1 == form->text[y])
                return x;
        }
    }
    return form->length;
}

Form form_for_reply(const Form *form)
{
    Form reply = *form;
    size_t coordinate = find_coordinate_x(form);
    for (size_t i = 0; i < form->length; i++) {
        /* In 1x2 it only parts the digits. */
        gboolean is_separator = i == form->places[0] + 1 && i + 1 == form->places[1];
        if (is_lone(form, i, 'x') && !is_separator && i != coordinate)
            reply.text[i] = form->text[i] == 'x' ? 'o' : 'O';
    }
    return reply;
}

void form_spell(Form *form, Digits digits)
{
    for (int i = form->n_digits - 1; i >= 0; i--, digits /= 10)
        form->text[form->places[i]] = (char)(form->zero + digits % 10);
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
