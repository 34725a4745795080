/* Checks a finished tournament, with none of the server's code for pairing or scoring. A match's
 * moves follow from its id, so its result is known whether or not a bot heard it. */
#include "base/error.h"
#include "client/http_get.h"
#include "tools/soak/referee.h"
#include "tools/soak/tournament.h"

#include <string.h>

#define MATCHES_A_PAIRING 2
#define PLAY_OFF_MATCHES 2
#define SWISS_ROUNDS 3
#define NOBODY N_ENTRANTS

typedef struct {
    SoakTournament *tournament;
    Tally tallies[N_ENTRANTS];
    guint n_byes[N_ENTRANTS];
    gint64 last_round[N_ENTRANTS];
    gboolean is_out[N_ENTRANTS];
    gboolean has_met[N_ENTRANTS][N_ENTRANTS];
    guint n_meetings;
    double points_above; /* Of the standing before the one being checked. */
} Scores;

static SoakBot *bot_at(const Scores *scores, int entrant)
{
    return &scores->tournament->entrants[entrant]->bots[0];
}

static int find_entrant(const Scores *scores, JsonObject *object, const char *key)
{
    const char *name = json_string_or(json_object_get_member(object, key), "");
    int entrant = 0;
    while (entrant < NOBODY && strcmp(bot_at(scores, entrant)->name, name) != 0)
        entrant++;
    return entrant;
}

static gint64 number_in(JsonObject *object, const char *key)
{
    return json_object_get_int_member_with_default(object, key, -1);
}

/* Returns 1 if the first seat won, -1 if it lost, and otherwise 0. */
static int score_match(Scores *scores, guint64 id, int first, int second)
{
    Soak *soak = scores->tournament->soak;
    SoakReferee referee = {.bot = bot_at(scores, first)};
    Seat winner = referee_play_out(&referee, id);
    g_hash_table_remove(scores->tournament->announced, GSIZE_TO_POINTER(id));
    soak_count_match(soak, &referee.board, winner);
    soak->tournaments.matches++;
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        int entrant = seat == SEAT_FIRST ? first : second;
        tally_add(&scores->tallies[entrant], soak_result_for(seat, winner));
        tally_add(&bot_at(scores, entrant)->totals, soak_result_for(seat, winner));
    }
    return (winner == SEAT_FIRST) - (winner == SEAT_SECOND);
}

static gboolean score_meeting(Scores *scores, const int two[2], JsonArray *ids, GError **error)
{
    const char *names[] = {bot_at(scores, two[0])->name, bot_at(scores, two[1])->name};
    gboolean is_knockout = scores->tournament->format == TOURNAMENT_KNOCKOUT;
    if (scores->has_met[two[0]][two[1]])
        return fail(error, "%s and %s were paired twice", names[0], names[1]);
    scores->has_met[two[0]][two[1]] = scores->has_met[two[1]][two[0]] = TRUE;
    scores->n_meetings++;

    guint n_due = MATCHES_A_PAIRING;
    int lead = 0;
    for (guint i = 0; i < json_array_get_length(ids); i++) {
        guint64 id = (guint64)json_array_get_int_element(ids, i);
        lead += (i % 2 ? -1 : 1) * score_match(scores, id, two[i % 2], two[1 - i % 2]);
        if (is_knockout && i + 1 == MATCHES_A_PAIRING && lead == 0)
            n_due += PLAY_OFF_MATCHES;
    }
    if (is_knockout && lead != 0)
        scores->is_out[two[lead > 0]] = TRUE;
    return json_array_get_length(ids) == n_due ||
           fail(error, "%s and %s played %u matches, not %u", names[0], names[1],
                json_array_get_length(ids), n_due);
}

