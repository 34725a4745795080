/* How outside programs are run: the flags that noughts-bot and noughts-arena share. */
#pragma once

#include "base/cli.h"
#include "base/limits.h"

#define START_TIME_USUAL (-1)

/* Plain values, so it may be copied. */
typedef struct {
    gboolean sandbox;
    gboolean no_sandbox;  /* Only program_options_finish() reads this. */
    guint64 memory_bytes; /* Of one sandbox; 0 for the default. */
    gint64 start_time_ms; /* For a new process to load; or START_TIME_USUAL. */
    gint64 margin_ms;
} ProgramOptions;

#define PROGRAM_OPTIONS_DEFAULT                                                                    \
    ((ProgramOptions){.start_time_ms = START_TIME_USUAL, .margin_ms = LIMIT_BOT_MARGIN_MS})

/* Rows for a CliOption table, given the offset of a ProgramOptions in the program's settings. */
/* clang-format off */
#define PROGRAM_FLAGS(base) \
    {.name = "sandbox", \
     .help = "Run programs in a sandbox, with no network and no access to your files", \
     .offset = (base) + offsetof(ProgramOptions, sandbox), .parse = cli_switch}, \
    {.name = "no-sandbox", \
     .help = "Run the programs of --bots without a sandbox, so that they can do all that you can", \
     .offset = (base) + offsetof(ProgramOptions, no_sandbox), .parse = cli_switch}, \
    {.name = "memory", .value_name = "SIZE", \
     .help = "The memory of each bot in the sandbox (default: 512M)", \
     .offset = (base) + offsetof(ProgramOptions, memory_bytes), .parse = cli_memory}, \
    {.name = "start-time", .value_name = "D", \
     .help = "How long a program may take to start (default: 1s; 10s with --bots)", \
     .offset = (base) + offsetof(ProgramOptions, start_time_ms), .parse = cli_duration}, \
    {.name = "margin", .value_name = "D", \
     .help = "How late a program's move may be and still count (default: 50ms)", \
     .offset = (base) + offsetof(ProgramOptions, margin_ms), .parse = cli_duration}
/* clang-format on */

/* Reads a size such as 256M or 1.5GiB into a guint64 of bytes. */
gboolean cli_memory(const CliOption *option, const char *text, void *field, GError **error);

/* After the flags are read: --bots implies the sandbox. A failure is a usage error. */
gboolean program_options_finish(ProgramOptions *options, gboolean has_submissions, GError **error);
