/* A tournament's entries, and the peers that take them up. An entry belongs to a name, and so
 * outlasts connections and restarts. */
#include "core/director_private.h"

static guint find_entrant(const Director *director, const char *name)
{
    for (guint i = 0; i < director->record->entries->len; i++) {
        if (name_equal(tournament_record_entry(director->record, i)->name, name))
            return i;
    }
    return NO_ENTRANT;
}

void entries_release(Peer *peer)
{
    guint entrant = 0;
    if (peer->director && g_ptr_array_find(peer->director->peers, peer, &entrant))
        peer->director->peers->pdata[entrant] = NULL;
    peer->director = NULL;
    peer->is_entering = FALSE;
}

void entries_bind(Director *director, guint entrant, Peer *peer)
{
    if (director->peers->pdata[entrant])
        entries_release(director->peers->pdata[entrant]);
    entries_release(peer);
    director->peers->pdata[entrant] = peer;
    peer->director = director;
}

static void tell(const Director *director, guint entrant, Peer *peer, PeerEventKind kind)
{
    notify(peer, (PeerEvent){.kind = kind,
                             .name = director_name(director),
                             .tournament = director->record,
                             .entry = tournament_record_entry(director->record, entrant)});
}

/* An entry and the end are told only once they are on disk. */
static void tell_entrant(Director *director, guint entrant, Peer *peer)
{
    guint64 n_synced = director->hub->n_changes_synced;
    TournamentState state = director->record->state;
    if (peer->is_entering && peer->awaited_change <= n_synced) {
        peer->is_entering = FALSE;
        tell(director, entrant, peer, EVENT_JOINED);
    }
    director->owes_joined |= peer->is_entering;
    gboolean has_ended = state == TOURNAMENT_FINISHED || state == TOURNAMENT_CANCELLED;
    gboolean awaits_result = peer->state == PEER_PLAYING && peer->match->director == director;
    if (!has_ended || director->last_change > n_synced || !peer->listener || awaits_result)
        return;
    entries_release(peer);
    tell(director, entrant, peer, state == TOURNAMENT_FINISHED ? EVENT_FINISHED : EVENT_CALLED_OFF);
}

void entries_tell(Director *director)
{
    TournamentState state = director->record->state;
    if (!director->owes_joined && (state == TOURNAMENT_OPEN || state == TOURNAMENT_RUNNING))
        return;
    director->owes_joined = FALSE;
    for (guint i = 0; i < director->peers->len; i++) {
        if (director->peers->pdata[i])
            tell_entrant(director, i, director->peers->pdata[i]);
    }
}

static gboolean check_new_entry(const Director *director, const Peer *peer, GError **error)
{
    const TournamentRecord *record = director->record;
    if (record->state != TOURNAMENT_OPEN)
        return refuse(
            error, REFUSAL_BAD_ARGUMENT, "%s has %s, and %s did not enter it", record->terms.name,
            record->state == TOURNAMENT_RUNNING ? "started" : "finished", peer_name(peer));
    if (name_is_reserved(peer_name(peer)))
        return refuse(error, REFUSAL_BAD_NAME, "the host cannot enter a tournament as %s",
                      peer_name(peer));
    if (record->entries->len >= LIMIT_TOURNAMENT_ENTRANTS)
        return refuse(error, REFUSAL_BAD_ARGUMENT, "%s is full: it takes %d entrants",
                      record->terms.name, LIMIT_TOURNAMENT_ENTRANTS);
    if (!hub_is_healthy(peer->hub))
        return refuse(error, REFUSAL_UNAVAILABLE,
                      "the server cannot save an entry just now; try again soon");
    return TRUE;
}

static gboolean check_return(const Director *director, guint entrant, const Peer *peer,
                             GError **error)
{
    const TournamentEntry *entry = tournament_record_entry(director->record, entrant);
    const Peer *holder = director->peers->pdata[entrant];
    if (director->record->state == TOURNAMENT_FINISHED)
        return TRUE;
    if (entry->has_withdrawn)
        return refuse(error, REFUSAL_BAD_ARGUMENT, "%s has withdrawn from %s, and cannot come back",
                      entry->name, director_name(director));
    if (entry->is_registered && !peer->name->token_hash)
        return refuse(error, REFUSAL_BAD_TOKEN,
                      "%s entered %s with a token; ask the operator to register the name again",
                      entry->name, director_name(director));
    if (holder && holder != peer && holder->listener)
        return refuse(error, REFUSAL_BUSY,
                      "another connection is in %s as %s; if it is yours, close it first, and "
                      "otherwise choose another name",
                      director_name(director), entry->name);
    return TRUE;
}

