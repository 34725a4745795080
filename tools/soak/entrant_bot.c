/* A bot in a tournament. After a drop or a kill it joins again by name, with no resume code, so it
 * may never hear how a match ended; tournament_check.c works that out. */
#include "base/error.h"
#include "model/refusal.h"
#include "tools/soak/referee.h"
#include "tools/soak/tournament.h"

#include <string.h>

#define LONGEST_ABSENCE_MS 100

typedef struct {
    SoakBot *bot;
    SoakTournament *tournament;
    SoakReferee referee;
    char opponent[NAME_SIZE];
    guint n_kills_before; /* When it last connected. */
    Timer reconnect;
} EntrantBot;

static void join(EntrantBot *entrant)
{
    SoakBot *bot = entrant->bot;
    entrant->n_kills_before = bot->pair->soak->kill_times_us->len;
    g_autofree char *lines =
        g_strdup_printf("hello %s comments=off\njoin %s\n", bot->name, entrant->tournament->name);
    chaos_send_whole(&bot->conn, lines);
}

static void reconnect(void *data)
{
    EntrantBot *entrant = data;
    g_autoptr(GError) error = NULL;
    if (!entrant->bot->is_playing)
        return;
    if (soak_tournament_is_stuck(entrant->tournament))
        bot_fail(entrant->bot, "the tournament %s has had no result for %d seconds",
                 entrant->tournament->name, LIMIT_SOAK_SILENCE_MS / SECOND_MS);
    else if (chaos_open(&entrant->bot->conn, &error))
        join(entrant);
    else
        bot_fail(entrant->bot, "%s", error->message);
}

static void step_out(EntrantBot *entrant)
{
    SoakReferee *referee = &entrant->referee;
    chaos_close(&entrant->bot->conn);
    /* A match that has not ended may start again, and no other. */
    referee->match_id -= referee->is_running;
    referee->is_running = FALSE;
    timer_start(&entrant->reconnect,
                rng_below(&entrant->tournament->soak->rng, LONGEST_ABSENCE_MS));
}

static gboolean on_start(EntrantBot *entrant, const Line *line, GError **error)
{
    SoakBot *bot = entrant->bot;
    bot->seat = g_strcmp0(line_field(line, "first"), bot->name) == 0 ? SEAT_FIRST : SEAT_SECOND;
    g_strlcpy(entrant->opponent, line_field(line, seat_name(seat_other(bot->seat))) ?: "",
              sizeof entrant->opponent);
    bot->opponent = entrant->opponent;
    return referee_expect(line, "tournament", entrant->tournament->name, error) &&
           referee_start(&entrant->referee, line, FALSE, error);
}

static gboolean on_turn(EntrantBot *entrant, const Line *line, GError **error)
{
    Soak *soak = entrant->tournament->soak;
    if (!referee_turn(&entrant->referee, line, error))
        return FALSE;
    gboolean drops = soak_inject_fault(soak, FAULT_DROP);
    if (!drops || rng_below(&soak->rng, 2)) {
        Move move = referee_planned_move(&entrant->referee);
        g_autofree char *text =
            move == MOVE_NONE
                ? g_strdup("resign\n")
                : g_strdup_printf("move %s\n", entrant->bot->pair->rules->move_names[move]);
        chaos_send(&entrant->bot->conn, text);
    }
    if (drops)
        step_out(entrant);
    return TRUE;
}

static gboolean on_finished(EntrantBot *entrant, const Line *line, GError **error)
{
    Placing placing = {.points = g_ascii_strtod(line_field(line, "points") ?: "-1", NULL)};
    if (entrant->referee.is_running || !line_number(line, "rank", &placing.rank))
        return fail(error, "expected the end of its match, then a rank");
    soak_tournament_note_placing(entrant->tournament, entrant->bot, placing);
    bot_finish(entrant->bot);
    return TRUE;
}

static gboolean take_line(void *state, const Line *line, GError **error)
{
    static const char *const notices[] = {"welcome", "away", "back", NULL};
    EntrantBot *entrant = state;
    if (strcmp(line->word, "moved") == 0)
        return referee_moved(&entrant->referee, line, error);
    if (strcmp(line->word, "turn") == 0)
        return on_turn(entrant, line, error);
    if (strcmp(line->word, "start") == 0)
        return on_start(entrant, line, error);
    if (strcmp(line->word, "finished") == 0)
        return on_finished(entrant, line, error);
    if (strcmp(line->word, "over") == 0) {
        soak_tournament_note_result(entrant->tournament, entrant->referee.match_id);
        return referee_over(&entrant->referee, line, error);
    }
    if (strcmp(line->word, "joined") == 0) {
        soak_tournament_note_joined(entrant->tournament, entrant->bot);
        return referee_expect(line, "tournament", entrant->tournament->name, error);
    }
    /* The server has yet to see that our last connection is closed. */
    if (g_strcmp0(line_field(line, "code"), refusal_name(REFUSAL_BUSY)) == 0) {
        step_out(entrant);
        return TRUE;
    }
    return g_strv_contains(notices, line->word) || fail(error, "no such line was due");
}

static void read_lines(void *state)
{
    EntrantBot *entrant = state;
    SoakBot *bot = entrant->bot;
    bot_read_lines(bot, take_line);
    if (bot->conn.has_input_ended && bot->pair->soak->kill_times_us->len > entrant->n_kills_before)
        step_out(entrant);
    else if (bot->conn.has_input_ended)
        bot_fail(bot, "the server closed the connection during a tournament");
}

static void *begin(SoakBot *bot)
{
    EntrantBot *entrant = g_new(EntrantBot, 1);
    *entrant = (EntrantBot){.bot = bot, .tournament = bot->pair->tournament, .referee.bot = bot};
    timer_init(&entrant->reconnect, reactor_timers(bot->pair->soak->reactor), reconnect, entrant);
    join(entrant);
    return entrant;
}

static void free_state(void *state)
{
    timer_stop(&((EntrantBot *)state)->reconnect);
    g_free(state);
}

const SoakBotProtocol entrant_bot_level = {.begin = begin, .read = read_lines, .free = free_state};
