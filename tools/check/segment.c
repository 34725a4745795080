#include "tools/check/segment.h"

#include "tools/check/cell_words.h"

#include <string.h>

#define MOST_SHAPES 24
#define SHAPE_TURNS 40       /* The first turns are enough to choose a shape by. */
#define UNMISTAKABLE_SHAPE 3 /* A move of this length is not the end of a name. */

/* All that one side sent before the other spoke. */
typedef struct {
    LabSide side;
    GString *text;
    GByteArray *ends; /* For each byte, the Boundary after it. */
    gboolean is_greeting;
    gboolean starts_with_name;
} Turn;

typedef enum {
    BOUNDARY_NONE,
    BOUNDARY_QUICK, /* The next read came at once. */
    BOUNDARY_PAUSE,
} Boundary;

/* An example of a move, whose digits may be any. It is NULL for cells in words. */
typedef struct {
    const char *example;
    size_t length;
    gboolean has_pause;
    int n_turns; /* In which it is found. */
} Shape;

static void turn_clear(void *data)
{
    Turn *turn = data;
    g_string_free(turn->text, TRUE);
    g_byte_array_unref(turn->ends);
}

static Turn *turn_at(GArray *turns, guint index)
{
    return &g_array_index(turns, Turn, index);
}

static GArray *gather_turns(const Transcript *transcript)
{
    GArray *turns = g_array_new(FALSE, FALSE, sizeof(Turn));
    g_array_set_clear_func(turns, turn_clear);
    Turn *turn = NULL;
    gint64 read_at_ms = 0;
    for (guint i = 0; i < transcript->entries->len; i++) {
        const TranscriptEntry *entry = transcript_entry(transcript, i);
        if (entry->bytes->len == 0)
            continue;
        if (!turn || turn->side != entry->side) {
            Turn next = {entry->side, g_string_new(NULL), g_byte_array_new(),
                         .is_greeting = !turn && entry->side == SIDE_HOST};
            next.starts_with_name = turns->len < 2 && !next.is_greeting;
            g_array_append_val(turns, next);
            turn = turn_at(turns, turns->len - 1);
        } else if ((*entry->bytes->str & 0xc0) == 0x80) {
            /* No message ends within a UTF-8 character. */
            turn->ends->data[turn->text->len - 1] = BOUNDARY_NONE;
        } else if (entry->at_ms - read_at_ms < LIMIT_CHECK_GLANCE_MS) {
            turn->ends->data[turn->text->len - 1] = BOUNDARY_QUICK;
        }
        g_string_append_len(turn->text, entry->bytes->str, (gssize)entry->bytes->len);
        for (size_t left = entry->bytes->len; left > 0; left--)
            g_byte_array_append(turn->ends, &(guint8){left > 1 ? BOUNDARY_NONE : BOUNDARY_PAUSE},
                                1);
        read_at_ms = entry->at_ms;
    }
    return turns;
}

/* The end that all turns share, less what may be the end of their own words or brackets. */
static char *find_terminator(GArray *turns)
{
    const char *shared = turns->len > 0 ? turn_at(turns, 0)->text->str : "";
    shared += strlen(shared) - MIN(strlen(shared), LIMIT_FORM_BYTES);
    for (guint i = 1; i < turns->len; i++) {
        while (!g_str_has_suffix(turn_at(turns, i)->text->str, shared))
            shared++;
    }
    if (g_str_has_suffix(shared, "\n"))
        return g_strdup(g_str_has_suffix(shared, "\r\n") ? "\r\n" : "\n");
    while (*shared && (g_ascii_isalnum(*shared) || strchr("}])>\"' ", *shared) || *shared & 0x80))
        shared++;
    return g_strdup(turns->len > 2 ? shared : "");
}

/* Terminators then stand in for the boundaries of reads. */
static void cut_at_terminators(Turn *turn, const char *terminator)
{
    g_auto(GStrv) messages = g_strsplit(turn->text->str, terminator, -1);
    g_string_truncate(turn->text, 0);
    memset(turn->ends->data, BOUNDARY_NONE, turn->ends->len);
    for (char **message = messages; *message; message++) {
        if (g_string_append(turn->text, *message)->len > 0)
            turn->ends->data[turn->text->len - 1] = BOUNDARY_PAUSE;
    }
}

static size_t end_of_read(const Turn *turn, size_t start)
{
    while (!turn->ends->data[start])
        start++;
    return start + 1;
}

/* One read, or a run of single bytes that came at once. */
static size_t end_of_text(const Turn *turn, size_t start)
{
    size_t end = end_of_read(turn, start);
    gboolean is_bytewise = end == start + 1;
    while (is_bytewise && turn->ends->data[end - 1] == BOUNDARY_QUICK && turn->ends->data[end])
        end++;
    return end;
}

