#include "bots/bot/run.h"

#include "base/error.h"
#include "base/progress.h"
#include "base/stop_signals.h"
#include "client/client.h"

#include <stdio.h>

#define NO_PLY (-1)

typedef struct {
    const BotSettings *settings;
    BotReport *report;
    GMainLoop *loop;
    Reactor *reactor;
    BotPlayer *player;
    Client *client;
    Progress progress;
    Rng seeds;
    guint64 n_done;
    char *failure;
    gboolean is_interrupted;
    gboolean has_series;

    gboolean is_in_match; /* As far as the player knows. */
    gboolean has_forfeited;
    int asked_ply;
    Move answer; /* For that ply; MOVE_NONE while the player thinks. */

    Timer retry;         /* Of a request that the host could not serve just now. */
    Timer give_up_timer; /* Ends the wait for such a host, or for a named opponent who has left. */
    gint64 give_up_ms;   /* 0 while there is no obstacle. */
    char *obstacle;
} BotRun;

G_GNUC_PRINTF(2, 3)
static void say(BotRun *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    progress_clear(&run->progress);
    fprintf(stderr, "%s: %s\n", g_get_prgname(), text);
}

static gboolean wants_more(const BotRun *run)
{
    return !run->failure && run->n_done < run->settings->matches;
}

static void give_up(BotRun *run, const char *why)
{
    if (wants_more(run))
        run->failure = g_strdup(why);
    client_quit(run->client);
}

static void on_wait_over(void *data)
{
    BotRun *run = data;
    give_up(run, run->obstacle);
}

static void wait_out(BotRun *run, gint64 wait_ms, const char *obstacle)
{
    if (run->give_up_ms)
        return;
    run->give_up_ms = wait_ms;
    g_free(run->obstacle);
    run->obstacle = g_strdup(obstacle);
    say(run, "%s; waiting up to %d s", obstacle, (int)(wait_ms / SECOND_MS));
    timer_start(&run->give_up_timer, wait_ms);
}

static void seek(BotRun *run)
{
    timer_stop(&run->retry);
    client_play(run->client, &run->settings->client.seek);
}

static void report_forfeit(BotRun *run, Reason reason, const char *detail, const char *tail)
{
    run->has_forfeited = TRUE;
    say(run, "forfeited match %" G_GUINT64_FORMAT " (%s): the bot %s",
        client_match(run->client)->id, reason_name(reason), detail);
    run->report->forfeits++;
    g_auto(GStrv) lines = g_strsplit(tail, "\n", 0);
    for (char **line = lines; *line && line[1]; line++)
        fprintf(stderr, "  | %s\n", *line);
}

static void on_answered(void *data, const PlayerAnswer *answer)
{
    BotRun *run = data;
    run->report->overruns += answer->overrun_ms > 0;
    run->answer = answer->move;
    if (answer->forfeit == REASON_NONE) {
        /* Without a connection this is refused, and the turn comes again. */
        client_move(run->client, answer->move);
        return;
    }
    report_forfeit(run, answer->forfeit, answer->detail, answer->stderr_tail);
    if (client_is_lab(run->client))
        client_quit(run->client); /* The lab level's only way to resign. */
    else
        client_resign(run->client);
}

static void on_start(BotRun *run, const ClientEvent *event)
{
    run->give_up_ms = 0;
    timer_stop(&run->give_up_timer);
    timer_stop(&run->retry);
    g_autoptr(GError) error = NULL;
    if (!player_check_strategy(run->settings->strategy, event->match->board.rules, &error)) {
        give_up(run, error->message);
        return;
    }
    run->has_series = run->is_in_match = TRUE;
    run->has_forfeited = FALSE;
    run->asked_ply = NO_PLY;
    player_begin(run->player, event->match, client_seat(run->client), rng_next(&run->seeds));
}

/* A resume repeats the turn, but the player is asked only once. */
static void on_turn(BotRun *run, const ClientEvent *event)
{
    if (run->asked_ply != event->match->board.n_moves) {
        run->asked_ply = event->match->board.n_moves;
        run->answer = MOVE_NONE;
        player_think(run->player, event->match, event->time_ms);
    } else if (run->answer != MOVE_NONE) {
        client_move(run->client, run->answer);
    }
}

static void on_over(BotRun *run, const ClientEvent *event)
{
    const Match *match = event->match;
    if (match->reason == REASON_TIMEOUT && event->result == RESULT_LOSS && !run->has_forfeited) {
        g_autofree char *tail = player_stderr_tail(run->player);
        report_forfeit(run, REASON_TIMEOUT, "ran out of time on the host's clock", tail);
    }
    if (run->is_in_match)
        player_end(run->player, match);
    run->is_in_match = FALSE;
    if (!event->recorded)
        say(run, "the host could not save match %" G_GUINT64_FORMAT " yet", match->id);

    Tally *tally = &run->report->tally;
    tally_add(tally, event->result);
    /* A lab host aborts a match that we leave before moving. It must use one up all the same. */
    run->n_done += event->result != RESULT_NONE || run->has_forfeited;
    progress_show(&run->progress, run->n_done, run->settings->matches,
                  "%" G_GUINT64_FORMAT " won, %" G_GUINT64_FORMAT " lost, %" G_GUINT64_FORMAT
                  " tied",
                  tally->wins, tally->losses, tally->ties);
    if (wants_more(run))
        client_again(run->client);
    else
        client_quit(run->client);
}

