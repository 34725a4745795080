/* What the two kinds of player share. */
#pragma once

#include "bots/player/bot_protocol.h"
#include "bots/player/player.h"
#include "bots/player/stderr_log.h"

typedef struct {
    void (*free)(BotPlayer *player);
    void (*begin)(BotPlayer *player, const Match *match, Seat seat, guint64 seed);
    void (*think)(BotPlayer *player, const Match *match, gint64 deadline_ms);
    void (*end)(BotPlayer *player, const Match *match);
    void (*woken)(void *player);                                  /* After player_wake(). */
    gboolean (*confirm_start)(BotPlayer *player, GError **error); /* Optional. */
} PlayerKind;

/* Must be the first member of each kind's struct. */
struct BotPlayer {
    const PlayerKind *kind;
    gint64 turn_time_ms;
    StderrLog *log; /* NULL unless it is an outside program. */
    char *start_problem;
    guint wakeup_id;
    PlayerFunc answered;
    void *data;
};

/* Has the main loop call woken() soon. */
void player_wake(BotPlayer *player);

BotPlayer *search_player_new(SearchPool *pool, Strategy strategy);
BotPlayer *program_player_new(Reactor *reactor, const PlayerSettings *settings,
                              const BotProtocol *protocol, const char *command, GError **error);
