#include "bots/bot/run.h"

#include "base/duration.h"
#include "base/error.h"
#include "base/progress.h"
#include "client/client.h"

#include <stdio.h>
#include <string.h>

struct BotRun {
    BotContext *context;
    ClientOptions options;
    char *strategy;
    BotReport report;
    BotPlayer *player;
    Client *client;
    Progress progress;
    Rng seeds;
    guint64 n_done;
    gboolean has_series;
    gboolean is_reconnecting;

    gboolean is_in_match; /* As far as the player knows. */
    gboolean has_forfeited;
    /* The match as the player knows it, with its latest answer. After the host has lost moves, this
     * is ahead of the host's. */
    Match known;
    gboolean is_thinking;

    Timer retry;         /* Of a request that the host could not serve just now. */
    Timer give_up_timer; /* Ends the wait for such a host, or for a named opponent who has left. */
    gint64 give_up_ms;   /* 0 while there is no obstacle. */
    char *obstacle;
};

G_GNUC_PRINTF(2, 3)
static void say(BotRun *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    progress_clear(&run->progress);
    fprintf(stderr, "%s: %s\n",
            run->context->settings->bots_dir ? run->report.name : g_get_prgname(), text);
}

static gboolean is_in_tournament(const BotRun *run)
{
    return *run->options.tournament != '\0';
}

static gboolean wants_more(const BotRun *run)
{
    if (run->report.failure)
        return FALSE;
    return is_in_tournament(run) ? !run->report.outcome
                                 : run->n_done < run->context->settings->matches;
}

static void give_up(BotRun *run, const char *why)
{
    if (wants_more(run))
        run->report.failure = g_strdup(why);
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
    g_autofree char *time = duration_format(wait_ms);
    say(run, "%s; waiting up to %s", obstacle, time);
    timer_start(&run->give_up_timer, wait_ms);
}

static void seek(BotRun *run)
{
    timer_stop(&run->retry);
    client_play(run->client, &run->options.seek);
}

static void report_forfeit(BotRun *run, Reason reason, const char *detail, const char *tail)
{
    run->has_forfeited = TRUE;
    say(run, "forfeited match %" G_GUINT64_FORMAT " (%s): the bot %s",
        client_match(run->client)->id, reason_name(reason), detail);
    run->report.forfeits++;
    g_auto(GStrv) lines = g_strsplit(tail, "\n", 0);
    for (char **line = lines; *line && line[1]; line++)
        fprintf(stderr, "  | %s\n", *line);
}

static gboolean starts_with(const Board *board, const Board *opening)
{
    return opening->n_moves <= board->n_moves &&
           memcmp(board->moves, opening->moves, opening->n_moves * sizeof(Move)) == 0;
}

/* Makes the move that the player chose in the host's position, if it has been there. A turn can
 * come twice, but the player is asked only once. */
static gboolean play_known_move(BotRun *run)
{
    const Board *board = &client_match(run->client)->board;
    const Board *known = &run->known.board;
    if (!starts_with(known, board) || known->n_moves == board->n_moves)
        return FALSE;
    /* Without a connection this is refused, and the turn comes again. */
    client_move(run->client, known->moves[board->n_moves]);
    return TRUE;
}

/* The match has gone another way than the player knows, so for the player it starts afresh. */
static void start_player_over(BotRun *run, const Match *match)
{
    run->known.reason = REASON_ABORTED;
    player_end(run->player, &run->known);
    run->is_thinking = FALSE;
    run->known = *match;
    player_begin(run->player, match, client_seat(run->client), rng_next(&run->seeds));
}

