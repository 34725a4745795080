/* The dialect file reader: a file is refused clearly, or else two sides can play in it. */
#include "base/name.h"
#include "proto/lab/script.h"
#include "tools/fuzzers/support/fuzz.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CLIENT_NAME "Qz7wKj"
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
static void pass_message(Script *speaker, Script *listener, int choice)
{
    g_autofree char *expected = script_expectation(listener);
    EXPECT(is_printable(expected), "what is expected can be shown: %s", expected);
    g_autofree char *message = script_say(speaker, choice);
    fuzz_trace("said:", message, -1);

    LabInput input = {.bytes = message, .length = strlen(message) / 2, .flow = FLOW_OPEN};
    Heard half = script_read(listener, &input);
    EXPECT(half.status != HEARD_WRONG, "half a message is not yet wrong: %s", message);

    input = (LabInput){.bytes = message, .length = strlen(message), .flow = FLOW_QUIET};
    Heard heard = script_read(listener, &input);
    EXPECT(heard.status == HEARD_MESSAGE && heard.choice == choice && heard.length == input.length,
           "a message is heard as it was meant: %s", message);
    script_accept(listener, &input, &heard);
    EXPECT(listener->stage == speaker->stage && listener->index == speaker->index,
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
        if (script_speaker(&host) == SIDE_HOST)
            pass_message(&host, &client, choice);
        else
            pass_message(&client, &host, choice);
    }
}

void fuzz_one(const char *bytes, size_t size)
{
    g_autoptr(Dialect) dialect = load(bytes, size);
    Rng rng = rng_from_seed(size);
    if (dialect)
        converse(dialect, &rng);
}
