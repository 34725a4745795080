#include "tournament/record.h"

#include "base/error.h"
#include "base/text.h"
#include "tournament/tournament_private.h"

#include <string.h>

static const char *const state_names[] = {
    [TOURNAMENT_OPEN] = "open",
    [TOURNAMENT_RUNNING] = "running",
    [TOURNAMENT_FINISHED] = "finished",
    [TOURNAMENT_CANCELLED] = "cancelled",
};

const char *tournament_state_name(TournamentState state)
{
    return state_names[state];
}

gboolean tournament_state_from_name(const char *name, TournamentState *state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(state_names); i++) {
        if (g_str_equal(name, state_names[i])) {
            *state = (TournamentState)i;
            return TRUE;
        }
    }
    return FALSE;
}

gboolean tournament_name_check(const char *name, GError **error)
{
    size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_");
    if (g_ascii_isalnum(*name) && length < NAME_SIZE && !name[length])
        return TRUE;
    g_autofree char *quoted = text_quote(name, -1);
    return fail(error,
                "%s cannot name a tournament: use up to %d letters, digits, - and _, as in "
                "spring-cup",
                quoted, LIMIT_NAME_BYTES);
}

TournamentRecord *tournament_record_new(const TournamentTerms *terms)
{
    TournamentRecord *record = g_new(TournamentRecord, 1);
    *record = (TournamentRecord){.terms = *terms,
                                 .entries = g_array_new(FALSE, TRUE, sizeof(TournamentEntry))};
    return record;
}

void tournament_record_free(TournamentRecord *record)
{
    g_clear_pointer(&record->tournament, tournament_free);
    g_array_unref(record->entries);
    g_free(record);
}

TournamentEntry *tournament_record_entry(const TournamentRecord *record, guint entrant)
{
    return &g_array_index(record->entries, TournamentEntry, entrant);
}

TournamentEntry *tournament_record_add_entry(TournamentRecord *record, const char *name)
{
    g_array_set_size(record->entries, record->entries->len + 1);
    TournamentEntry *entry = tournament_record_entry(record, record->entries->len - 1);
    g_strlcpy(entry->name, name, sizeof entry->name);
    return entry;
}

void tournament_record_rename(TournamentRecord *record, guint entrant, const char *name)
{
    if (record->tournament)
        g_strlcpy(record->tournament->entrants[entrant].name, name, NAME_SIZE);
    g_strlcpy(tournament_record_entry(record, entrant)->name, name, NAME_SIZE);
}

void tournament_record_start(TournamentRecord *record)
{
    guint n_entries = record->entries->len;
    g_autofree const char **names = g_new(const char *, n_entries);
    for (guint i = 0; i < n_entries; i++)
        names[i] = tournament_record_entry(record, i)->name;
    record->tournament = tournament_new(&record->terms.rules, names, n_entries);
    record->state = TOURNAMENT_RUNNING;
}

void tournament_record_finish(TournamentRecord *record)
{
    g_autoptr(GArray) standings = tournament_standings(record->tournament);
    for (guint i = 0; i < standings->len; i++) {
        const TournamentStanding *standing = &g_array_index(standings, TournamentStanding, i);
        TournamentEntry *entry = tournament_record_entry(record, standing->entrant);
        entry->rank = i + 1;
        entry->points = standing->points;
    }
    record->state = TOURNAMENT_FINISHED;
}

const char *tournament_record_winner(const TournamentRecord *record)
{
    for (guint i = 0; i < record->entries->len && record->state == TOURNAMENT_FINISHED; i++) {
        if (tournament_record_entry(record, i)->rank == 1)
            return tournament_record_entry(record, i)->name;
    }
    return NULL;
}

guint tournament_record_round(const TournamentRecord *record)
{
    const Tournament *tournament = record->tournament;
    if (!tournament)
        return 0;
    for (guint i = 0; i < tournament->pairings->len && record->state != TOURNAMENT_FINISHED; i++) {
        if (tournament_matches_left(tournament, tournament_pairing(tournament, i)))
            return tournament_pairing(tournament, i)->round;
    }
    return tournament->round;
}

guint tournament_record_n_rounds(const TournamentRecord *record)
{
    return tournament_count_rounds(&record->terms.rules, record->entries->len);
}

GArray *tournament_record_standings(const TournamentRecord *record)
{
    if (record->tournament)
        return tournament_standings(record->tournament);
    GArray *standings = g_array_new(FALSE, FALSE, sizeof(TournamentStanding));
    for (guint i = 0; i < record->entries->len; i++) {
        TournamentStanding blank = {.entrant = i, .seeding = i};
        g_array_append_val(standings, blank);
    }
    return standings;
}
