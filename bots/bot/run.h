/* One player of noughts-bot at a host, for a number of matches or for a tournament. */
#pragma once

#include "bots/player/player.h"
#include "client/options.h"

typedef struct {
    ClientOptions client;
    ProgramOptions programs;
    char *strategy;
    char *bots_dir;
    guint64 matches;
    guint64 seed;
    gint64 turn_time_ms;
    char *log_dir;
    gboolean json;
} BotSettings;

typedef struct {
    char name[NAME_SIZE];
    gboolean was_admitted; /* To the host, or to its tournament. */
    Tally tally;
    guint64 forfeits;
    guint64 overruns; /* Moves that came within the margin. */
    char *outcome;    /* A sentence on how its tournament ended, or NULL. */
    guint rank;       /* In that tournament; 0 if there is none. */
    double points;
    char *failure; /* Why it stopped early, or NULL. */
} BotReport;

/* What the runs of one process share. */
typedef struct {
    const BotSettings *settings;
    Reactor *reactor;
    SearchPool *searches;
    Programs *programs;
    guint n_running;
} BotContext;

typedef struct BotRun BotRun;

/* Starts the strategy's program, if it has one. Copies the options. */
BotRun *bot_run_new(BotContext *context, const ClientOptions *options, const char *strategy,
                    GError **error);
void bot_run_free(BotRun *run);

/* Connects, and says what happens on standard error. The run counts in `n_running` until it ends.
 * Fails if the program could not start. */
gboolean bot_run_start(BotRun *run, GError **error);
void bot_run_interrupt(BotRun *run);
const BotReport *bot_run_report(const BotRun *run);