static void on_waiting(BotRun *run, const ClientEvent *event)
{
    const Opponent *opponent = &run->settings->client.seek.opponent;
    say(run, "waiting for %s to play %s",
        opponent->kind == OPPONENT_NAMED ? opponent->name : "an opponent",
        event->seek->rules->name);
}

static void on_left(BotRun *run, const ClientEvent *event)
{
    run->has_series = FALSE;
    if (client_is_lab(run->client) || !wants_more(run))
        return;
    g_autofree char *text = g_strconcat(event->name, " has left", NULL);
    if (run->settings->client.seek.opponent.kind == OPPONENT_NAMED)
        wait_out(run, LIMIT_BOT_OPPONENT_MS, text);
    seek(run);
}

static void on_refused(BotRun *run, const ClientEvent *event)
{
    g_autofree char *text = g_strconcat("the host refused: ", event->text, NULL);
    if (event->refusal == REFUSAL_UNAVAILABLE) {
        wait_out(run, LIMIT_BOT_UNAVAILABLE_MS, text);
        timer_start(&run->retry, LIMIT_BOT_RETRY_MS);
    } else {
        give_up(run, text);
    }
}

/* A rematch if the series still stands, since its opponent may be waiting for one. */
static void retry(void *data)
{
    BotRun *run = data;
    if (run->has_series)
        client_again(run->client);
    else
        seek(run);
}

static void on_event(void *data, const ClientEvent *event);

static void on_closed(BotRun *run, const ClientEvent *event)
{
    if (wants_more(run) && event->end == CLIENT_END_QUIT) {
        /* We left a lab host in order to forfeit. */
        client_free(run->client);
        run->client = client_connect(run->reactor, &run->settings->client, on_event, run);
        return;
    }
    if (wants_more(run))
        run->failure = g_strdup(event->text);
    g_main_loop_quit(run->loop);
}

static void on_event(void *data, const ClientEvent *event)
{
    BotRun *run = data;
    switch (event->kind) {
    case CLIENT_WELCOMED:
        run->report->was_welcomed = TRUE;
        seek(run);
        break;
    case CLIENT_WAITING:
        on_waiting(run, event);
        break;
    case CLIENT_DECLINED:
        give_up(run, "the challenge was declined");
        break;
    case CLIENT_START:
        on_start(run, event);
        break;
    case CLIENT_TURN:
        on_turn(run, event);
        break;
    case CLIENT_OVER:
        on_over(run, event);
        break;
    case CLIENT_LEFT:
        on_left(run, event);
        break;
    case CLIENT_REFUSED:
        on_refused(run, event);
        break;
    case CLIENT_COMMENT:
        say(run, "%s", event->text);
        break;
    case CLIENT_RECONNECTING:
        say(run, "%s; reconnecting", event->text);
        timer_stop(&run->give_up_timer);
        break;
    case CLIENT_RESUMED:
        say(run, "reconnected");
        if (run->give_up_ms)
            timer_start(&run->give_up_timer, run->give_up_ms);
        break;
    case CLIENT_CLOSED:
        on_closed(run, event);
        break;
    default:
        break;
    }
}

static gboolean on_signal(void *data)
{
    BotRun *run = data;
    if (run->is_interrupted)
        g_main_loop_quit(run->loop);
    run->is_interrupted = TRUE;
    give_up(run, "interrupted");
    return G_SOURCE_CONTINUE;
}

static void play(BotRun *run)
{
    g_autoptr(GMainLoop) loop = run->loop = g_main_loop_new(NULL, FALSE);
    timer_init(&run->retry, reactor_timers(run->reactor), retry, run);
    timer_init(&run->give_up_timer, reactor_timers(run->reactor), on_wait_over, run);
    StopSignals stop_signals = stop_signals_catch(on_signal, run);
    run->client = client_connect(run->reactor, &run->settings->client, on_event, run);
    g_main_loop_run(loop);

    progress_clear(&run->progress);
    client_free(run->client);
    stop_signals_release(&stop_signals);
    timer_stop(&run->retry);
    timer_stop(&run->give_up_timer);
    g_free(run->obstacle);
}

gboolean bot_run(const BotSettings *settings, BotReport *report, GError **error)
{
    g_autoptr(Reactor) reactor = reactor_new(NULL, error);
    if (!reactor)
        return FALSE;
    BotRun run = {
        .settings = settings,
        .report = report,
        .reactor = reactor,
        .progress = progress_begin(0),
        .seeds = rng_from_seed(settings->seed),
    };
    g_autoptr(SearchPool) searches = search_pool_new_for_bots();
    PlayerSettings player_settings = {
        .searches = searches,
        .strategy = settings->strategy,
        .rules = settings->client.seek.rules,
        .name = settings->client.name,
        .log_dir = settings->log_dir,
        .turn_time_ms = settings->turn_time_ms,
    };
    g_autoptr(BotPlayer) player = player_new(reactor, &player_settings, on_answered, &run, error);
    if (!player || !player_confirm_start(player, error))
        return FALSE;
    run.player = player;
    play(&run);
    g_autofree char *failure = run.failure;
    return !failure || fail(error, "%s", failure);
}
