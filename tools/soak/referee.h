/* Checks a daemon's lines about one bot's matches against the rules and against what was sent. A
 * bot's moves follow from the seed, the match and the ply. So each bot can check its opponent's
 * moves too, and makes the same move again if a drop lost it. */
#pragma once

#include "proto/line.h"
#include "tools/soak/pair.h"

typedef struct {
    const SoakBot *bot;
    guint64 match_id;
    Board board;
    gboolean is_running;
    int n_moves_heard; /* A replay after a resume may not fall short of this. */
    Seat winner;       /* Of the latest match to end. */
    Tally series;
} SoakReferee;

/* The move at this point of the match, or MOVE_NONE to resign. */
Move referee_planned_move(const SoakReferee *referee);

void referee_begin_match(SoakReferee *referee, guint64 id);
/* Plays that match as two bots would, and returns its winner. */
Seat referee_play_out(SoakReferee *referee, guint64 id);

/* Each takes in one kind of line. The error says what was wrong with it. */
gboolean referee_start(SoakReferee *referee, const Line *line, gboolean is_replay, GError **error);
gboolean referee_turn(SoakReferee *referee, const Line *line, GError **error);
gboolean referee_moved(SoakReferee *referee, const Line *line, GError **error);
gboolean referee_over(SoakReferee *referee, const Line *line, GError **error);
/* Leaves out the last mover if a kill may have taken that move. */
gboolean referee_stats(const SoakReferee *referee, const Line *line, gboolean was_killed,
                       GError **error);

gboolean referee_expect(const Line *line, const char *key, const char *value, GError **error);
