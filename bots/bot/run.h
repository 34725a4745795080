/* One run of noughts-bot: a player at a host, for a number of matches. */
#pragma once

#include "bots/player/player.h"
#include "client/options.h"

typedef struct {
    ClientOptions client;
    char *strategy;
    guint64 matches;
    guint64 seed;
    gint64 turn_time_ms;
    char *log_dir;
    gboolean json;
} BotSettings;

typedef struct {
    gboolean was_welcomed;
    Tally tally;
    guint64 forfeits;
    guint64 overruns; /* Moves that came within the margin. */
} BotReport;

/* Runs the default main context, and says what happens on standard error. Fails unless every match
 * was played; the report then holds those that were. */
gboolean bot_run(const BotSettings *settings, BotReport *report, GError **error);
