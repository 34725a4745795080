/* One run of an outside program, with its pipes on a reactor. */
#pragma once

#include "bots/player/stderr_log.h"
#include "net/reactor.h"

typedef struct Child Child;

typedef struct {
    Reactor *reactor;
    const char *command;
    gboolean needs_terminal; /* As its standard output. */
    StderrLog *log;
    /* Called by the reactor when there is more output, or the process has ended. */
    void (*changed)(void *data);
    void *data;
} ChildSettings;

Child *child_start(const ChildSettings *settings, GError **error);
/* Kills it and its descendants, and returns once they are gone and the log has their last words. */
void child_free(Child *child);

/* Blocks while the command is busy starting. Fails if it found nothing to run. */
gboolean child_confirm_start(Child *child, GError **error);

/* Returns FALSE if it has left a whole pipe unread. */
gboolean child_send(Child *child, const GString *text);
/* Ends its input, and blocks for a moment so that it can finish. */
void child_dismiss(Child *child);

/* Takes in all that has happened, without waiting for the reactor. */
void child_refresh(Child *child);

/* What it has printed. Erase what is dealt with: past LIMIT_BOT_TURN_OUTPUT_BYTES no more is read.
 */
GString *child_output(Child *child);
gboolean child_has_closed_output(const Child *child);

gboolean child_has_ended(const Child *child);
gboolean child_has_succeeded(const Child *child);
/* Of one that has ended: "exited with status 3". */
char *child_describe_end(const Child *child);
