/* Carries match updates and metrics from the game loop to the web thread, which share nothing
 * else. Pushing makes a copy, and never waits for more than the swap of two pointers. */
#pragma once

#include "web/web.h"

typedef struct UpdateQueue UpdateQueue;

typedef struct {
    Match match;
    MatchChange change;
} MatchUpdate;

/* Whether this is when players and spectators hear the result. */
static inline gboolean is_announcement(MatchChange change)
{
    return change == MATCH_RECORDED || change == MATCH_UNRECORDED;
}

/* `wakeup` is made ready when the queue should be drained: once, and then not until it is armed. */
UpdateQueue *update_queue_new(GSource *wakeup, guint capacity);
void update_queue_free(UpdateQueue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(UpdateQueue, update_queue_free)

/* Past the capacity only each match's latest state is kept, as MATCH_CORRECTED or an announcement.
 * Past twice the capacity, matches that came and went unseen are lost. */
void update_queue_push(UpdateQueue *queue, const Match *match, MatchChange change);
void update_queue_set_metrics(UpdateQueue *queue, const ServerMetrics *metrics);

/* The rest is for the web thread. */
typedef void (*MatchUpdateFunc)(void *data, const MatchUpdate *update);

/* Hands over all that was pushed, in order, and returns how many updates that was. */
guint update_queue_drain(UpdateQueue *queue, MatchUpdateFunc func, void *data);

/* Asks for one more wakeup: at the next update if `eagerly`, or else once many are queued. */
void update_queue_arm_wakeup(UpdateQueue *queue, gboolean eagerly);

ServerMetrics update_queue_metrics(UpdateQueue *queue);
guint64 update_queue_lost_matches(UpdateQueue *queue);
