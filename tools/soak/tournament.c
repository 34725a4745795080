#include "tools/soak/tournament.h"

#include "games/registry.h"

static gint64 now_ms(const SoakTournament *tournament)
{
    return timers_now_ms(reactor_timers(tournament->soak->reactor));
}

static void give_up(SoakTournament *tournament, const GError *error)
{
    soak_mismatch(tournament->soak, "the tournament %s: %s", tournament->name, error->message);
    tournament->entrants[0]->has_failed = TRUE;
    bot_finish(&tournament->entrants[0]->bots[0]);
}

static void begin(SoakTournament *tournament)
{
    const GameRules *rules = games_at(tournament->number % games_count());
    tournament->format = soak_formats[tournament->number % N_SOAK_FORMATS];
    /* Each of those that run at once numbers its own. */
    g_snprintf(tournament->name, sizeof tournament->name, "%s-%u",
               tournament->entrants[0]->bots[0].name, tournament->number++);
    tournament->is_under_way = TRUE;
    tournament->progressed_at_ms = now_ms(tournament);
    tournament->n_kills_before = tournament->soak->kill_times_us->len;
    g_hash_table_remove_all(tournament->entered);

    const char *words[] = {"tournament",
                           "create",
                           tournament->name,
                           "--game",
                           rules->name,
                           "--format",
                           tournament_format_name(tournament->format),
                           NULL};
    g_autoptr(GError) error = NULL;
    if (!scratch_daemon_control(tournament->daemon, words, &error))
        give_up(tournament, error);
    for (int i = 0; i < N_ENTRANTS && !error; i++)
        pair_begin_alone(tournament->entrants[i], &entrant_bot_level, rules);
}

static void count(const SoakTournament *tournament)
{
    Soak *soak = tournament->soak;
    soak->tournaments.finished[(tournament->number - 1) % N_SOAK_FORMATS]++;
    soak->tournaments.interrupted += soak->kill_times_us->len > tournament->n_kills_before;
}

static void on_entrant_done(void *data)
{
    SoakTournament *tournament = data;
    Soak *soak = tournament->soak;
    gboolean is_playing = FALSE;
    gboolean has_failed = FALSE;
    for (int i = 0; i < N_ENTRANTS; i++) {
        is_playing |= tournament->entrants[i]->bots[0].is_playing;
        has_failed |= tournament->entrants[i]->has_failed;
    }
    if (is_playing && !has_failed)
        return;
    for (int i = 0; i < N_ENTRANTS; i++)
        pair_stop(tournament->entrants[i]);

    g_autoptr(GError) error = NULL;
    if (tournament->is_under_way && !has_failed) {
        if (soak_tournament_check(tournament, &error))
            count(tournament);
        else
            soak_mismatch(soak, "the tournament %s: %s", tournament->name, error->message);
    }
    if (soak->is_stopping)
        soak->n_pairs_playing--;
    else
        begin(tournament);
}

SoakTournament *soak_tournament_new(Soak *soak, ScratchDaemon *daemon, const char *name_prefix,
                                    guint index, GPtrArray *pairs)
{
    SoakTournament *tournament = g_new(SoakTournament, 1);
    *tournament = (SoakTournament){.soak = soak,
                                   .daemon = daemon,
                                   .number = index,
                                   .entered = g_hash_table_new(NULL, NULL),
                                   .announced = g_hash_table_new(NULL, NULL)};
    for (int i = 0; i < N_ENTRANTS; i++) {
        BotPair *pair = pair_new_idle(soak, name_prefix, pairs->len, on_entrant_done, tournament);
        pair->tournament = tournament;
        tournament->entrants[i] = pair;
        g_ptr_array_add(pairs, pair);
    }
    timer_start(&tournament->entrants[0]->next_series, 0);
    soak->n_pairs_playing++;
    return tournament;
}

void soak_tournament_free(SoakTournament *tournament)
{
    g_hash_table_unref(tournament->entered);
    g_hash_table_unref(tournament->announced);
    g_free(tournament);
}

void soak_tournament_note_joined(SoakTournament *tournament, SoakBot *bot)
{
    if (!g_hash_table_add(tournament->entered, bot) ||
        g_hash_table_size(tournament->entered) < N_ENTRANTS)
        return;
    const char *words[] = {"tournament", "start", tournament->name, NULL};
    g_autoptr(GError) error = NULL;
    if (!scratch_daemon_control(tournament->daemon, words, &error))
        give_up(tournament, error);
}

void soak_tournament_note_result(SoakTournament *tournament, guint64 match_id)
{
    g_hash_table_add(tournament->announced, GSIZE_TO_POINTER(match_id));
    tournament->progressed_at_ms = now_ms(tournament);
}

void soak_tournament_note_placing(SoakTournament *tournament, const SoakBot *bot, Placing placing)
{
    for (int i = 0; i < N_ENTRANTS; i++) {
        if (tournament->entrants[i] == bot->pair)
            tournament->placings[i] = placing;
    }
}

gboolean soak_tournament_is_stuck(const SoakTournament *tournament)
{
    return now_ms(tournament) - tournament->progressed_at_ms > LIMIT_SOAK_SILENCE_MS;
}