gboolean is_seat_digit(const char *text, size_t offset)
{
    const size_t length = strlen("player");
    if (text[offset] != '1' && text[offset] != '2')
        return FALSE;
    offset -= offset > 0 && (text[offset - 1] == ' ' || text[offset - 1] == '_');
    return offset >= length && g_ascii_strncasecmp(text + offset - length, "player", length) == 0;
}

static gboolean fits(const Shape *shape, const char *text)
{
    for (size_t i = 0; i < shape->length; i++) {
        if (g_ascii_isdigit(shape->example[i]) ? !g_ascii_isdigit(text[i])
                                               : text[i] != shape->example[i])
            return FALSE;
    }
    return TRUE;
}

/* The length of the move that starts a read, or 0. Other text may be glued to it. */
static size_t move_at(const Turn *turn, size_t start, const Shape *shape)
{
    const char *text = turn->text->str + start;
    gboolean may_be_name = turn->starts_with_name && start == 0;
    if (turn->is_greeting || (may_be_name && turn->side == SIDE_CLIENT))
        return 0;
    if (!shape->example) {
        g_autofree char *words = g_strndup(text, end_of_text(turn, start) - start);
        return cell_of_words(words) == MOVE_NONE ? 0 : strlen(words);
    }
    if (!fits(shape, text))
        return 0;
    gboolean ends_read = turn->ends->data[start + shape->length - 1];
    gboolean may_be_glued = !may_be_name && g_ascii_isalpha(text[shape->length]);
    gboolean is_doubled = shape->length > 1 && fits(shape, text + shape->length);
    return ends_read || may_be_glued || is_doubled || text[shape->length] == '{' ? shape->length
                                                                                 : 0;
}

/* Where other text ends: before a move that is glued to it, as in "Play Again5". */
static size_t end_before_move(const Turn *turn, size_t start, const Shape *shape)
{
    const char *text = turn->text->str;
    size_t end = end_of_text(turn, start);
    if (!shape->example || turn->is_greeting)
        return end;
    for (size_t at = MAX(start + 1, end - MIN(end, shape->length)); at < end; at++) {
        if (!fits(shape, text + at) || !turn->ends->data[at + shape->length - 1] ||
            strchr(" :=-", text[at - 1]) || is_seat_digit(text, at))
            continue;
        if (turn->starts_with_name && start == 0
                ? shape->length >= UNMISTAKABLE_SHAPE ||
                      (turn->side == SIDE_HOST && is_seat_digit(text, at - 1))
                : !g_ascii_isdigit(text[at - 1]))
            return at;
    }
    return end;
}

/* Returns whether the turn holds a move. `messages` may be NULL. */
static gboolean cut_turn(const Turn *turn, const Shape *shape, GArray *messages)
{
    gboolean has_move = FALSE;
    for (size_t start = 0, end = 0; start < turn->text->len; start = end) {
        size_t length = move_at(turn, start, shape);
        end = length > 0 ? start + length : end_before_move(turn, start, shape);
        has_move |= length > 0;
        const char *text = turn->text->str + start;
        if (!messages || strspn(text, " \t\r\n") >= end - start)
            continue;
        Message message = {turn->side, g_strndup(text, end - start), length > 0};
        g_array_append_val(messages, message);
    }
    return has_move;
}

static int count_digits(const Shape *shape)
{
    int count = 0;
    for (size_t i = 0; i < shape->length; i++)
        count += g_ascii_isdigit(shape->example[i]) && !is_seat_digit(shape->example, i);
    return count;
}

static void add_shape(GArray *shapes, Shape shape)
{
    for (guint i = 0; i < shapes->len; i++) {
        Shape *known = &g_array_index(shapes, Shape, i);
        if (known->length == shape.length && fits(known, shape.example)) {
            known->has_pause &= shape.has_pause;
            return;
        }
    }
    if (shapes->len < MOST_SHAPES && count_digits(&shape) > 0)
        g_array_append_val(shapes, shape);
}

/* Of a long run of single bytes, only the whole is worth a try. */
static gboolean may_end_move(const Turn *turn, size_t start, size_t end)
{
    const guint8 *ends = turn->ends->data;
    if (ends[end - 1] != BOUNDARY_QUICK)
        return ends[end - 1] == BOUNDARY_PAUSE;
    return end - start <= UNMISTAKABLE_SHAPE || !ends[end] || !ends[end - 2];
}

