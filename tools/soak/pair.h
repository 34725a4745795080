/* Two bots that play series after series: against each other, against the house, or as a lab
 * client. Each series has its own connections. */
#pragma once

#include "proto/line.h"
#include "tools/soak/chaos_connection.h"

typedef struct BotPair BotPair;
typedef struct SoakBot SoakBot;
typedef struct SoakTournament SoakTournament;

/* One protocol level. */
typedef struct {
    void *(*begin)(SoakBot *bot); /* On an open connection. Returns the bot's state. */
    void (*read)(void *state);
    void (*free)(void *state);
} SoakBotProtocol;

extern const SoakBotProtocol full_bot_level;
extern const SoakBotProtocol lab_bot_level;

struct SoakBot {
    BotPair *pair;
    ChaosConnection conn;
    char name[NAME_SIZE];
    Tally totals;
    Seat seat;
    const char *opponent;
    void *state; /* NULL where it sits this series out. */
    gboolean is_playing;
};

struct BotPair {
    Soak *soak;
    SoakBot bots[2];
    guint series_number;
    const SoakBotProtocol *level;
    const GameRules *rules;
    gboolean is_against_house;
    guint matches_left;
    guint64 decided_match; /* The latest match after which it was asked whether to go on. */
    gboolean goes_on;
    gboolean has_failed;
    Timer next_series;
    SoakTournament *tournament; /* NULL unless its first bot is an entrant. */
};

/* It starts after the delay, and counts among the pairs playing until the run winds down. */
BotPair *pair_new(Soak *soak, const char *name_prefix, guint index, gint64 delay_ms);
void pair_free(BotPair *pair);

/* A pair that plays only when told to, and then only with its first bot. `finished` follows. */
BotPair *pair_new_idle(Soak *soak, const char *name_prefix, guint index, TimerFunc finished,
                       void *data);
void pair_begin_alone(BotPair *pair, const SoakBotProtocol *level, const GameRules *rules);
/* Not from inside one of its bots. No call follows. */
void pair_stop(BotPair *pair);

/* Fails a bot that has received nothing for too long. */
void pair_check_timeout(BotPair *pair);

/* For bots. Both get the same answer for the same match. */
gboolean pair_goes_on_after(BotPair *pair, guint64 match_id);
/* Hands each line that is no comment to take(), with the bot's state, and fails the bot if that
 * refuses one. */
void bot_read_lines(SoakBot *bot, gboolean (*take)(void *state, const Line *line, GError **error));
/* Each closes the connection. A failure stops both bots. */
void bot_finish(SoakBot *bot);
void bot_fail(SoakBot *bot, const char *format, ...) G_GNUC_PRINTF(2, 3);