static gboolean score_pairing(Scores *scores, JsonObject *pairing, GError **error)
{
    int two[] = {find_entrant(scores, pairing, "first"), find_entrant(scores, pairing, "second")};
    gint64 round = number_in(pairing, "round");
    if (two[0] == NOBODY)
        return fail(error, "round %" G_GINT64_FORMAT " pairs someone who never joined", round);
    for (int side = 0; side < 2 && two[side] != NOBODY; side++) {
        if (scores->last_round[two[side]] >= round || scores->is_out[two[side]])
            return fail(error, "%s has a pairing too many in round %" G_GINT64_FORMAT,
                        bot_at(scores, two[side])->name, round);
        scores->last_round[two[side]] = round;
    }
    if (two[1] != NOBODY)
        return score_meeting(scores, two, json_object_get_array_member(pairing, "matches"), error);
    return ++scores->n_byes[two[0]] == 1 ||
           fail(error, "%s had two byes", bot_at(scores, two[0])->name);
}

static gboolean check_standing(Scores *scores, JsonObject *standing, guint rank, GError **error)
{
    int entrant = find_entrant(scores, standing, "name");
    if (entrant == NOBODY)
        return fail(error, "rank %u went to someone who never joined", rank);
    const char *name = bot_at(scores, entrant)->name;
    const Tally *ours = &scores->tallies[entrant];
    Tally theirs = {.played = number_in(standing, "played"),
                    .wins = number_in(standing, "wins"),
                    .losses = number_in(standing, "losses"),
                    .ties = number_in(standing, "ties")};
    double points = (double)ours->wins + (double)ours->ties / 2 +
                    (double)scores->n_byes[entrant] * MATCHES_A_PAIRING;
    if (memcmp(ours, &theirs, sizeof theirs) != 0 ||
        json_object_get_double_member_with_default(standing, "points", -1) != points)
        return fail(error, "the standing of %s does not follow from its matches", name);
    if (rank > 1 && points > scores->points_above &&
        scores->tournament->format != TOURNAMENT_KNOCKOUT)
        return fail(error, "%s is ranked below someone with fewer points", name);
    scores->points_above = points;
    const Placing *told = &scores->tournament->placings[entrant];
    if (told->rank != rank || told->points != points)
        return fail(error, "%s was told another rank or score than the standings show", name);
    return TRUE;
}

static guint meetings_due(TournamentFormat format)
{
    if (format == TOURNAMENT_KNOCKOUT)
        return N_ENTRANTS - 1;
    return N_ENTRANTS / 2 * (format == TOURNAMENT_SWISS ? SWISS_ROUNDS : N_ENTRANTS);
}

gboolean soak_tournament_check(SoakTournament *tournament, GError **error)
{
    g_autofree char *path = g_strconcat("/tournaments/", tournament->name, NULL);
    g_autoptr(JsonObject) reply = http_get_object(&tournament->soak->settings->http, path, error);
    if (!reply)
        return FALSE;
    if (strcmp(json_string_or(json_object_get_member(reply, "state"), ""), "finished") != 0)
        return fail(error, "its entrants were told that it had finished, but %s disagrees", path);

    Scores scores = {.tournament = tournament};
    JsonArray *pairings = json_object_get_array_member(reply, "pairings");
    for (guint i = 0; i < json_array_get_length(pairings); i++) {
        if (!score_pairing(&scores, json_array_get_object_element(pairings, i), error))
            return FALSE;
    }
    if (scores.n_meetings != meetings_due(tournament->format))
        return fail(error, "it had %u pairings, not %u", scores.n_meetings,
                    meetings_due(tournament->format));
    if (g_hash_table_size(tournament->announced) > 0)
        return fail(error, "an announced result was lost: no pairing lists its match");

    JsonArray *standings = json_object_get_array_member(reply, "standings");
    if (json_array_get_length(standings) != N_ENTRANTS)
        return fail(error, "it ranks %u entrants of %d", json_array_get_length(standings),
                    N_ENTRANTS);
    for (guint i = 0; i < N_ENTRANTS; i++) {
        if (!check_standing(&scores, json_array_get_object_element(standings, i), i + 1, error))
            return FALSE;
    }
    return TRUE;
}
