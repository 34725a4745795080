/* The spectators of /events: Server-Sent Events, each carrying a whole match. */
#pragma once

#include "model/match.h"
#include "web/http/response.h"

typedef struct Feeds Feeds;

/* `wakeup` is made ready whenever a feed opens. */
Feeds *feeds_new(Timers *timers, GSource *wakeup);
/* Every feed's stream must be gone. */
void feeds_free(Feeds *feeds);

guint feeds_count(const Feeds *feeds);

/* A feed of one match, player and game; 0, "" and NULL stand for any. It takes the snapshot events,
 * and sends them first. */
HttpStream *feeds_subscribe(Feeds *feeds, guint64 match_id, const char *player,
                            const GameRules *game, GString *snapshots);

void feeds_publish(Feeds *feeds, const Match *match, MatchChange change);

void event_append(GString *out, const char *name, const Match *match, gboolean is_live);
