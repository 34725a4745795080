/* A dialect: how one lab program spells the lab's messages. See noughts-dialect(5), and script.h
 * for a conversation in a dialect. A dialect never changes once made, so threads may share it. */
#pragma once

#include "base/cli.h"

#define DIALECT_CELLS 9
#define DIALECT_DEFAULT_GAP_MS 200
#define DIALECT_NAME_MARK "{name}"
#define DIALECT_HOST_MARK "{host}"

/* The kinds of message, each a field of a dialect file. */
typedef enum {
    PHRASE_GREETING,
    PHRASE_NAME,
    PHRASE_REPLY,
    PHRASE_CELLS,
    PHRASE_HOST_CELLS,
    PHRASE_AFTER_MOVE,
    PHRASE_AFTER_LAST_MOVE,
    PHRASE_AGAIN,
    PHRASE_QUIT,
    PHRASE_AGAIN_REPLY,
} Phrase;
#define N_PHRASES (PHRASE_AGAIN_REPLY + 1)

typedef struct Dialect {
    char *name; /* The built-in name, or the path as given. */
    GStrv phrases[N_PHRASES];
    char *terminator;
    int gap_ms;                /* As in the file: see dialect_gap_ms(). */
    gboolean host_moves_first; /* The host plays X, and says `again` or `quit`. */
    gboolean is_auto;          /* Only the house can guess: a client and a human host refuse it. */
    gboolean can_refuse; /* It is `lines`, where a bad move gets an `error` line and another try. */
} Dialect;

/* `auto`, a built-in name, or the path of a JSON file. It may read that file. */
Dialect *dialect_load(const char *name_or_path, GError **error);

/* `auto` or a built-in name, in any case; else NULL. */
Dialect *dialect_built_in(const char *name);

/* From a dialect file's text. Errors start with the name, then give the field and the reason. */
Dialect *dialect_parse(const char *name, const char *text, GError **error);

Dialect *dialect_ref(Dialect *dialect);
void dialect_unref(Dialect *dialect);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dialect, dialect_unref)

/* Such a dialect needs a port that serves the lab level alone. */
gboolean dialect_host_speaks_first(const Dialect *dialect);

/* With {name} and {host} unfilled, and no terminator. The list ends with NULL. */
const char *const *dialect_phrases(const Dialect *dialect, Phrase phrase);
const char *dialect_field_name(Phrase phrase);

/* The pause between two messages in a row from one side; 0 where there is a terminator. */
int dialect_gap_ms(const Dialect *dialect);

/* The names that dialect_built_in() knows, `auto` first; NULL past the end. */
const char *dialect_built_in_name(size_t index);

/* What --list-dialects prints, ending with a line end. */
char *dialect_list_text(void);

/* The --list-dialects row of an option table. Like --help, it prints and exits. */
#define LIST_DIALECTS_OPTION                                                                       \
    {                                                                                              \
        .name = "list-dialects", .help = "Show the built-in dialects, each with an example",       \
        .parse = dialect_print_list                                                                \
    }
gboolean dialect_print_list(const CliOption *option, const char *text, void *field, GError **error);
