/* One run of an outside program, with its pipes on a reactor. */
#pragma once

#include "bots/player/programs_private.h"
#include "bots/player/supervisor.h"
#include "bots/player/watched_pipe.h"
#include "net/reactor.h"

typedef struct {
    Reactor *reactor;
    Programs *programs;
    const char *command;
    gboolean is_folder; /* The command is the path of a submission. */
    const char *directory;
    gboolean needs_terminal; /* As its standard output. */
    StderrLog *log;
    /* Called by the reactor when there is more output, or the process has ended. */
    void (*changed)(void *data);
    void *data;
} BotProcessSettings;

typedef struct {
    BotProcessSettings settings;
    GString *output; /* Erase what is dealt with: past LIMIT_BOT_TURN_OUTPUT_BYTES none is read. */
    gboolean has_closed_output;
    gboolean has_ended;
    int status;           /* From wait(), once it has ended. */
    guint64 memory_bytes; /* The sandbox's limit, or 0 outside one. */

    /* The rest is private. */
    gint64 started_at_us;
    gboolean took_too_much;
    Timer memory_timer;
    Supervisor supervisor;
    int input_fd;
    WatchedPipe *stdout_pipe; /* These are NULL once they have ended. */
    WatchedPipe *stderr_pipe;
    WatchedPipe *status_pipe;
} BotProcess;

BotProcess *bot_process_start(const BotProcessSettings *settings, GError **error);
/* Kills it and its descendants, and returns once they are gone and the log has their last words. */
void bot_process_free(BotProcess *process);

/* Blocks while the command is busy starting. Fails if it found nothing to run. */
gboolean bot_process_confirm_start(BotProcess *process, GError **error);

/* Returns FALSE if it has left a whole pipe unread. */
gboolean bot_process_send(BotProcess *process, const GString *text);
/* Whether it has yet to read something that was sent. */
gboolean bot_process_has_unread_input(const BotProcess *process);
/* Ends its input, and blocks for a moment so that it can finish. */
void bot_process_close_input(BotProcess *process);

/* Takes in all that has happened, without waiting for the reactor. */
void bot_process_refresh(BotProcess *process);

/* Of one that has ended: "exited with status 3". */
char *bot_process_describe_end(const BotProcess *process);
