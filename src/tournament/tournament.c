#include "tournament/tournament_private.h"

#include "base/error.h"
#include "base/rng.h"
#include "base/text.h"

#define PLAY_OFF_MATCHES 2

static const struct {
    const char *name;
    void (*pair)(Tournament *tournament);
} formats[] = {
    [TOURNAMENT_ROUND_ROBIN] = {.name = "round-robin", .pair = round_robin_pair},
    [TOURNAMENT_SWISS] = {.name = "swiss", .pair = swiss_pair},
    [TOURNAMENT_KNOCKOUT] = {.name = "knockout", .pair = knockout_pair},
    [TOURNAMENT_GAUNTLET] = {.name = "gauntlet", .pair = gauntlet_pair},
};

const char *tournament_format_name(TournamentFormat format)
{
    return formats[format].name;
}

gboolean tournament_format_parse(const char *text, TournamentFormat *format, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_ascii_strcasecmp(text, formats[i].name) == 0) {
            *format = (TournamentFormat)i;
            return TRUE;
        }
    }
    g_autofree char *quoted = text_quote(text, -1);
    return fail(
        error,
        "%s is not a format: choose round-robin, swiss or knockout (the arena also has gauntlet)",
        quoted);
}

guint tournament_count_rounds(const TournamentRules *rules, guint n_entrants)
{
    if (rules->format == TOURNAMENT_SWISS && rules->n_rounds)
        return rules->n_rounds;
    if (n_entrants < 2)
        return 0;
    if (rules->format == TOURNAMENT_ROUND_ROBIN)
        return n_entrants - 1 + n_entrants % 2;
    if (rules->format == TOURNAMENT_GAUNTLET)
        return n_entrants - 1;
    return g_bit_storage(n_entrants - 1);
}

