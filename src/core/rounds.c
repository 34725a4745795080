/* A running tournament: pairs each round, starts its matches and counts their results. A result
 * counts as the match ends, which is the order that the store sees. */
#include "core/director_private.h"

#include "base/duration.h"

/* A pairing's match is played again this often when both players have gone from it. */
#define MOST_REPLAYS 2

static const Pairing *pairing_at(const Director *director, guint index)
{
    return tournament_pairing(director->record->tournament, director->first_pairing + index);
}

static guint64 matches_left(const Director *director, guint index)
{
    return tournament_matches_left(director->record->tournament, pairing_at(director, index));
}

static const char *name_of(const Director *director, guint entrant)
{
    return tournament_name_of(director->record->tournament, entrant);
}

void rounds_set_tables(Director *director)
{
    const Tournament *tournament = director->record->tournament;
    guint first = tournament_n_pairings(tournament);
    while (first &&
           tournament_pairing(tournament, first - 1)->round == tournament_round(tournament))
        first--;
    director->first_pairing = first;
    g_array_set_size(director->tables, 0);
    g_array_set_size(director->tables, tournament_n_pairings(tournament) - first);
}

/* The entrant's peer, made idle; NULL if it is absent or in another match. */
static Peer *call_up(const Director *director, guint entrant)
{
    Peer *peer = director->peers->pdata[entrant];
    if (!peer || !peer->listener || peer->state == PEER_PLAYING)
        return NULL;
    if (peer->state == PEER_WAITING)
        peer_cancel(peer, NULL);
    else if (peer->state == PEER_WATCHING)
        peer_unwatch(peer, NULL);
    return peer;
}

static gboolean is_entering(const Director *director, guint entrant)
{
    const Peer *peer = director->peers->pdata[entrant];
    return peer && peer->is_entering;
}

/* A round waits once for an absent entrant, not once for each of its matches. */
static gint64 wait_ms(const Director *director, const PairingTable *table, int side)
{
    gint64 after_restart_ms = director->no_shows_from_ms - timers_now_ms(director->hub->timers);
    return table->has_missed[side] ? 0 : MAX(director->record->terms.no_show_ms, after_restart_ms);
}

static void send_news(const Director *director, guint entrant, const char *text)
{
    notify(director->peers->pdata[entrant], (PeerEvent){.kind = EVENT_NEWS, .text = text});
}

/* Only an entrant who is connected, and so is in another match, hears this. */
static void warn_of_no_show(const Director *director, guint entrant, gint64 no_show_ms)
{
    g_autofree char *time = duration_format(no_show_ms);
    g_autofree char *text = g_strdup_printf(
        "Your match in %s is waiting. Finish or resign this one within %s, or you lose that one.",
        director_name(director), time);
    send_news(director, entrant, text);
}

static gboolean start_match(Director *director, guint index)
{
    const TournamentTerms *terms = &director->record->terms;
    const Pairing *pairing = pairing_at(director, index);
    /* `joined` comes before `start`, and the director is woken to say it. */
    if (is_entering(director, pairing->entrants[0]) || is_entering(director, pairing->entrants[1]))
        return TRUE;
    if (!live_match_reserve(director->hub, NULL))
        return FALSE;
    HubPairing arranged = {
        .rules = terms->game,
        .clock = terms->clock,
        .place = {.round = pairing->round, .pairing = director->first_pairing + index}};
    g_strlcpy(arranged.place.name, terms->name, sizeof arranged.place.name);
    for (int side = 0; side < 2; side++) {
        Seat seat = (side + pairing->n_results) % 2 ? SEAT_SECOND : SEAT_FIRST;
        arranged.names[seat] = name_of(director, pairing->entrants[side]);
        arranged.peers[seat] = call_up(director, pairing->entrants[side]);
        if (arranged.peers[seat])
            continue;
        gint64 no_show_ms = wait_ms(director, director_table(director, index), side);
        arranged.no_show_ms = MAX(arranged.no_show_ms, no_show_ms);
        if (no_show_ms > 0)
            warn_of_no_show(director, pairing->entrants[side], terms->no_show_ms);
    }
    return hub_arrange_match(director->hub, &arranged, NULL) != 0;
}

static Seat seat_of(const LiveMatch *live, const char *name)
{
    if (name_equal(live->match.names[SEAT_FIRST], name))
        return SEAT_FIRST;
    return name_equal(live->match.names[SEAT_SECOND], name) ? SEAT_SECOND : SEAT_NONE;
}

static Seat seat_of_side(const Director *director, guint index, int side)
{
    return seat_of(director_table(director, index)->live,
                   name_of(director, pairing_at(director, index)->entrants[side]));
}

static void seat_latecomers(Director *director, guint index)
{
    const LiveMatch *live = director_table(director, index)->live;
    const SeriesSeat *seats = live->series->seats;
    /* Every result brings us here for every table, so the usual case compares no names. */
    if (live->phase != PHASE_PLAYING ||
        (seats[SEAT_FIRST].peer->listener && seats[SEAT_SECOND].peer->listener))
        return;
    for (int side = 0; side < 2 && live->phase == PHASE_PLAYING; side++) {
        guint entrant = pairing_at(director, index)->entrants[side];
        const Peer *seated = seats[seat_of_side(director, index, side)].peer;
        if (!seated->listener && !is_entering(director, entrant) && call_up(director, entrant))
            peer_take_seat(director->peers->pdata[entrant], live->match.id, NULL);
    }
}