/* Any run of a turn's reads may be one move. A name may hold digits, and is none. */
static void list_shapes(const Turn *turn, GArray *shapes)
{
    const char *text = turn->text->str;
    size_t start = 0;
    if (turn->is_greeting || turn->text->len == 0)
        return;
    if (turn->starts_with_name && (turn->side == SIDE_CLIENT || !g_ascii_isdigit(*text)))
        start = end_of_text(turn, 0);
    for (; start < turn->text->len; start = end_of_text(turn, start)) {
        gboolean has_pause = FALSE;
        size_t last = MIN(turn->text->len, start + LIMIT_FORM_BYTES);
        for (size_t end = start + 1; end <= last; end++) {
            if (may_end_move(turn, start, end))
                add_shape(shapes, (Shape){text + start, end - start, .has_pause = has_pause});
            has_pause |= turn->ends->data[end - 1] == BOUNDARY_PAUSE;
        }
    }
}

static int count_turns(GArray *turns, LabSide side, const Shape *shape)
{
    int count = 0;
    for (guint i = 0; i < MIN(turns->len, SHAPE_TURNS); i++)
        count += turn_at(turns, i)->side == side && cut_turn(turn_at(turns, i), shape, NULL);
    return count;
}

/* Among shapes that fit as often, half a pair is no move, and nor is a move with what follows. */
static gboolean is_likelier(const Shape *one, const Shape *other, const Shape *hosts)
{
    if (one->n_turns != other->n_turns || one->n_turns == 0)
        return one->n_turns > other->n_turns;
    if (hosts && (one->length == hosts->length) != (other->length == hosts->length))
        return one->length == hosts->length;
    /* Two digits with a pause between, seen once, are two moves. */
    gboolean may_be_two = one->has_pause != other->has_pause && one->n_turns == 1;
    if (count_digits(one) != count_digits(other) && !may_be_two)
        return count_digits(one) > count_digits(other);
    if (one->has_pause != other->has_pause)
        return other->has_pause;
    return one->length > other->length;
}

static Shape choose_shape(GArray *turns, GArray *shapes, LabSide side, const Shape *hosts)
{
    Shape best = {.example = "0", .length = 1};
    for (guint i = 0; i < shapes->len; i++) {
        Shape shape = g_array_index(shapes, Shape, i);
        shape.n_turns = count_turns(turns, side, &shape);
        if (is_likelier(&shape, &best, hosts))
            best = shape;
    }
    return best;
}

static void cut_turns(Segments *segments, GArray *turns)
{
    g_autoptr(GArray) shapes = g_array_new(FALSE, FALSE, sizeof(Shape));
    for (guint i = 0; i < MIN(turns->len, SHAPE_TURNS); i++)
        list_shapes(turn_at(turns, i), shapes);
    Shape chosen[N_SIDES];
    chosen[SIDE_HOST] = choose_shape(turns, shapes, SIDE_HOST, NULL);
    chosen[SIDE_CLIENT] = choose_shape(turns, shapes, SIDE_CLIENT, &chosen[SIDE_HOST]);
    const Shape words = {0};
    segments->has_word_cells =
        count_turns(turns, SIDE_CLIENT, &words) + count_turns(turns, SIDE_HOST, &words) >
        chosen[SIDE_CLIENT].n_turns + chosen[SIDE_HOST].n_turns;
    for (guint i = 0; i < turns->len; i++) {
        const Turn *turn = turn_at(turns, i);
        cut_turn(turn, segments->has_word_cells ? &words : &chosen[turn->side], segments->messages);
    }
}

static void message_clear(void *data)
{
    g_free(((Message *)data)->text);
}

void segments_find(Segments *segments, const Transcript *transcript)
{
    *segments = (Segments){.messages = g_array_new(FALSE, FALSE, sizeof(Message))};
    g_array_set_clear_func(segments->messages, message_clear);
    g_autoptr(GArray) turns = gather_turns(transcript);
    for (guint i = 0; i < turns->len; i++) {
        const GString *text = turn_at(turns, i)->text;
        segments->is_binary |= !g_utf8_validate_len(text->str, text->len, NULL);
    }
    if (segments->is_binary)
        g_array_set_size(turns, 0);
    segments->terminator = find_terminator(turns);
    for (guint i = 0; i < turns->len && *segments->terminator; i++)
        cut_at_terminators(turn_at(turns, i), segments->terminator);
    cut_turns(segments, turns);
}

void segments_clear(Segments *segments)
{
    g_clear_pointer(&segments->messages, g_array_unref);
    g_clear_pointer(&segments->terminator, g_free);
}

const Message *segments_at(const Segments *segments, guint index)
{
    return &g_array_index(segments->messages, Message, index);
}
