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
} Launch;

void launch_clear(Launch *launch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Launch, launch_clear)

/* The programs and the directory may be NULL. */
void programs_launch_command(Programs *programs, char **arguments, const char *directory,
                             Launch *launch);
/* The first call for a folder blocks while it compiles, and gives the log the compiler's words. */
gboolean programs_launch_folder(Programs *programs, const char *folder, StderrLog *log,
                                Launch *launch, GError **error);
