#include "tools/check/numbering.h"

#include "games/registry.h"
#include "tools/check/cell_words.h"

#include <string.h>

#define SCORE_ENDING 4
#define SCORE_STRAY_NUMBER (-20)

/* What one side's moves show about each of their bytes. */
typedef struct {
    const char *example;
    gboolean varies[LIMIT_FORM_BYTES];
    int n_varying;
    char highest;
} Sample;

/* One match under one reading. */
typedef struct {
    Board board;
    int n_late;                  /* Moves after its end. */
    gboolean has_erred[N_SIDES]; /* It moved after the end, or after a number beyond its board. */
    int n_stray[N_SIDES];        /* Moves that name no cell. */
    gboolean ends_on_stray;
} Reading;

static Sample sample_moves(const Segments *segments, LabSide side)
{
    Sample sample = {0};
    for (guint i = 0; i < segments->messages->len; i++) {
        const Message *move = segments_at(segments, i);
        if (!move->is_move || move->side != side)
            continue;
        sample.example = sample.example ?: move->text;
        for (size_t at = 0; move->text[at]; at++) {
            if (move->text[at] == sample.example[at])
                continue;
            sample.n_varying += !sample.varies[at];
            sample.varies[at] = TRUE;
            sample.highest = MAX(sample.highest, MAX(move->text[at], sample.example[at]));
        }
    }
    return sample;
}

static gboolean is_free_digit(const char *move, size_t at, const char *name)
{
    const char *named = g_ascii_isalpha(*name) && name[1] ? strstr(move, name) : NULL;
    return g_ascii_isdigit(move[at]) && !is_seat_digit(move, at) &&
           !(named && move + at >= named && move + at < named + strlen(name));
}

/* Takes the digits that vary, and then the first others, up to this many. */
static MoveFormat format_of(const Sample *sample, int n_digits, const char *name)
{
    MoveFormat format = {.zero = '0', .length = sample->example ? strlen(sample->example) : 0};
    int n_spare = n_digits - sample->n_varying;
    for (size_t at = 0; at < format.length; at++) {
        format.text[at] = sample->example[at];
        if (format.n_digits < n_digits &&
            (sample->varies[at] || (is_free_digit(sample->example, at, name) && n_spare-- > 0)))
            format.places[format.n_digits++] = at;
    }
    return format;
}

/* A digit that never varies is a row only if all the other side's moves may be pairs too. */
static gboolean find_formats(Numbering *numbering, const Segments *segments, const char *name)
{
    Sample samples[N_SIDES];
    gboolean may_be_pairs = TRUE;
    int n_varying = 0;
    for (LabSide side = 0; side < N_SIDES; side++) {
        const Sample *sample = &samples[side];
        samples[side] = sample_moves(segments, side);
        n_varying = MAX(n_varying, sample->n_varying);
        may_be_pairs &= !sample->example ||
                        (sample->highest <= '3' && format_of(sample, 2, name).n_digits == 2);
    }
    MoveFormat *formats = numbering->formats;
    for (LabSide side = 0; side < N_SIDES; side++)
        formats[side] = format_of(&samples[side], n_varying > 1 || may_be_pairs ? 2 : 1, name);
    for (LabSide side = 0; side < N_SIDES; side++) {
        if (!samples[side].example)
            formats[side] = move_format_for_reply(&formats[side_opposite(side)]);
    }
    return n_varying <= 2 && formats[SIDE_CLIENT].n_digits > 0 && formats[SIDE_HOST].n_digits > 0;
}

static Move cell_of(const Numbering *numbering, const Message *move, int base)
{
    const MoveFormat *format = &numbering->formats[move->side];
    if (format->n_digits == 0)
        return cell_of_words(move->text);
    NumberingGuess guess = guess_start(format->n_digits);
    return guess_move_of(&guess, base, move_format_digits(format, move->text));
}

static Reading read_match(const Numbering *numbering, const Segments *segments,
                          const MatchSpan *match, int base)
{
    Reading reading = {.board = board_start(&tictactoe_rules)};
    for (guint i = match->start; i < match->tail; i++) {
        const Message *move = segments_at(segments, i);
        if (!move->is_move)
            continue;
        Move cell = cell_of(numbering, move, base);
        reading.has_erred[move->side] |= reading.ends_on_stray && base == 0;
        reading.ends_on_stray = cell == MOVE_NONE;
        reading.n_stray[move->side] += reading.ends_on_stray;
        if (reading.board.outcome != OUTCOME_OPEN) {
            reading.n_late++;
            reading.has_erred[move->side] = TRUE;
        } else if (!board_refusal(&reading.board, cell)) {
            board_play(&reading.board, cell);
        }
    }
    return reading;
}

