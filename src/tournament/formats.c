/* The formats whose pairings follow a fixed plan: round robin, gauntlet and knockout. */
#include "tournament/tournament_private.h"

void round_robin_table(guint n_places, guint round, guint table, guint places[2])
{
    /* The last place stays put while the others go round, and the seats alternate. */
    guint n_moving = n_places - 1;
    guint side = (table == 0 ? round : table) % 2;
    places[side] = (round + table) % n_moving;
    places[1 - side] = table == 0 ? n_moving : (round + n_moving - table) % n_moving;
}

/* In an odd field one entrant sits out each round. All do so once, so it is no bye. */
void round_robin_pair(Tournament *tournament)
{
    guint n_entrants = tournament->n_entrants;
    guint n_places = n_entrants + n_entrants % 2;
    for (guint table = 0; table < n_places / 2; table++) {
        guint places[2];
        round_robin_table(n_places, tournament->round - 1, table, places);
        if (places[0] < n_entrants && places[1] < n_entrants)
            tournament_append_pairing(tournament, places[0], places[1]);
    }
}

void gauntlet_pair(Tournament *tournament)
{
    guint opponent = tournament->round;
    if (opponent % 2)
        tournament_append_pairing(tournament, 0, opponent);
    else
        tournament_append_pairing(tournament, opponent, 0);
}

/* The seed at a line of a bracket in which the best two can meet only in the final, the best four
 * only in the semi-finals, and so on. */
static guint seed_at_line(guint line, guint n_lines)
{
    if (n_lines == 1)
        return 0;
    guint better = seed_at_line(line / 2, n_lines / 2);
    return line % 2 ? n_lines - 1 - better : better;
}

/* The byes that fill the bracket all come now, so nobody gets two. */
static void pair_first_knockout_round(Tournament *tournament)
{
    guint n_lines = 1U << tournament->rules.n_rounds;
    for (guint line = 0; line < n_lines; line += 2) {
        guint worse = seed_at_line(line + 1, n_lines);
        tournament_append_pairing(tournament, tournament->by_seeding[seed_at_line(line, n_lines)],
                                  worse < tournament->n_entrants ? tournament->by_seeding[worse]
                                                                 : NO_ENTRANT);
    }
}

void knockout_pair(Tournament *tournament)
{
    if (tournament->round == 1) {
        pair_first_knockout_round(tournament);
        return;
    }
    g_autofree int *balances = tournament_seat_balances(tournament);
    guint n_pairings = tournament->pairings->len;
    guint waiting = NO_ENTRANT;
    for (guint i = 0; i < n_pairings; i++) {
        const Pairing *pairing = tournament_pairing(tournament, i);
        if (pairing->round != tournament->round - 1)
            continue;
        guint winner = tournament_pairing_winner(tournament, pairing);
        g_assert(winner != NO_ENTRANT);
        if (waiting == NO_ENTRANT) {
            waiting = winner;
            continue;
        }
        if (balances[winner] < balances[waiting])
            tournament_append_pairing(tournament, winner, waiting);
        else
            tournament_append_pairing(tournament, waiting, winner);
        waiting = NO_ENTRANT;
    }
}