/* Tells those who have no match in the new round why not. */
static void explain_round(const Director *director)
{
    const TournamentRecord *record = director->record;
    g_autofree const char **news = g_new0(const char *, director->peers->len);
    for (guint i = 0; i < director->tables->len; i++) {
        const guint *two = pairing_at(director, i)->entrants;
        if (two[1] == NO_ENTRANT)
            news[two[0]] = "you have a bye, which scores as a win";
        else
            news[two[0]] = news[two[1]] =
                matches_left(director, i) ? "" : "your opponent has withdrawn, so you win";
    }
    for (guint i = 0; i < director->peers->len; i++) {
        if (news[i] && !*news[i])
            continue;
        const char *unpaired = record->terms.rules.format == TOURNAMENT_KNOCKOUT
                                   ? "you are out; your rank comes at the end"
                                   : "it is your turn to sit out";
        g_autofree char *text =
            g_strdup_printf("Round %u of %u: %s.", tournament_round(record->tournament),
                            tournament_record_n_rounds(record), news[i] ?: unpaired);
        send_news(director, i, text);
    }
}

static gboolean is_round_over(const Director *director)
{
    for (guint i = 0; i < director->tables->len; i++) {
        if (director_table(director, i)->live || matches_left(director, i))
            return FALSE;
    }
    return TRUE;
}

static void finish(Director *director)
{
    tournament_record_finish(director->record);
    director_save(director, TOURNAMENT_CHANGED, 0);
    g_array_set_size(director->tables, 0);
    g_clear_pointer(&director->record->tournament, tournament_free);
}

gboolean rounds_advance(Director *director)
{
    while (is_round_over(director)) {
        if (!tournament_pair_round(director->record->tournament)) {
            finish(director);
            return TRUE;
        }
        rounds_set_tables(director);
        director_save(director, TOURNAMENT_PAIRED, director->first_pairing);
        explain_round(director);
    }
    gboolean have_all_started = TRUE;
    for (guint i = 0; i < director->tables->len; i++) {
        if (director_table(director, i)->live)
            seat_latecomers(director, i);
        else if (matches_left(director, i) && !director->is_deserted)
            have_all_started &= start_match(director, i);
    }
    return have_all_started;
}

void rounds_resign(Director *director, guint entrant)
{
    for (guint i = 0; i < director->tables->len; i++) {
        LiveMatch *live = director_table(director, i)->live;
        Seat seat = live ? seat_of(live, name_of(director, entrant)) : SEAT_NONE;
        if (seat != SEAT_NONE && live->phase == PHASE_PLAYING)
            live_match_end(live, seat_other(seat), REASON_RESIGNED,
                           "a player withdrew from the tournament");
    }
}

static guint index_of(const Director *director, const LiveMatch *live)
{
    return live->match.tournament.pairing - director->first_pairing;
}

/* A restored match comes from a file, so it is checked. */
static gboolean is_due(const Director *director, const LiveMatch *live)
{
    guint index = index_of(director, live);
    if (director->record->state != TOURNAMENT_RUNNING || index >= director->tables->len ||
        director_table(director, index)->live || !matches_left(director, index))
        return FALSE;
    const guint *two = pairing_at(director, index)->entrants;
    return seat_of(live, name_of(director, two[0])) != SEAT_NONE &&
           seat_of(live, name_of(director, two[1])) != SEAT_NONE;
}

void rounds_note_start(LiveMatch *live)
{
    TournamentPlace *place = &live->match.tournament;
    Director *director = director_find(live->series->hub, place->name, NULL);
    if (!director || !is_due(director, live)) {
        *place = (TournamentPlace){0};
        return;
    }
    guint index = index_of(director, live);
    director_table(director, index)->live = live;
    live->director = director;
    live->pace_ms = director->record->terms.pace_ms;
    /* Whoever resumes a restored match has the entry as well. */
    for (int side = 0; side < 2; side++) {
        guint entrant = pairing_at(director, index)->entrants[side];
        Peer *peer = live->series->seats[seat_of_side(director, index, side)].peer;
        if (peer && peer_can_resume(peer) && !director->peers->pdata[entrant])
            entries_bind(director, entrant, peer);
    }
}

static gboolean never_came(const Peer *peer)
{
    return peer && peer->presence == PRESENCE_EXPECTED && !peer_can_resume(peer);
}

/* Any other aborted match is played again: nobody is to lose by a restart or a kick. */
static gboolean is_no_show(const LiveMatch *live, PairingTable *table)
{
    const Peer *first = live->series->seats[SEAT_FIRST].peer;
    const Peer *second = live->series->seats[SEAT_SECOND].peer;
    if (live->series->hub->is_draining || live->director->is_deserted || !first || !second ||
        first->listener || second->listener)
        return FALSE;
    return (never_came(first) && never_came(second)) || ++table->n_aborted > MOST_REPLAYS;
}

void rounds_note_end(LiveMatch *live)
{
    Director *director = live->director;
    Match *match = &live->match;
    guint index = index_of(director, live);
    PairingTable *table = director_table(director, index);
    /* Each match is a series of its own, with no rematch. */
    live->series->is_over = live->series->have_seats_changed = TRUE;
    if (director->record->state != TOURNAMENT_RUNNING)
        return;
    match->tournament.is_no_show = !match_counts(match) && is_no_show(live, table);
    if (!match_counts(match) && !match->tournament.is_no_show)
        return;
    for (int side = 0; side < 2; side++)
        table->has_missed[side] =
            never_came(live->series->seats[seat_of_side(director, index, side)].peer);
    tournament_add_result(director->record->tournament, match->tournament.pairing,
                          match_result_for(match, seat_of_side(director, index, 0)));
}

void rounds_note_announced(LiveMatch *live)
{
    director_table(live->director, index_of(live->director, live))->live = NULL;
    director_wake(live->director);
}
