/* What `noughts` can do. Each activity runs to its end on either backend, and reports a failure
 * with ui_fail(). */
#pragma once

#include "client/options.h"
#include "proto/lab/lab_name.h"
#include "tui/ui.h"

/* What the command line or the start screen asked for. */
typedef struct {
    ClientOptions client;
    gboolean lacks_address; /* No address was given, so the user is asked. */
    gboolean wants_plain;
    gboolean wants_words;
    gboolean has_two_people; /* At this keyboard. */
    Address listen;
    Address http;
    gboolean is_http_given;
    char host_name[HOST_NAME_SIZE]; /* For lab programs; empty for player1. */
    guint64 match_id;               /* 0 for none. */
} ActivityArgs;

typedef void (*Activity)(Ui *ui, ActivityArgs *args);

void activity_start(Ui *ui, ActivityArgs *args);
void activity_play(Ui *ui, ActivityArgs *args);
void activity_tournament(Ui *ui, ActivityArgs *args);
void activity_host(Ui *ui, ActivityArgs *args);
void activity_local(Ui *ui, ActivityArgs *args);
void activity_watch(Ui *ui, ActivityArgs *args);
void activity_replay(Ui *ui, ActivityArgs *args);