static void draw_seedings(Tournament *tournament)
{
    guint *order = tournament->by_seeding;
    Rng rng = rng_from_seed(tournament->rules.seed);
    for (guint i = 0; i < tournament->n_entrants; i++) {
        guint place = rng_below(&rng, i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    for (guint i = 0; i < tournament->n_entrants; i++)
        tournament->entrants[order[i]].seeding = i;
}

Tournament *tournament_new(const TournamentRules *rules, const char *const *names, guint n_names)
{
    g_assert(n_names >= 2 && rules->matches >= 1);
    Tournament *tournament = g_new(Tournament, 1);
    *tournament = (Tournament){.rules = *rules,
                               .entrants = g_new0(TournamentEntrant, n_names),
                               .n_entrants = n_names,
                               .by_seeding = g_new0(guint, n_names),
                               .pairings = g_array_new(FALSE, FALSE, sizeof(Pairing))};
    tournament->rules.n_rounds = tournament_count_rounds(rules, n_names);
    for (guint i = 0; i < n_names; i++)
        g_strlcpy(tournament->entrants[i].name, names[i], NAME_SIZE);
    draw_seedings(tournament);
    return tournament;
}

void tournament_free(Tournament *tournament)
{
    g_array_unref(tournament->pairings);
    g_free(tournament->by_seeding);
    g_free(tournament->entrants);
    g_free(tournament);
}

const TournamentRules *tournament_rules(const Tournament *tournament)
{
    return &tournament->rules;
}

guint tournament_n_entrants(const Tournament *tournament)
{
    return tournament->n_entrants;
}

const char *tournament_name_of(const Tournament *tournament, guint entrant)
{
    return tournament->entrants[entrant].name;
}

guint tournament_round(const Tournament *tournament)
{
    return tournament->round;
}

guint tournament_n_pairings(const Tournament *tournament)
{
    return tournament->pairings->len;
}

const Pairing *tournament_pairing(const Tournament *tournament, guint number)
{
    return &g_array_index(tournament->pairings, Pairing, number);
}

void tournament_append_pairing(Tournament *tournament, guint first, guint second)
{
    Pairing pairing = {.round = tournament->round, .entrants = {first, second}};
    g_array_append_val(tournament->pairings, pairing);
    tournament->entrants[first].last_round = tournament->round;
    if (second != NO_ENTRANT)
        tournament->entrants[second].last_round = tournament->round;
}

static gboolean has_another_round(const Tournament *tournament)
{
    if (tournament->round == tournament->rules.n_rounds)
        return FALSE;
    guint n_left = 0;
    for (guint i = 0; i < tournament->n_entrants; i++)
        n_left += !tournament->entrants[i].has_withdrawn;
    /* The other formats go on, since they list the pairings that a withdrawal decides. */
    return n_left >= 2 || tournament->rules.format != TOURNAMENT_SWISS;
}

gboolean tournament_pair_round(Tournament *tournament)
{
    if (!has_another_round(tournament))
        return FALSE;
    tournament->round++;
    formats[tournament->rules.format].pair(tournament);
    return TRUE;
}

static gboolean is_free_in(const Tournament *tournament, guint entrant, guint round)
{
    return entrant < tournament->n_entrants && tournament->entrants[entrant].last_round < round;
}

gboolean tournament_add_pairing(Tournament *tournament, guint round, guint first, guint second)
{
    if (round < tournament->round || round > MIN(tournament->round + 1, tournament->rules.n_rounds))
        return FALSE;
    if (first == second || !is_free_in(tournament, first, round) ||
        (second != NO_ENTRANT && !is_free_in(tournament, second, round)))
        return FALSE;
    tournament->round = round;
    tournament_append_pairing(tournament, first, second);
    return TRUE;
}

void tournament_add_result(Tournament *tournament, guint number, Result result)
{
    Pairing *pairing = &g_array_index(tournament->pairings, Pairing, number);
    g_assert(!pairing_is_bye(pairing));
    pairing->n_results++;
    tally_add(&pairing->tally, result);
}

void tournament_set_results(Tournament *tournament, guint number, guint64 n_results, Tally tally)
{
    Pairing *pairing = &g_array_index(tournament->pairings, Pairing, number);
    pairing->n_results = n_results;
    pairing->tally = tally;
}

void tournament_withdraw(Tournament *tournament, guint entrant)
{
    tournament->entrants[entrant].has_withdrawn = TRUE;
}

gboolean tournament_has_withdrawn(const Tournament *tournament, guint entrant)
{
    return tournament->entrants[entrant].has_withdrawn;
}

/* Whether or not its entrants are still there to play them. */
static guint64 count_unplayed(const Tournament *tournament, const Pairing *pairing)
{
    guint64 planned = tournament->rules.matches;
    const Tally *tally = &pairing->tally;
    gboolean is_level =
        pairing->n_results == planned && tally->played > 0 && tally->wins == tally->losses;
    if (tournament->rules.format == TOURNAMENT_KNOCKOUT &&
        (is_level || pairing->n_results > planned))
        planned += PLAY_OFF_MATCHES;
    return planned - MIN(pairing->n_results, planned);
}

guint64 tournament_matches_left(const Tournament *tournament, const Pairing *pairing)
{
    if (pairing_is_bye(pairing) || tournament_has_withdrawn(tournament, pairing->entrants[0]) ||
        tournament_has_withdrawn(tournament, pairing->entrants[1]))
        return 0;
    return count_unplayed(tournament, pairing);
}

static gboolean wins_by_withdrawal(const Tournament *tournament, const Pairing *pairing, int side)
{
    return count_unplayed(tournament, pairing) > 0 &&
           !tournament_has_withdrawn(tournament, pairing->entrants[side]) &&
           tournament_has_withdrawn(tournament, pairing->entrants[1 - side]);
}

double tournament_pairing_points(const Tournament *tournament, const Pairing *pairing, int side)
{
    if (pairing_is_bye(pairing))
        return side == 0 ? (double)tournament->rules.matches : 0;
    guint64 wins = side == 0 ? pairing->tally.wins : pairing->tally.losses;
    if (wins_by_withdrawal(tournament, pairing, side))
        wins += count_unplayed(tournament, pairing);
    return (double)wins + (double)pairing->tally.ties / 2;
}

guint tournament_pairing_winner(const Tournament *tournament, const Pairing *pairing)
{
    const guint *two = pairing->entrants;
    if (pairing_is_bye(pairing))
        return two[0];
    if (tournament_matches_left(tournament, pairing))
        return NO_ENTRANT;
    gboolean is_knockout = tournament->rules.format == TOURNAMENT_KNOCKOUT;
    /* A later withdrawal does not undo having gone through. */
    for (int side = 0; side < 2 && is_knockout; side++) {
        if (tournament->entrants[two[side]].last_round > pairing->round)
            return two[side];
    }
    for (int side = 0; side < 2 && is_knockout; side++) {
        if (wins_by_withdrawal(tournament, pairing, side))
            return two[side];
    }
    double lead = tournament_pairing_points(tournament, pairing, 0) -
                  tournament_pairing_points(tournament, pairing, 1);
    if (lead != 0)
        return two[lead < 0];
    if (!is_knockout)
        return NO_ENTRANT;
    return two[tournament->entrants[two[1]].seeding < tournament->entrants[two[0]].seeding];
}

gboolean tournament_round_is_over(const Tournament *tournament)
{
    /* From the end, where the unfinished ones are. */
    for (guint i = tournament->pairings->len; i-- > 0;) {
        if (tournament_matches_left(tournament, tournament_pairing(tournament, i)))
            return FALSE;
    }
    return TRUE;
}

gboolean tournament_is_finished(const Tournament *tournament)
{
    return !has_another_round(tournament) && tournament_round_is_over(tournament);
}

int *tournament_seat_balances(const Tournament *tournament)
{
    int *balances = g_new0(int, tournament->n_entrants);
    for (guint i = 0; i < tournament->pairings->len && tournament->rules.matches % 2; i++) {
        const Pairing *pairing = tournament_pairing(tournament, i);
        if (!pairing_is_bye(pairing)) {
            balances[pairing->entrants[0]]++;
            balances[pairing->entrants[1]]--;
        }
    }
    return balances;
}
