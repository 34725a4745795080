#include "tools/fuzzers/support/steps.h"

#include "base/duration.h"
#include "base/limits.h"
#include "base/rng.h"

#include <stdlib.h>
#include <string.h>

#define MOST_REPEATED_BYTES (4 * LIMIT_READ_BYTES)
#define MOST_LINES_IN_A_RUN 8

static GString *unescape(const char *text, const char *end)
{
    GString *bytes = g_string_new(NULL);
    while (text < end) {
        char byte = *text++;
        if (byte == '\\' && end - text >= 3 && text[0] == 'x' && g_ascii_isxdigit(text[1]) &&
            g_ascii_isxdigit(text[2])) {
            byte = (char)(g_ascii_xdigit_value(text[1]) * 16 + g_ascii_xdigit_value(text[2]));
            text += 3;
        } else if (byte == '\\' && text < end) {
            byte = *text == 'n' ? '\n' : *text == 'r' ? '\r' : *text;
            text++;
        }
        g_string_append_c(bytes, byte);
    }
    return bytes;
}

static gboolean run_line(const char *line, const char *end, const StepKind *kind, void *data)
{
    Step step = {0};
    const char *word = line;
    if (end - line > 2 && g_ascii_islower(line[0]) && line[1] == ' ') {
        step.actor = (line[0] - 'a') % N_ACTORS;
        word += 2;
    }
    const char *space = memchr(word, ' ', end - word);
    size_t length = (space ? space : end) - word;
    while (kind->word && (strlen(kind->word) != length || memcmp(kind->word, word, length) != 0))
        kind++;
    fuzz_trace(kind->word ? "step:" : "skipped:", line, end - line);
    if (!kind->word)
        return FALSE;

    g_autoptr(GString) text = unescape(space ? space + 1 : end, end);
    char *rest = NULL;
    step.text = text->str;
    step.length = text->len;
    step.number = (guint)strtoul(text->str, &rest, 10);
    step.rest = rest + (*rest == ' ');
    kind->run(data, &step);
    return TRUE;
}

void steps_run(const char *bytes, size_t size, const StepKind *kinds, void (*after_each)(void *),
               void *data)
{
    for (size_t at = 0; at < size;) {
        const char *end = memchr(bytes + at, '\n', size - at) ?: bytes + size;
        if (run_line(bytes + at, end, kinds, data) && after_each)
            after_each(data);
        at = end - bytes + 1;
    }
}

gboolean step_is(const Step *step, const char *text)
{
    return strcmp(step->text, text) == 0;
}

gint64 step_duration_ms(const Step *step)
{
    gint64 ms = 0;
    return duration_parse(step->text, &ms, NULL) ? ms : 0;
}

Dialect *step_dialect(const Step *step)
{
    if (*step->text == '{' && g_utf8_validate(step->text, -1, NULL))
        return dialect_parse("step.json", step->text, NULL);
    return dialect_built_in(step->text);
}

GString *step_repeated(const Step *step)
{
    GString *bytes = g_string_new(NULL);
    for (guint i = 0; *step->rest && i < step->number && bytes->len < MOST_REPEATED_BYTES; i++)
        g_string_append(bytes, step->rest);
    return bytes;
}

/* Mutating by lines. */

typedef struct {
    size_t start;
    size_t length;
} Span;

static Span pick_lines(const guint8 *data, size_t size, guint n_lines, Rng *rng)
{
    size_t start = rng_below(rng, (guint32)size + 1);
    while (start > 0 && data[start - 1] != '\n')
        start--;
    size_t end = start;
    while (end < size && n_lines > 0)
        n_lines -= data[end++] == '\n';
    return (Span){start, end - start};
}

/* Mostly a single line. */
static Span pick_run(const guint8 *data, size_t size, Rng *rng)
{
    return pick_lines(data, size, 1 + rng_below(rng, 2) * rng_below(rng, MOST_LINES_IN_A_RUN), rng);
}

static size_t write_out(const GString *script, guint8 *out, size_t most)
{
    memcpy(out, script->str, MIN(script->len, most));
    return MIN(script->len, most);
}

size_t LLVMFuzzerCustomCrossOver(const guint8 *data, size_t size, const guint8 *other,
                                 size_t other_size, guint8 *out, size_t most, unsigned seed)
{
    Rng rng = rng_from_seed(seed);
    g_autoptr(GString) script = g_string_new_len((const char *)data, (gssize)size);
    Span run = pick_run(other, other_size, &rng);
    g_string_insert_len(script, (gssize)pick_lines(data, size, 0, &rng).start,
                        (const char *)other + run.start, (gssize)run.length);
    return write_out(script, out, most);
}

size_t LLVMFuzzerCustomMutator(guint8 *data, size_t size, size_t most, unsigned seed)
{
    enum {
        COPY,
        MOVE,
        REMOVE,
        RECAST,
        N_WAYS
    };
    Rng rng = rng_from_seed(seed);
    guint way = rng_below(&rng, 2 * N_WAYS);
    Span run = pick_run(data, size, &rng);
    if (way >= N_WAYS || run.length < 2)
        return LLVMFuzzerMutate(data, size, most);

    g_autoptr(GString) script = g_string_new_len((const char *)data, (gssize)size);
    if (way == RECAST && data[run.start + 1] == ' ')
        script->str[run.start] = (char)('a' + rng_below(&rng, N_ACTORS));
    else if (way != COPY)
        g_string_erase(script, (gssize)run.start, (gssize)run.length);
    if (way == COPY || way == MOVE) {
        Span place = pick_lines((const guint8 *)script->str, script->len, 0, &rng);
        g_string_insert_len(script, (gssize)place.start, (const char *)data + run.start,
                            (gssize)run.length);
    }
    return write_out(script, data, most);
}
