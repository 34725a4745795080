/* noughts play --tournament: plays each match that the host starts, until the tournament ends. */
#include "tui/activities/join.h"
#include "tui/activities/play_series.h"

typedef struct {
    HostConnection conn;
    const char *name;
    gboolean has_joined;
    char *last_result; /* NULL until a match has ended. */
    char *outcome;     /* NULL until the end. */
} TournamentActivity;

/* The next match takes the screen at once, so the result before it stays until the user moves. */
static void recall_last_result(const TournamentActivity *activity, const Match *match)
{
    const HostConnection *conn = &activity->conn;
    if (conn->ui->is_full_screen && activity->last_result &&
        match->board.n_moves <= (int)client_seat(conn->client))
        ui_say(conn->ui, "Last match: %s", activity->last_result);
}

static void on_client_event(void *data, const ClientEvent *event)
{
    TournamentActivity *activity = data;
    HostConnection *conn = &activity->conn;
    if (event->kind == CLIENT_JOINED) {
        activity->has_joined = TRUE;
        g_autofree char *title =
            g_strdup_printf("You have entered %s as %s", activity->name, client_name(conn->client));
        ui_show_page(conn->ui, title, "Each match starts by itself.");
    } else if (event->kind == CLIENT_START) {
        conn->has_clock = event->match->clock.control.base_ms > 0;
        ui_set_location(conn->ui, "%s, round %u", activity->name, event->round);
        recall_last_result(activity, event->match);
    } else if (event->kind == CLIENT_MOVED) {
        recall_last_result(activity, event->match);
    } else if (event->kind == CLIENT_OVER) {
        g_free(activity->last_result);
        activity->last_result = ui_state_headline(&conn->ui->state);
    } else if (event->kind == CLIENT_CHALLENGE) {
        client_decline(conn->client, event->name);
    } else if (event->kind == CLIENT_FINISHED && !activity->outcome) {
        activity->outcome =
            client_describe_finish(client_name(conn->client), activity->name, event);
    }
}

/* The tournament's pace may keep the move back for seconds, and the clocks stand meanwhile. */
static void acknowledge_move(Ui *ui)
{
    ui->state.deadline_us = 0;
    ui->state.clock_stopped_at_us = g_get_monotonic_time();
    if (ui->is_full_screen)
        ui_say(ui, "Your move is sent, and will be played in a moment.");
}

static AnswerKind take_step(TournamentActivity *activity)
{
    HostConnection *conn = &activity->conn;
    g_autofree char *refusal = g_steal_pointer(&conn->refusal);
    if (refusal)
        ui_warn(conn->ui, refusal);
    if (!conn->is_reconnecting && client_state(conn->client) == CLIENT_IS_PLAYING) {
        AnswerKind answer = play_turn(conn);
        if (answer == ANSWER_GIVEN && conn->has_move_under_way)
            acknowledge_move(conn->ui);
        return answer;
    }
    const char *wait = client_match(conn->client) ? "Waiting for your next match, or the result."
                                                  : "Waiting for the tournament to start.";
    Question question = {.text = conn->is_reconnecting ? "Reconnecting." : wait};
    return ui_ask(conn->ui, activity->has_joined ? &question : &(Question){0}).kind;
}

void activity_tournament(Ui *ui, ActivityArgs *args)
{
    TournamentActivity activity = {.conn = {.ui = ui,
                                            .listener = on_client_event,
                                            .data = &activity,
                                            .is_in_tournament = TRUE},
                                   .name = args->client.tournament};
    HostConnection *conn = &activity.conn;
    if (join_host(conn, args, JOIN_TO_PLAY)) {
        while (!activity.outcome && !conn->close_reason && take_step(&activity) != ANSWER_QUIT)
            continue;
        if (!activity.outcome && conn->close_reason)
            ui_fail(ui, conn->close_reason);
    }
    /* The statistics are of the last match alone, and would be taken for the tournament's. */
    ui->state.series = (SeriesStats){0};
    if (activity.outcome) {
        ui_show_result(ui, "The tournament is over", activity.outcome);
    } else if (activity.has_joined && !conn->close_reason) {
        ui_show_result(ui, "You have left",
                       "You are still entered, and can come back with the same command. You lose "
                       "each match that you miss.");
    }
    host_connection_close(conn);
    g_free(activity.last_result);
    g_free(activity.outcome);
}
