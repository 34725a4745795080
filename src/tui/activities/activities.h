/* What `noughts` can do. Each activity runs to its end on either front end, and reports a failure
 * with front_fail(). */
#pragma once

#include "client/options.h"
#include "tui/front.h"

/* What the command line or the start screen asked for. */
typedef struct {
    ClientOptions client;
    gboolean lacks_address; /* So the user is asked for it. */
    gboolean wants_plain;
    gboolean wants_words;
    gboolean has_two_people; /* At this keyboard. */
    Address listen;
    Address http;
    gboolean is_http_given;
    guint64 match_id; /* 0 for none. */
} Plan;

typedef void (*Activity)(Front *front, Plan *plan);

void activity_start(Front *front, Plan *plan);
void activity_play(Front *front, Plan *plan);
void activity_host(Front *front, Plan *plan);
void activity_local(Front *front, Plan *plan);
void activity_watch(Front *front, Plan *plan);
void activity_replay(Front *front, Plan *plan);
