/* Finding the due message in a stream of bytes. */
#include "base/lab_code.h"
#include "base/limits.h"
#include "base/name.h"
#include "proto/lab/move_format.h"
#include "proto/lab/script.h"

#include <string.h>

/* Letters and digits alone could be the end of a name, unless there are this many. */
#define UNMISTAKABLE_BYTES 6

/* The search for the longest of several spellings at the front of some bytes. */
typedef struct {
    const char *bytes;
    size_t length;
    gboolean is_framed; /* The bytes are exactly one message. */
    gboolean could_grow;
    ParsedMessage best;
} SpellingSearch;

static gboolean starts_alike(const char *bytes, size_t length, const char *text)
{
    for (size_t i = 0; i < length && text[i]; i++) {
        if (g_ascii_tolower(bytes[i]) != g_ascii_tolower(text[i]))
            return FALSE;
    }
    return TRUE;
}

static void try_spelling(SpellingSearch *search, const Script *script, const char *phrase,
                         int choice)
{
    g_autofree char *text = script_fill(script, phrase);
    size_t size = strlen(text);
    if (!starts_alike(search->bytes, search->length, text) ||
        (search->is_framed && size != search->length))
        return;
    if (size > search->length)
        search->could_grow = TRUE;
    else if (size > search->best.length)
        search->best = (ParsedMessage){.status = PARSE_MESSAGE, .length = size, .choice = choice};
}

static void try_due_spellings(SpellingSearch *search, const Script *script)
{
    const char *const *phrases = script_phrases(script);
    if (script->stage != STAGE_MOVE && script->stage != STAGE_ANSWER) {
        try_spelling(search, script, phrases[script->index], CHOICE_NONE);
        return;
    }
    for (int i = 0; phrases[i]; i++)
        try_spelling(search, script, phrases[i], script->stage == STAGE_MOVE ? i : CHOICE_AGAIN);
    for (phrases = dialect_phrases(script->dialect, PHRASE_QUIT); *phrases; phrases++)
        try_spelling(search, script, *phrases, CHOICE_QUIT);
}

static size_t count_blanks(const char *bytes, size_t length)
{
    size_t count = 0;
    while (count < length && g_ascii_isspace(bytes[count]))
        count++;
    return count;
}

static ParsedMessage wrong(size_t length)
{
    return (ParsedMessage){.status = PARSE_UNEXPECTED, .length = length};
}

static ParsedMessage incomplete(const LabInput *input)
{
    return input->input_state == INPUT_ENDED ? wrong(input->length)
                                             : (ParsedMessage){.status = PARSE_INCOMPLETE};
}

static ParsedMessage read_bare(const Script *script, const LabInput *input)
{
    SpellingSearch search = {.bytes = input->bytes, .length = input->length};
    try_due_spellings(&search, script);
    if (search.best.length > 0)
        return search.could_grow && input->input_state == INPUT_OPEN
                   ? (ParsedMessage){.status = PARSE_AMBIGUOUS}
                   : search.best;
    if (search.could_grow)
        return incomplete(input);
    size_t blanks = count_blanks(input->bytes, input->length);
    return blanks ? (ParsedMessage){.status = PARSE_BLANK, .length = blanks} : wrong(input->length);
}

/* Where the due message gives its sender's name, if that is still unknown; else NULL. */
static const char *find_name_mark(const Script *script)
{
    LabSide sender = script_sender(script);
    if (script->stage > STAGE_REPLY || script->names[sender])
        return NULL;
    return strstr(script_phrases(script)[script->index],
                  sender == SIDE_HOST ? DIALECT_HOST_MARK : DIALECT_NAME_MARK);
}

static gboolean could_end_a_name(const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (!g_ascii_isalnum(bytes[i]))
            return FALSE;
    }
    return length < UNMISTAKABLE_BYTES;
}

/* As "ann4" may go on to "ann42", and "player" to "player2". */
static gboolean awaits_digits(const char *name)
{
    return name_equal(name, "player") || (*name && g_ascii_isdigit(name[strlen(name) - 1]));
}

/* A first move in `auto`, where no name would go on so: "5" or "1,1", but not "42" or "n1". */
static gboolean looks_like_a_move(const char *bytes, size_t length)
{
    MoveFormat format;
    return move_format_learn(&format, bytes, length, "") && !g_ascii_isalpha(*bytes) &&
           (length == 1 || !could_end_a_name(bytes, length));
}

/* Whether the sender's next message starts after this much of a name. "ann1,1" is a name and a
 * move, but "ann5" must stay whole, unless the rest came apart from it: most of these programs
 * call themselves player2. */
static gboolean next_message_follows(const Script *script, const char *bytes, size_t length,
                                     size_t name_length, gboolean is_separate_read)
{
    LabSide sender = script_sender(script);
    g_autofree char *name = g_strndup(bytes, name_length);
    Script ahead = *script;
    ahead.names[sender] = name;
    script_advance(&ahead, CHOICE_NONE);
    gboolean speaks_at_once = script_sender(&ahead) == sender;
    while (ahead.stage == STAGE_REPLY && script_sender(&ahead) != sender)
        script_advance(&ahead, CHOICE_NONE);
    if (script_sender(&ahead) != sender)
        return FALSE;

    SpellingSearch search = {.bytes = bytes + name_length, .length = length - name_length};
    /* A lab code has a known length, and no digits. */
    gboolean is_code = lab_code_find(bytes, name_length, &(LabCode){0}) == name_length;
    if (is_code && script->dialect->is_auto && g_ascii_isdigit(*search.bytes))
        return TRUE;
    if (is_separate_read && awaits_digits(name) && could_end_a_name(search.bytes, search.length))
        return FALSE;
    if (is_separate_read && script->dialect->is_auto)
        return looks_like_a_move(search.bytes, search.length);
    try_due_spellings(&search, &ahead);
    if (search.best.length == 0 || search.best.choice == CHOICE_QUIT)
        return FALSE;
    if (is_separate_read)
        return search.best.length == search.length;
    gboolean is_standard_host =
        speaks_at_once && sender == SIDE_HOST && name_equal(name, HOUSE_NAME);
    return is_standard_host || is_code || !could_end_a_name(search.bytes, search.best.length);
}

