/* The one ranking of a tournament, with its tie-breaks. */
#include "tournament/tournament_private.h"

static void add_pairing(const Tournament *tournament, const Pairing *pairing,
                        TournamentStanding *by_entrant)
{
    const Tally *tally = &pairing->tally;
    for (int side = 0; side < (pairing_is_bye(pairing) ? 1 : 2); side++) {
        TournamentStanding *own = &by_entrant[pairing->entrants[side]];
        own->points += tournament_pairing_points(tournament, pairing, side);
        own->byes += pairing_is_bye(pairing);
        own->tally.played += tally->played;
        own->tally.wins += side == 0 ? tally->wins : tally->losses;
        own->tally.losses += side == 0 ? tally->losses : tally->wins;
        own->tally.ties += tally->ties;
        own->rounds_survived += tournament->rules.format == TOURNAMENT_KNOCKOUT &&
                                tournament_pairing_winner(tournament, pairing) == own->entrant;
    }
}

/* The second tie-break is divided by the matches of a pairing later, so that its sums are exact. */
static void add_tie_breaks(const Tournament *tournament, const Pairing *pairing,
                           TournamentStanding *by_entrant)
{
    TournamentFormat format = tournament->rules.format;
    for (int side = 0; side < 2 && !pairing_is_bye(pairing); side++) {
        TournamentStanding *own = &by_entrant[pairing->entrants[side]];
        double opponent_points = by_entrant[pairing->entrants[1 - side]].points;
        double taken = tournament_pairing_points(tournament, pairing, side);
        if (format == TOURNAMENT_SWISS)
            own->first_tie_break += opponent_points;
        else if (format != TOURNAMENT_KNOCKOUT && own->points == opponent_points)
            own->first_tie_break += taken;
        own->second_tie_break += taken * opponent_points;
    }
}

static double ranked_points(const Tournament *tournament, const TournamentStanding *standing)
{
    gboolean meets_everyone =
        tournament->rules.format == TOURNAMENT_GAUNTLET && standing->entrant == 0;
    return standing->points / (meets_everyone ? MAX(tournament->round, 1) : 1);
}

static int compare_standings(gconstpointer a, gconstpointer b, gpointer tournament)
{
    const TournamentStanding *one = a;
    const TournamentStanding *other = b;
    const double leads[] = {
        (double)one->rounds_survived - other->rounds_survived,
        ranked_points(tournament, one) - ranked_points(tournament, other),
        one->first_tie_break - other->first_tie_break,
        one->second_tie_break - other->second_tie_break,
        (double)one->tally.wins - (double)other->tally.wins,
        (double)other->seeding - one->seeding,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(leads); i++) {
        if (leads[i] != 0)
            return leads[i] > 0 ? -1 : 1;
    }
    return 0;
}

GArray *tournament_standings(const Tournament *tournament)
{
    GArray *standings = g_array_new(FALSE, FALSE, sizeof(TournamentStanding));
    for (guint i = 0; i < tournament->n_entrants; i++) {
        TournamentStanding blank = {.entrant = i, .seeding = tournament->entrants[i].seeding};
        g_array_append_val(standings, blank);
    }
    TournamentStanding *by_entrant = (TournamentStanding *)standings->data;
    for (guint i = 0; i < tournament->pairings->len; i++)
        add_pairing(tournament, tournament_pairing(tournament, i), by_entrant);
    for (guint i = 0; i < tournament->pairings->len; i++)
        add_tie_breaks(tournament, tournament_pairing(tournament, i), by_entrant);
    for (guint i = 0; i < tournament->n_entrants; i++)
        by_entrant[i].second_tie_break /= (double)tournament->rules.matches;
    g_array_sort_with_data(standings, compare_standings, (gpointer)tournament);
    return standings;
}
