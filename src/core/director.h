/* The hub's tournaments: the operator's calls and the entrants'. Each has a director, which pairs
 * its rounds and starts its matches. A call that fails changes nothing. */
#pragma once

#include "core/peer.h"

/* The hub draws the seed. */
gboolean hub_create_tournament(Hub *hub, const TournamentTerms *terms, GError **error);
gboolean hub_start_tournament(Hub *hub, const char *name, GError **error);
/* Aborts its live matches. Its results stay. */
gboolean hub_cancel_tournament(Hub *hub, const char *name, GError **error);
/* NULL if there is none. One that has ended has no pairings. */
const TournamentRecord *hub_find_tournament(const Hub *hub, const char *name);

/* Takes over a stored tournament; only a running one needs its pairings. Restore it before its
 * matches. No match starts until an entrant is back, and nobody is a no-show for `wait_ms` after
 * that. */
void hub_restore_tournament(Hub *hub, TournamentRecord *record, gint64 wait_ms);

/* The answer to the driver's sync_tournaments(), whether or not the disk took the changes. */
void hub_tournaments_synced(Hub *hub);

/* Enters, or takes up the entry of its name. The peer is held until EVENT_JOINED. */
gboolean peer_join_tournament(Peer *peer, const char *name, GError **error);
/* The tournament whose entry it has taken up, or NULL. */
const char *peer_tournament_name(const Peer *peer);
/* Before the start this removes the entry. Afterwards it resigns every match that is left. */
gboolean peer_withdraw(Peer *peer, GError **error);