gboolean numbering_ends_match(const Numbering *numbering, const Segments *segments,
                              const MatchSpan *match)
{
    Reading reading = read_match(numbering, segments, match, numbering->base);
    return reading.board.outcome != OUTCOME_OPEN && reading.n_late == 0;
}

static int score_ending(const Reading *reading, gboolean is_answered, gboolean has_ended)
{
    if (reading->board.outcome == OUTCOME_OPEN)
        return is_answered ? -SCORE_ENDING : 0;
    if (reading->n_late == 0)
        return is_answered || has_ended ? SCORE_ENDING : 0;
    return reading->n_late == 1 && (is_answered || has_ended) ? SCORE_ENDING / 2 : -SCORE_ENDING;
}

/* How well the whole transcript fits one reading. */
typedef struct {
    int score;
    int n_stray[N_SIDES];
    gboolean is_ruled_out[N_SIDES]; /* A sound program that counts so would not have done this. */
    Reading last;
} Evidence;

static Evidence weigh(const Numbering *numbering, const Segments *segments, const GArray *matches,
                      int base, gboolean has_ended)
{
    Evidence evidence = {0};
    for (guint i = 0; i < matches->len; i++) {
        const MatchSpan *match = &g_array_index(matches, MatchSpan, i);
        Reading reading = read_match(numbering, segments, match, base);
        evidence.score += score_ending(&reading, match->is_answered, has_ended);
        gboolean ends_early = match->is_answered && reading.board.outcome == OUTCOME_OPEN;
        LabSide opener = segments_at(segments, match->start)->side;
        for (LabSide side = 0; side < N_SIDES; side++) {
            evidence.n_stray[side] += reading.n_stray[side];
            evidence.score += SCORE_STRAY_NUMBER * reading.n_stray[side];
            evidence.is_ruled_out[side] |= reading.n_stray[side] || reading.has_erred[side] ||
                                           (ends_early && (side == opener || i + 1 < matches->len));
        }
        evidence.last = reading;
    }
    return evidence;
}

static void compare_sides(Numbering *numbering, const Evidence evidence[N_READINGS])
{
    const Reading *last[] = {&evidence[0].last, &evidence[1].last};
    gboolean would_show =
        last[0]->ends_on_stray != last[1]->ends_on_stray || last[0]->n_late != last[1]->n_late ||
        (last[0]->board.outcome == OUTCOME_OPEN) != (last[1]->board.outcome == OUTCOME_OPEN);
    const Evidence *best = &evidence[numbering->base];
    const Evidence *other = &evidence[!numbering->base];
    for (LabSide side = 0; side < N_SIDES; side++) {
        LabSide peer = side_opposite(side);
        gboolean is_certain = best->n_stray[side] && other->n_stray[peer] && !best->n_stray[peer] &&
                              !other->n_stray[side];
        numbering->must_differ |= is_certain;
        numbering->may_differ[side] =
            is_certain || (would_show && !other->is_ruled_out[side] && !best->is_ruled_out[peer]);
    }
}

Numbering numbering_find(const Segments *segments, const GArray *matches, const char *name,
                         gboolean has_ended)
{
    Numbering numbering = {0};
    if (segments->has_word_cells)
        return (Numbering){.is_readable = TRUE, .is_settled = TRUE};
    if (!find_formats(&numbering, segments, name))
        return numbering;
    Evidence evidence[N_READINGS];
    for (int base = 0; base < N_READINGS; base++)
        evidence[base] = weigh(&numbering, segments, matches, base, has_ended);
    NumberingGuess usual = guess_start(numbering.formats[SIDE_CLIENT].n_digits);
    numbering.base = evidence[0].score == evidence[1].score ? guess_base(&usual)
                                                            : evidence[1].score > evidence[0].score;
    const Evidence *best = &evidence[numbering.base];
    const Evidence *other = &evidence[!numbering.base];
    numbering.is_settled = other->is_ruled_out[SIDE_CLIENT] || other->is_ruled_out[SIDE_HOST];
    numbering.is_readable = !best->n_stray[SIDE_CLIENT] || !best->n_stray[SIDE_HOST];
    compare_sides(&numbering, evidence);
    return numbering;
}
