/* The dialect file reader: a file is refused clearly, or else two sides can play in it. */
#include "base/name.h"
#include "proto/lab/script.h"
#include "tools/fuzzers/support/fuzz.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* No file can hold these bytes, so the name cannot be taken for part of a message. */
#define CLIENT_NAME "\xfd\xfe"
#define N_MATCHES 3

static Dialect *load(const char *bytes, size_t size)
{
    int file = memfd_create("dialect", MFD_CLOEXEC);
    EXPECT(file >= 0 && write(file, bytes, size) == (ssize_t)size, "a scratch file can be made");
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_autoptr(GError) error = NULL;
    Dialect *dialect = dialect_load(path, &error);
    close(file);
    if (!dialect)
        expect_file_error(error, path);
    return dialect;
}

static int choose(const Script *script, int *n_matches, Rng *rng)
{
    if (script->stage == STAGE_ANSWER)
        return ++*n_matches < N_MATCHES ? CHOICE_AGAIN : CHOICE_QUIT;
    if (script->stage != STAGE_MOVE)
        return CHOICE_NONE;
    Move moves[GAME_MAX_MOVES];
    return moves[rng_below(rng, board_legal_moves(&script->board, moves))];
}

/* One message, alone and followed by silence: the easiest way that it can arrive. */
static void pass_message(Script *sender, Script *receiver, int choice)
{
    g_autofree char *expected = script_expectation(receiver);
    EXPECT(is_printable(expected), "what is expected can be shown: %s", expected);
    g_autofree char *message = script_say(sender, choice);
    fuzz_trace("said:", message, -1);

    LabInput input = {.bytes = message, .length = strlen(message) / 2, .input_state = INPUT_OPEN};
    ParsedMessage half = script_read(receiver, &input);
    EXPECT(half.status != PARSE_UNEXPECTED, "half a message is not yet wrong: %s", message);

    input = (LabInput){.bytes = message, .length = strlen(message), .input_state = INPUT_QUIET};
    ParsedMessage parsed = script_read(receiver, &input);
    EXPECT(parsed.status == PARSE_MESSAGE && parsed.choice == choice &&
               parsed.length == input.length,
           "a message is heard as it was meant: %s", message);
    script_accept(receiver, &input, &parsed);
    EXPECT(receiver->stage == sender->stage && receiver->index == sender->index,
           "both sides stay in step");
}

static void converse(Dialect *dialect, Rng *rng)
{
    g_auto(Script) client = {0};
    g_auto(Script) host = {0};
    script_init(&client, dialect, SIDE_CLIENT, CLIENT_NAME);
    script_init(&host, dialect, SIDE_HOST, HOUSE_NAME);
    for (int n_matches = 0; host.stage != STAGE_DONE;) {
        int choice = choose(&host, &n_matches, rng);
        if (script_sender(&host) == SIDE_HOST)
            pass_message(&host, &client, choice);
        else
            pass_message(&client, &host, choice);
    }
}

/* The host's name is plain letters, so fixed text could be mistaken for it. */
static gboolean clashes_with_host_name(const Dialect *dialect)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (Phrase phrase = 0; phrase < N_PHRASES; phrase++) {
        for (const char *const *message = dialect_phrases(dialect, phrase); *message; message++)
            g_string_append_printf(text, "%s\n", *message);
    }
    for (const char *mark = text->str; (mark = strstr(mark, DIALECT_HOST_MARK));) {
        mark += strlen(DIALECT_HOST_MARK);
        if (g_ascii_isalnum(*mark) || *mark == '{')
            return TRUE;
    }
    return strcasestr(text->str, HOUSE_NAME) || strpbrk(dialect->terminator, HOUSE_NAME);
}

void fuzz_one(const char *bytes, size_t size)
{
    g_autoptr(Dialect) dialect = load(bytes, size);
    Rng rng = rng_from_seed(size);
    if (dialect && !clashes_with_host_name(dialect))
        converse(dialect, &rng);
}

/* Changing bytes mostly breaks the JSON, so half the time one string is rewritten instead. */
size_t LLVMFuzzerCustomMutator(guint8 *data, size_t size, size_t most, unsigned seed)
{
    static const char *const pieces[] = {"{name}", "{host}", "1", "11", "a",   "A",
                                         " ",      ";",      ",", "n",  "\\n", "\\r"};
    Rng rng = rng_from_seed(seed);
    size_t at = rng_below(&rng, (guint32)size + 1);
    while (at + 1 < size && !(data[at] == ' ' && data[at + 1] == '"'))
        at++;
    size_t start = at + 2;
    const guint8 *end = start < size ? memchr(data + start, '"', size - start) : NULL;
    if (!end || (end + 1 < data + size && end[1] == ':') || rng_below(&rng, 2))
        return LLVMFuzzerMutate(data, size, most);

    g_autoptr(GString) file = g_string_new_len((const char *)data, (gssize)size);
    g_string_erase(file, (gssize)start, end - data - (gssize)start);
    for (guint n = 1 + rng_below(&rng, 3); n > 0; n--)
        g_string_insert(file, (gssize)start, pieces[rng_below(&rng, G_N_ELEMENTS(pieces))]);
    memcpy(data, file->str, MIN(file->len, most));
    return MIN(file->len, most);
}
