/* A tournament's state in the hub, and the calls between the director's files. */
#pragma once

#include "core/director.h"
#include "core/hub_private.h"

/* Where one pairing of the current round plays. */
typedef struct {
    LiveMatch *live; /* Until its result is announced. */
    guint n_aborted;
    gboolean has_missed[2]; /* By side: it did not come to the pairing's last match. */
} PairingTable;

struct Director {
    Hub *hub;
    TournamentRecord *record;
    GPtrArray *peers;     /* By entrant: the peer that has taken up the entry, or NULL. */
    guint first_pairing;  /* Of the current round. */
    GArray *tables;       /* PairingTable, from that pairing on. */
    guint64 last_change;  /* As the hub counts its changes to tournaments. */
    gboolean owes_joined; /* Some peer may be waiting for its `joined`. */
    /* After a restart the outage is taken to last until an entrant is back. The others then have
     * this long to follow. */
    gboolean is_deserted;
    gint64 restart_wait_ms;
    gint64 no_shows_from_ms;
    Timer step; /* Events only start this, so the director never acts inside another call. */
};

static inline const char *director_name(const Director *director)
{
    return director->record->terms.name;
}

static inline PairingTable *director_table(const Director *director, guint index)
{
    return &g_array_index(director->tables, PairingTable, index);
}

/* director.c */
Director *director_find(const Hub *hub, const char *name, GError **error);
void director_save(Director *director, TournamentChange change, guint index);

/* entries.c */
void entries_bind(Director *director, guint entrant, Peer *peer);
void entries_tell(Director *director);

/* rounds.c */
void rounds_set_tables(Director *director);
/* Returns FALSE if a match could not start just now. */
gboolean rounds_advance(Director *director);
/* Ends the entrant's match, if it is in one, as resigned. */
void rounds_resign(Director *director, guint entrant);