static void on_answered(void *data, const PlayerAnswer *answer)
{
    BotRun *run = data;
    run->report.overruns += answer->overrun_ms > 0;
    run->is_thinking = FALSE;
    if (answer->forfeit == REASON_NONE) {
        board_play(&run->known.board, answer->move);
        play_known_move(run);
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
    if (!player_check_strategy(run->strategy, event->match->board.rules, &error)) {
        give_up(run, error->message);
        return;
    }
    if (event->round && !run->context->settings->bots_dir)
        say(run, "round %u: playing %s", event->round,
            event->match->names[seat_other(client_seat(run->client))]);
    run->has_series = run->is_in_match = TRUE;
    run->has_forfeited = run->is_thinking = FALSE;
    run->known = *event->match;
    player_begin(run->player, event->match, client_seat(run->client), rng_next(&run->seeds));
}

static void on_turn(BotRun *run, const ClientEvent *event)
{
    const Board *board = &event->match->board;
    if (run->has_forfeited || play_known_move(run))
        return;
    if (!starts_with(board, &run->known.board))
        start_player_over(run, event->match);
    if (run->is_thinking)
        return;
    run->known = *event->match;
    run->is_thinking = TRUE;
    player_think(run->player, event->match, event->time_ms);
}

static void on_rewound(BotRun *run, const ClientEvent *event)
{
    say(run, "the host lost the end of match %" G_GUINT64_FORMAT "; playing on from move %d",
        event->match->id, event->match->board.n_moves + 1);
    if (run->is_in_match)
        return;
    tally_remove(&run->report.tally, event->result);
    run->n_done -= event->result != RESULT_NONE || run->has_forfeited;
    run->report.forfeits -= run->has_forfeited;
    on_start(run, event);
}

static void end_for_player(BotRun *run, const Match *match)
{
    /* The player has not been told that its latest answer was played, and a match may end first. */
    Board told = run->known.board;
    if (board_last_mover(&told) == client_seat(run->client))
        told = board_rewound(&told, told.n_moves - 1);
    if (!starts_with(&match->board, &told))
        start_player_over(run, match);
    player_end(run->player, match);
}

static void on_over(BotRun *run, const ClientEvent *event)
{
    const Match *match = event->match;
    if (match->reason == REASON_TIMEOUT && event->result == RESULT_LOSS && !run->has_forfeited) {
        g_autofree char *tail = player_stderr_tail(run->player);
        report_forfeit(run, REASON_TIMEOUT, "ran out of time on the host's clock", tail);
    }
    if (run->is_in_match)
        end_for_player(run, match);
    run->is_in_match = FALSE;
    if (match->reason == REASON_ABORTED && run->is_reconnecting)
        say(run, "match %" G_GUINT64_FORMAT " %s", match->id,
            is_in_tournament(run) ? "could not be followed to its end"
                                  : "could not be resumed, and counts for nobody");
    if (!event->recorded)
        say(run, "the host could not save match %" G_GUINT64_FORMAT " yet", match->id);

    Tally *tally = &run->report.tally;
    tally_add(tally, event->result);
    if (is_in_tournament(run))
        return;
    /* A lab host aborts a match that we leave before moving. It must use one up all the same. */
    run->n_done += event->result != RESULT_NONE || run->has_forfeited;
    progress_show(&run->progress, run->n_done, run->context->settings->matches,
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
    const Opponent *opponent = &run->options.seek.opponent;
    say(run, "waiting for %s to play %s",
        opponent->kind == OPPONENT_NAMED ? opponent->name : "an opponent",
        event->seek->rules->name);
}

static void on_left(BotRun *run, const ClientEvent *event)
{
    run->has_series = FALSE;
    if (client_is_lab(run->client) || !wants_more(run))
        return;
    /* After an outage the opponent has its own way back to make. */
    const ClientOptions *options = &run->options;
    g_autofree char *text =
        g_strconcat(event->name, run->is_reconnecting ? " has not come back" : " has left", NULL);
    if (options->seek.opponent.kind == OPPONENT_NAMED)
        wait_out(run, run->is_reconnecting ? options->reconnect_ms : LIMIT_BOT_OPPONENT_MS, text);
    seek(run);
}

static void on_refused(BotRun *run, const ClientEvent *event)
{
    g_autofree char *text = g_strconcat("the host refused: ", event->text, NULL);
    if (is_in_tournament(run)) {
        say(run, "%s", text); /* Whatever it costs this match, there are more to play. */
    } else if (event->refusal == REFUSAL_UNAVAILABLE) {
        wait_out(run, run->options.reconnect_ms, text);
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
        run->client = client_connect(run->context->reactor, &run->options, on_event, run);
        return;
    }
    if (wants_more(run))
        run->report.failure = g_strdup(event->text);
    progress_clear(&run->progress);
    run->context->n_running--;
}

static void on_finished(BotRun *run, const ClientEvent *event)
{
    if (run->report.outcome)
        return;
    run->report.outcome = client_describe_finish(run->report.name, run->options.tournament, event);
    run->report.rank = event->rank;
    run->report.points = event->points;
    if (event->rank == 0 && !run->report.failure)
        run->report.failure = g_strdup("the tournament was cancelled");
    client_quit(run->client);
}

static void on_event(void *data, const ClientEvent *event)
{
    BotRun *run = data;
    switch (event->kind) {
    case CLIENT_WELCOMED:
        run->report.was_admitted = !is_in_tournament(run);
        if (!is_in_tournament(run))
            seek(run);
        break;
    case CLIENT_JOINED:
        run->report.was_admitted = TRUE;
        say(run, "joined %s; its matches start by themselves", run->options.tournament);
        break;
    case CLIENT_FINISHED:
        on_finished(run, event);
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
    case CLIENT_REWOUND:
        on_rewound(run, event);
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
        run->is_reconnecting = TRUE;
        timer_stop(&run->give_up_timer);
        break;
    case CLIENT_RESUMED:
        say(run, "reconnected");
        run->is_reconnecting = FALSE;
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

BotRun *bot_run_new(BotContext *context, const ClientOptions *options, const char *strategy,
                    GError **error)
{
    const BotSettings *settings = context->settings;
    PlayerSettings player_settings = {
        .searches = context->searches,
        .programs = context->programs,
        .strategy = strategy,
        .rules = options->seek.rules,
        .name = options->name,
        .log_dir = settings->log_dir,
        .turn_time_ms = settings->turn_time_ms,
    };
    g_autofree BotRun *run = g_new0(BotRun, 1);
    run->player = player_new(context->reactor, &player_settings, on_answered, run, error);
    if (!run->player)
        return NULL;
    run->context = context;
    run->options = client_options_copy(options);
    run->strategy = g_strdup(strategy);
    g_strlcpy(run->report.name, options->name, NAME_SIZE);
    run->progress = progress_begin(0);
    run->seeds = rng_from_seed(settings->seed);
    timer_init(&run->retry, reactor_timers(context->reactor), retry, run);
    timer_init(&run->give_up_timer, reactor_timers(context->reactor), on_wait_over, run);
    return g_steal_pointer(&run);
}

void bot_run_free(BotRun *run)
{
    g_clear_pointer(&run->client, client_free);
    timer_stop(&run->retry);
    timer_stop(&run->give_up_timer);
    player_free(run->player);
    client_options_clear(&run->options);
    g_free(run->strategy);
    g_free(run->obstacle);
    g_free(run->report.outcome);
    g_free(run->report.failure);
    g_free(run);
}

gboolean bot_run_start(BotRun *run, GError **error)
{
    if (!player_confirm_start(run->player, error))
        return FALSE;
    const char *problem = player_start_problem(run->player);
    if (problem)
        say(run, "forfeits its matches, since it %s", problem);
    run->client = client_connect(run->context->reactor, &run->options, on_event, run);
    run->context->n_running++;
    return TRUE;
}

void bot_run_interrupt(BotRun *run)
{
    give_up(run, "interrupted");
}

const BotReport *bot_run_report(const BotRun *run)
{
    return &run->report;
}