static guint add_entry(Director *director, const Peer *peer)
{
    guint entrant = director->peers->len;
    TournamentEntry *entry = tournament_record_add_entry(director->record, peer_name(peer));
    entry->is_registered = peer->name->token_hash != NULL;
    g_ptr_array_add(director->peers, NULL);
    director_save(director, TOURNAMENT_ENTRY_CHANGED, entrant);
    return entrant;
}

gboolean peer_join_tournament(Peer *peer, const char *name, GError **error)
{
    Director *director = director_find(peer->hub, name, error);
    if (!director)
        return FALSE;
    if (director->record->state == TOURNAMENT_CANCELLED)
        return refuse(error, REFUSAL_BAD_ARGUMENT, "%s was cancelled", director_name(director));
    if (peer->director && peer->director != director)
        return refuse(error, REFUSAL_BUSY,
                      "you are in %s; withdraw first, or use a second connection",
                      director_name(peer->director));
    guint entrant = find_entrant(director, peer_name(peer));
    if (entrant == NO_ENTRANT ? !check_new_entry(director, peer, error)
                              : !check_return(director, entrant, peer, error))
        return FALSE;
    if (entrant == NO_ENTRANT)
        entrant = add_entry(director, peer);
    /* Of a finished tournament, the holder may not have heard the end yet. */
    Peer *holder = director->peers->pdata[entrant];
    if (holder && holder != peer && holder->listener) {
        tell(director, entrant, peer, EVENT_JOINED);
        tell(director, entrant, peer, EVENT_FINISHED);
        return TRUE;
    }
    entries_bind(director, entrant, peer);
    peer->is_entering = TRUE;
    peer->awaited_change = director->last_change;
    tell_entrant(director, entrant, peer);
    director_wake(director);
    return TRUE;
}

const char *peer_tournament_name(const Peer *peer)
{
    return peer->director ? director_name(peer->director) : NULL;
}

static void withdraw(Director *director, guint entrant)
{
    TournamentRecord *record = director->record;
    if (director->peers->pdata[entrant])
        entries_release(director->peers->pdata[entrant]);
    if (record->state == TOURNAMENT_OPEN) {
        g_array_remove_index(record->entries, entrant);
        g_ptr_array_remove_index(director->peers, entrant);
        director_save(director, TOURNAMENT_CHANGED, 0);
    } else if (record->state == TOURNAMENT_RUNNING &&
               !tournament_has_withdrawn(record->tournament, entrant)) {
        rounds_resign(director, entrant);
        tournament_withdraw(record->tournament, entrant);
        tournament_record_entry(record, entrant)->has_withdrawn = TRUE;
        director_save(director, TOURNAMENT_ENTRY_CHANGED, entrant);
    }
}

void entries_withdraw_peer(Peer *peer)
{
    if (peer->director)
        withdraw(peer->director, find_entrant(peer->director, peer_name(peer)));
}

gboolean peer_withdraw(Peer *peer, GError **error)
{
    const Director *director = peer->director;
    if (!director)
        return refuse(
            error, REFUSAL_NO_MATCH,
            "you are in no tournament; if you lost the connection, say join NAME before withdraw");
    if (director->record->state != TOURNAMENT_OPEN && director->record->state != TOURNAMENT_RUNNING)
        return refuse(error, REFUSAL_NO_MATCH, "%s is already %s", director_name(director),
                      tournament_state_name(director->record->state));
    entries_withdraw_peer(peer);
    notify(peer, (PeerEvent){.kind = EVENT_WITHDRAWN, .name = director_name(director)});
    return TRUE;
}

void entries_withdraw_banned(Hub *hub, const BanList *bans)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, hub->directors);
    for (gpointer value = NULL; g_hash_table_iter_next(&iterator, NULL, &value);) {
        Director *director = value;
        const TournamentRecord *record = director->record;
        for (guint i = record->terms.is_arena ? 0 : record->entries->len; i-- > 0;) {
            if (ban_list_has_name(bans, tournament_record_entry(record, i)->name))
                withdraw(director, i);
        }
    }
}
