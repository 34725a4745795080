/* What the two kinds of player share. */
#pragma once

#include "ai/strategy.h"
#include "bots/player/dialogue.h"
#include "bots/player/player.h"

typedef struct {
    void (*free)(Player *player);
    void (*begin)(Player *player, const Match *match, Seat seat, guint64 seed);
    void (*think)(Player *player, const Match *match, gint64 deadline_ms);
    void (*end)(Player *player, const Match *match);
    /* The main loop's answer to player_wake(). */
    void (*woken)(Player *player);
    /* These two are optional. */
    gboolean (*confirm_start)(Player *player, GError **error);
    char *(*stderr_tail)(Player *player);
} PlayerKind;

/* Opens the struct of its kind. */
struct Player {
    const PlayerKind *kind;
    gint64 turn_time_ms;
    GSource *alarm;
    PlayerFunc answered;
    void *data;
};

/* Safe from any thread. */
void player_wake(Player *player);

Player *search_player_new(Strategy strategy);
Player *program_player_new(Reactor *reactor, const PlayerSettings *settings,
                           const Dialogue *dialogue, const char *command, GError **error);
