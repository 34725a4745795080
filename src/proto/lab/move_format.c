#include "proto/lab/move_format.h"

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
    gboolean is_distinctive = strlen(name) >= DISTINCTIVE_NAME_BYTES && g_ascii_isalpha(*name);
    return is_distinctive && is_inside(bytes, length, place, name);
}

static gboolean is_digit(const MoveFormat *format, char byte)
{
    return byte >= format->zero && byte <= format->zero + 9;
}

/* "P2:" is the player where a digit follows; alone, or as in "p2,1", it is a position. */
static gboolean is_short_seat(const MoveFormat *format, size_t place)
{
    const char *text = format->text;
    if (place != 1 || format->length < 4 || g_ascii_tolower(text[0]) != 'p' || text[2] != ':')
        return FALSE;
    return g_ascii_isdigit(text[format->length - 1]);
}

static gboolean find_digits(MoveFormat *format, const char *name)
{
    format->n_digits = 0;
    for (size_t i = 0; i < format->length; i++) {
        if (!is_digit(format, format->text[i]) || is_short_seat(format, i) ||
            is_in_a_name(format->text, format->length, i, name))
            continue;
        if (format->n_digits == G_N_ELEMENTS(format->places))
            return FALSE;
        format->places[format->n_digits++] = i;
    }
    return format->n_digits > 0;
}

/* Finds digits sent as raw bytes, as Python's bytes([row, column]) makes them. */
static gboolean find_raw_digits(MoveFormat *format)
{
    format->zero = '\0';
    return find_digits(format, "") && (size_t)format->n_digits == format->length;
}

gboolean move_format_learn(MoveFormat *format, const char *bytes, size_t length, const char *name)
{
    MoveFormat learnt = {.length = length, .zero = '0'};
    if (length > sizeof learnt.text)
        return FALSE;
    memcpy(learnt.text, bytes, length);
    gboolean is_move = find_digits(&learnt, name) || find_raw_digits(&learnt);
    if (is_move)
        *format = learnt;
    return is_move;
}

static gboolean is_digit_place(const MoveFormat *format, size_t place)
{
    return place == format->places[0] || place == format->places[format->n_digits - 1];
}

FormatMatch move_format_match(const MoveFormat *format, const char *bytes, size_t length)
{
    for (size_t i = 0; i < MIN(length, format->length); i++) {
        if (is_digit_place(format, i)
                ? !is_digit(format, bytes[i])
                : g_ascii_tolower(bytes[i]) != g_ascii_tolower(format->text[i]))
            return FORMAT_MISMATCH;
    }
    return length < format->length ? FORMAT_PARTIAL : FORMAT_COMPLETE;
}

MoveDigits move_format_digits(const MoveFormat *format, const char *move)
{
    MoveDigits digits = 0;
    for (int i = 0; i < format->n_digits; i++)
        digits = digits * 10 + (move[format->places[i]] - format->zero);
    return digits;
}

static gboolean is_all_moves(const MoveFormat *format, const char *bytes, size_t length)
{
    size_t at = 0;
    while (move_format_match(format, bytes + at, length - at) == FORMAT_COMPLETE)
        at += format->length;
    return move_format_match(format, bytes + at, length - at) == FORMAT_PARTIAL;
}

size_t move_format_find_last_moves(const MoveFormat *format, const char *bytes, size_t length,
                                   const char *name)
{
    /* Only a digit shows that a move has begun: a word may end as the fixed text starts. */
    for (size_t start = 0; start + format->places[0] < length; start++) {
        if (is_all_moves(format, bytes + start, length - start) &&
            !is_in_a_name(bytes, length, start + format->places[0], name))
            return start;
    }
    return length;
}

static gboolean is_lone(const MoveFormat *format, size_t place, char letter)
{
    return g_ascii_tolower(format->text[place]) == letter &&
           (place == 0 || !g_ascii_isalpha(format->text[place - 1])) &&
           (place + 1 == format->length || !g_ascii_isalpha(format->text[place + 1]));
}

/* In x=1,y=2 the first x of the y's own case is a coordinate. Returns its place, or the length. */
static size_t find_coordinate_x(const MoveFormat *format)
{
    for (size_t y = 0; y < format->length && format->n_digits == 2; y++) {
        for (size_t x = 0; x < format->length && is_lone(format, y, 'y'); x++) {
            if (is_lone(format, x, 'x') && format->text[x] + 1 == format->text[y])
                return x;
        }
    }
    return format->length;
}

MoveFormat move_format_for_reply(const MoveFormat *format)
{
    MoveFormat reply = *format;
    size_t coordinate = find_coordinate_x(format);
    for (size_t i = 0; i < format->length; i++) {
        /* In 1x2 it only parts the digits. */
        gboolean is_separator = i == format->places[0] + 1 && i + 1 == format->places[1];
        if (is_lone(format, i, 'x') && !is_separator && i != coordinate)
            reply.text[i] = format->text[i] == 'x' ? 'o' : 'O';
    }
    return reply;
}

void move_format_spell(MoveFormat *format, MoveDigits digits)
{
    for (int i = format->n_digits - 1; i >= 0; i--, digits /= 10)
        format->text[format->places[i]] = (char)(format->zero + digits % 10);
}

static gboolean spells_example(const Dialect *dialect, const MoveFormat *format)
{
    for (const char *const *cell = dialect_phrases(dialect, PHRASE_CELLS); *cell; cell++) {
        g_autofree char *message = g_strconcat(*cell, dialect->terminator, NULL);
        if (strlen(message) == format->length && memcmp(message, format->text, format->length) == 0)
            return TRUE;
    }
    return FALSE;
}

char *move_format_dialect_names(const MoveFormat *format)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; dialect_built_in_name(i); i++) {
        g_autoptr(Dialect) dialect = dialect_built_in(dialect_built_in_name(i));
        if (!dialect->is_auto && spells_example(dialect, format))
            g_string_append_printf(names, "%s%s", names->len ? " or " : "", dialect->name);
    }
    return g_string_free(names, names->len == 0);
}
