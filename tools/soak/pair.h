/* Two bots that play series after series: against each other, against the house, or as a lab
 * client. Each series has its own connections. */
#pragma once

#include "tools/soak/wire.h"

typedef struct Pair Pair;
typedef struct Bot Bot;

/* One protocol level. */
typedef struct {
    void *(*begin)(Bot *bot); /* On an open wire. Returns the bot's state. */
    void (*read)(void *state);
    void (*free)(void *state);
} BotClass;

extern const BotClass full_bot_class;
extern const BotClass lab_bot_class;

struct Bot {
    Pair *pair;
    Wire wire;
    char name[NAME_SIZE];
    Tally totals;
    Seat seat;
    const char *opponent;
    void *state; /* NULL where it sits this series out. */
    gboolean is_playing;
};

struct Pair {
    Soak *soak;
    Bot bots[2];
    guint series_number;
    const BotClass *class;
    const GameRules *rules;
    gboolean is_against_house;
    guint matches_left;
    guint64 decided_match; /* The latest match after which it was asked whether to go on. */
    gboolean goes_on;
    gboolean has_failed;
    Timer next_series;
};

/* It starts after the delay, and counts among the pairs playing until the run winds down. */
Pair *pair_new(Soak *soak, const char *name_prefix, guint index, gint64 delay_ms);
void pair_free(Pair *pair);

/* Fails a bot that has heard nothing for too long. */
void pair_check_pulse(Pair *pair);

/* For bots. Both get the same answer for the same match. */
gboolean pair_goes_on_after(Pair *pair, guint64 match_id);
/* Each closes the wire. A failure stops both bots. */
void bot_finish(Bot *bot);
void bot_fail(Bot *bot, const char *format, ...) G_GNUC_PRINTF(2, 3);
