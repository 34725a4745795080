/* What a player asks of the Programs. */
#pragma once

#include "bots/player/programs.h"
#include "bots/player/stderr_log.h"

/* How to start one process. */
typedef struct {
    GStrv arguments;
    GStrv environment;
    char *directory;      /* Or NULL. */
    guint64 memory_bytes; /* 0 outside the sandbox. */
} Command;

void command_clear(Command *command);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Command, command_clear)

/* The programs and the directory may be NULL. */
void programs_find_command(Programs *programs, char **arguments, const char *directory,
                           Command *command);
/* The first call for a folder blocks while it compiles, and gives the log the compiler's words. */
gboolean programs_find_folder_command(Programs *programs, const char *folder, StderrLog *log,
                                      Command *command, GError **error);
