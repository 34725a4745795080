/* A bot at the full level. full_bot.c plays its series, and full_bot_outage.c takes it through a
 * kill of the daemon. */
#pragma once

#include "tools/soak/referee.h"

/* What a bot must find after a kill. */
typedef struct {
    guint n_kills_before;    /* When the bot last connected. */
    gboolean has_happened;   /* In this series, which therefore ends with its current match. */
    gboolean is_catching_up; /* Until the answer to our ping. */
    gboolean was_replayed;
    gint64 started_at_us; /* When the start of the match was heard, on this connection. */
    gint64 moved_at_us[GAME_MAX_MOVES]; /* Likewise. */
    gboolean is_match_due;              /* The match is old enough that it must come back. */
    Board due;                          /* The moves that must come back. */
    int n_moves_before;                 /* The moves that had been heard when the kill came. */
    gint64 killed_at_us;
    guint64 announced_id; /* The latest match whose result was announced, until it is checked. */
} Outage;

typedef struct {
    SoakBot *bot;
    SoakReferee referee;
    Tally earlier_series; /* A kill may undo the start of the current one. */
    char *resume;
    Timer reconnect;
    GQueue refusals_due; /* Of Refusal, one for each mistake not yet answered. */
    gboolean is_resuming;
    gboolean may_be_refused_again; /* A drop ended the series while `again` was on its way. */
    gboolean is_quitting;
    gboolean has_heard_bye;
    gint64 moved_at_us; /* When its latest move went out; 0 where chaos delayed that. */
    gint64 ended_at_us; /* When it received the match's last move, if that was its own. */
    Timer pause;
    Outage outage;
} FullBot;

/* Whether a kill explains the end of the connection. */
gboolean outage_has_struck(const FullBot *full);
/* Checks the latest result, and works out what must come back. */
gboolean outage_begin(FullBot *full, GError **error);
/* Call it before the referee sees a line. Sets `is_old` for the replay of an earlier match. */
gboolean outage_take_line(FullBot *full, const Line *line, gboolean *is_old, GError **error);
/* The replay has ended, or the daemon does not know the resume code. */
gboolean outage_end(FullBot *full, GError **error);
