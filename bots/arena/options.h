/* noughts-arena's command line. */
#pragma once

#include "base/address.h"
#include "base/cli.h"
#include "bots/arena/schedule.h"

typedef struct {
    Schedule schedule;
    gboolean has_seed; /* Otherwise the schedule's is random, and a resumed run replaces it. */
    guint64 jobs;
    guint64 workers; /* 0 if this process plays the matches. */
    GStrv launchers; /* Or NULL. */
    gint64 worker_timeout_ms;
    GStrv command_line; /* As it was given, for the workers. */
    char *state_dir;
    char *log_dir;
    char *csv_path;
    gboolean has_http;
    Address http;
    gboolean stays;
    gboolean json;
    char *standings_path;
    char *openings_path; /* Only the coordinator reads it. */
    char *bots_dir;
    GPtrArray *notes; /* Sentences for the user about that directory. */
    GStrv bot_texts;  /* These three own the texts of the schedule's bots. */
    GStrv set_texts;
    GPtrArray *submissions;
} ArenaOptions;

extern const CliProgram arena_program;

/* Exits after --help or --version. A failure is a usage error. */
gboolean options_read(ArenaOptions *options, int argc, char **argv, GError **error);
/* What to tell the user of a run that stopped early. */
const char *options_resume_hint(const ArenaOptions *options);
void options_clear(ArenaOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ArenaOptions, options_clear)
