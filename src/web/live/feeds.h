/* The spectators of /events: Server-Sent Events, each carrying a whole match.
 *
 * An event is kept once for all feeds, and becomes text only when a reader is ready for it. A feed
 * that falls behind skips to each match's latest state; if even those are too many, it is dropped.
 */
#pragma once

#include "model/match.h"
#include "web/http/response.h"

typedef struct Feeds Feeds;

/* `wakeup` is made ready whenever a feed opens. */
Feeds *feeds_new(Timers *timers, GSource *wakeup);
/* Every feed's stream must be gone. */
void feeds_free(Feeds *feeds);

guint feeds_count(const Feeds *feeds);

/* A feed of one match, player and game; 0, "" and NULL stand for any. */
HttpStream *feeds_subscribe(Feeds *feeds, guint64 match_id, const char *player,
                            const GameRules *game);
/* For a new feed: a match as it was last published, or as it is stored. */
void feed_add_snapshot(HttpStream *stream, const Match *match, gboolean is_live);

void feeds_publish(Feeds *feeds, const Match *match, MatchChange change);