/* TCP does not split a few bytes, so a later read was a write of its own. A first read of one byte
 * shows nothing: that sender writes byte by byte. */
static size_t end_at_first_read(const Script *script, const LabInput *input, size_t name_start)
{
    size_t most = input->length - name_start;
    if (input->first_read <= name_start + 1 || input->first_read >= input->length)
        return most;
    size_t length = input->first_read - name_start;
    return next_message_follows(script, input->bytes + name_start, most, length, TRUE) ? length
                                                                                       : most;
}

/* A name that nothing closes ends at a line end, at the sender's next message, or in silence. */
static gboolean find_open_name_end(const Script *script, const LabInput *input,
                                   ParsedMessage *parsed)
{
    const char *name = input->bytes + parsed->name_start;
    size_t most = input->length - parsed->name_start;
    size_t length = 0;
    while (length < most && name[length] != '\n' &&
           !(length > 0 && length <= LIMIT_GLUED_NAME_BYTES &&
             next_message_follows(script, name, most, length, FALSE)))
        length++;
    if (length == most && input->input_state != INPUT_OPEN)
        length = end_at_first_read(script, input, parsed->name_start);
    gboolean is_line = length < most && name[length] == '\n';
    parsed->length = parsed->name_start + length + is_line;
    parsed->name_length = length - (is_line && length > 0 && name[length - 1] == '\r');
    return length < most || input->input_state != INPUT_OPEN;
}

/* `input` is one whole message if it is framed. */
static ParsedMessage read_name(const Script *script, const LabInput *input, gboolean is_framed)
{
    const char *phrase = script_phrases(script)[script->index];
    const char *mark = find_name_mark(script);
    g_autofree char *unfilled = g_strndup(phrase, mark - phrase);
    g_autofree char *before = script_fill(script, unfilled);
    const char *after = mark + strlen(DIALECT_NAME_MARK);
    ParsedMessage parsed = {PARSE_MESSAGE, .choice = CHOICE_NONE, .has_name = TRUE,
                            .name_start = strlen(before)};
    if (!starts_alike(input->bytes, input->length, before))
        return wrong(input->length);
    if (input->length < parsed.name_start + (*before && !is_framed))
        return incomplete(input);
    if (!*after && !is_framed)
        return find_open_name_end(script, input, &parsed)
                   ? parsed
                   : (ParsedMessage){.status = PARSE_AMBIGUOUS};

    for (size_t end = parsed.name_start; end <= input->length; end++) {
        parsed.name_length = end - parsed.name_start;
        g_autofree char *name = g_strndup(input->bytes + parsed.name_start, parsed.name_length);
        Script named = *script;
        named.names[script_sender(script)] = name;
        g_autofree char *rest = script_fill(&named, after);
        parsed.length = end + strlen(rest);
        if ((is_framed ? parsed.length == input->length : parsed.length <= input->length) &&
            starts_alike(input->bytes + end, input->length - end, rest))
            return parsed;
    }
    return incomplete(input);
}

static ParsedMessage read_framed(const Script *script, const char *bytes, size_t length)
{
    if (find_name_mark(script))
        return read_name(script, &(LabInput){bytes, length, .input_state = INPUT_ENDED}, TRUE);
    SpellingSearch search = {.bytes = bytes, .length = length, .is_framed = TRUE};
    try_due_spellings(&search, script);
    if (search.best.length > 0)
        return search.best;

    /* People type stray spaces. */
    size_t blanks = count_blanks(bytes, length);
    if (blanks == length)
        return (ParsedMessage){.status = PARSE_BLANK};
    search.bytes += blanks;
    search.length -= blanks;
    while (g_ascii_isspace(search.bytes[search.length - 1]))
        search.length--;
    try_due_spellings(&search, script);
    return search.best.length > 0 ? search.best : wrong(length);
}

static ParsedMessage read_terminated(const Script *script, const LabInput *input,
                                     const char *terminator)
{
    const char *end = memmem(input->bytes, input->length, terminator, strlen(terminator));
    if (!end && input->input_state != INPUT_ENDED)
        return (ParsedMessage){.status = PARSE_INCOMPLETE};
    size_t length = end ? (size_t)(end - input->bytes) : input->length;
    gboolean is_crlf = *terminator == '\n' && length > 0 && input->bytes[length - 1] == '\r';
    ParsedMessage parsed = read_framed(script, input->bytes, length - is_crlf);
    parsed.length = end ? length + strlen(terminator) : length;
    return parsed;
}

ParsedMessage script_read(const Script *script, const LabInput *input)
{
    const char *terminator = script->dialect->terminator;
    if (input->length == 0)
        return (ParsedMessage){.status = PARSE_INCOMPLETE};
    if (script->stage == STAGE_DONE)
        return wrong(input->length);
    if (*terminator)
        return read_terminated(script, input, terminator);
    return find_name_mark(script) ? read_name(script, input, FALSE) : read_bare(script, input);
}
