/* What one connection of a lab client came to: its matches, how it ended, and what went wrong. */
#pragma once

#include "model/match.h"

/* A series is complete when this many matches ended on the board and the client then quit. */
#define COMPLETE_SERIES_MATCHES 2

typedef enum {
    ENDING_NONE,    /* The client is still connected. */
    ENDING_QUIT,    /* It sent the words for quitting. */
    ENDING_CLOSED,  /* It closed the connection without them. */
    ENDING_CUT_OFF, /* We closed it, for a mistake of the client's. */
    ENDING_TIMEOUT,
    ENDING_ABORTED, /* We ended it for a reason of our own. */
} Ending;

typedef struct {
    guint64 id; /* The store's; 0 until it is read from there. */
    char name[NAME_SIZE];
    gboolean registered;  /* The client proved that the name is its own. */
    gint64 started_at_ms; /* Since 1970, in UTC. */
    gint64 ended_at_ms;   /* While the client is connected, when it was last saved. */
    guint64 repeats;      /* How many series a stored row stands for. The tally is of them all. */
    Tally tally;
    Ending ending;
    gboolean complete;
    char *dialect; /* Owned. */
    char *detail;  /* The last problem, in printable ASCII, or NULL. Owned. */
} LabSeries;

LabSeries *lab_series_copy(const LabSeries *series);
void lab_series_free(LabSeries *series);

/* The words of the API and the store. ENDING_NONE has none, and gives NULL. */
const char *ending_name(Ending ending);
/* ENDING_NONE for any other word. */
Ending ending_from_name(const char *name);
