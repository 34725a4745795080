/* Wraps a command in bubblewrap. See SANDBOX in noughts-bot(1). */
#pragma once

#include <glib.h>

typedef struct {
    char *path;       /* The PATH inside. */
    GPtrArray *shown; /* The interpreters' files that are outside the system's folders. */
} Sandbox;

typedef struct {
    const char *directory;    /* The working directory, as it is called inside. */
    const char *const *binds; /* Pairs: a path outside, and its read-only place inside. */
    const char *hidden;       /* A folder to hide even if it is among the system's; or NULL. */
    guint64 memory_bytes;
    guint64 scratch_bytes;
} SandboxSettings;

/* Finds the user's Python, Node.js and Java. */
Sandbox *sandbox_new(void);
void sandbox_free(Sandbox *sandbox);

/* Start the result with an empty environment, since the command can read bubblewrap's. */
GStrv sandbox_wrap(const Sandbox *sandbox, const SandboxSettings *settings, char *const *command);

/* Whether showing this real path would show the whole home or temporary directory. */
gboolean sandbox_is_too_wide(const char *path);
