#include "tui/activities/host_connection.h"

#include <string.h>
#include <unistd.h>

static void replace_text(char **field, char *text)
{
    g_free(*field);
    *field = text;
}

static void show_match(HostConnection *conn, UiChange change, const ClientEvent *event)
{
    UiState *state = &conn->ui->state;
    const SeriesStats *stats = client_stats(conn->client);
    /* The user has accepted a challenge, which ended the earlier series. */
    if (!conn->is_in_tournament && stats->tally.played < state->series.tally.played)
        ui_save_statistics(conn->ui);
    conn->has_move_under_way = FALSE;
    if (!conn->is_reconnecting)
        state->clock_stopped_at_us = 0;
    state->series = *stats;
    state->has_public_id = !client_is_lab(conn->client);
    state->clock_read_at_us = event->match->clock.control.base_ms ? g_get_monotonic_time() : 0;
    ui_show_match(conn->ui, change, event->match, client_seat(conn->client));
}

static void show_rewind(HostConnection *conn, const ClientEvent *event)
{
    conn->ui->state.series = *client_stats(conn->client);
    conn->was_set_back = TRUE;
    show_match(conn, CHANGE_REWIND, event);
    ui_say(conn->ui, "The host lost the latest moves, so the match goes on from move %d.",
           event->match->board.n_moves + 1);
}

static void show_over(HostConnection *conn, const ClientEvent *event)
{
    show_match(conn, CHANGE_OVER, event);
    if (event->match->is_house_hurried && match_counts(event->match))
        ui_warn(conn->ui, HOUSE_HURRIED_TEXT);
    if (!event->recorded)
        ui_warn(conn->ui, "the host has not been able to save this result yet");
    if (conn->is_reconnecting && event->match->reason == REASON_ABORTED) {
        conn->was_set_back = TRUE;
        ui_say(conn->ui, "That match could not be resumed.");
    }
}

static void show_reconnecting(HostConnection *conn, const ClientEvent *event)
{
    UiState *state = &conn->ui->state;
    conn->is_reconnecting = TRUE;
    conn->was_set_back = FALSE;
    state->deadline_us = 0;
    state->clock_stopped_at_us = state->clock_stopped_at_us ?: g_get_monotonic_time();
    ui_warn(conn->ui, event->text);
}

static void show_resumed(HostConnection *conn, const ClientEvent *event)
{
    UiState *state = &conn->ui->state;
    conn->is_reconnecting = FALSE;
    state->clock_stopped_at_us = 0;
    /* Other times than before mean that the host stopped the clocks. If not, they ran on. */
    if (state->clock_read_at_us && event->match &&
        memcmp(&state->match.clock, &event->match->clock, sizeof(MatchClock)) != 0) {
        state->match.clock = event->match->clock;
        state->clock_read_at_us = g_get_monotonic_time();
    }
    if (conn->has_left)
        return;
    /* A full screen has room for one note, and a setback must stay on it. */
    gboolean keeps_note = conn->was_set_back && conn->ui->is_full_screen && state->note;
    ui_say(conn->ui, "Connected again.%s%s", keeps_note ? " " : "", keeps_note ? state->note : "");
}

static void apply_event(HostConnection *conn, const ClientEvent *event)
{
    Ui *ui = conn->ui;
    UiState *state = &ui->state;
    switch (event->kind) {
    case CLIENT_START:
        conn->is_waiting = conn->has_offer = FALSE;
        show_match(conn, CHANGE_START, event);
        break;
    case CLIENT_MOVED:
        show_match(conn, CHANGE_MOVE, event);
        break;
    case CLIENT_TURN:
        state->has_clock = conn->has_clock;
        state->deadline_us = event->time_ms ? g_get_monotonic_time() + event->time_ms * 1000 : 0;
        break;
    case CLIENT_OVER:
        show_over(conn, event);
        break;
    case CLIENT_REWOUND:
        show_rewind(conn, event);
        break;
    case CLIENT_WAITING:
        conn->is_waiting = TRUE;
        break;
    case CLIENT_DECLINED:
        replace_text(&conn->refusal, g_strdup_printf("%s has declined to play", event->name));
        break;
    case CLIENT_OFFER:
        conn->has_offer = TRUE;
        ui_say(ui, "%s wants to play again.", event->name);
        break;
    case CLIENT_AWAY:
        if (!conn->was_set_back || !conn->is_reconnecting)
            ui_say(ui, "%s has lost the connection, and has a little while to return.",
                   event->name);
        break;
    case CLIENT_BACK:
        ui_say(ui, "%s is back.", event->name);
        break;
    case CLIENT_LEFT:
        conn->has_left = TRUE;
        if (conn->is_reconnecting)
            ui_say(ui, "The series ended while the connection was down.");
        else
            ui_say(ui, "%s has left.", event->name);
        break;
    case CLIENT_WELCOMED:
        conn->is_welcomed = TRUE;
        break;
    case CLIENT_REFUSED:
        conn->has_move_under_way = FALSE;
        replace_text(&conn->refusal, g_strdup(event->text));
        break;
    case CLIENT_COMMENT:
        if (client_is_lab(conn->client))
            ui_warn(ui, event->text);
        break;
    case CLIENT_RECONNECTING:
        show_reconnecting(conn, event);
        break;
    case CLIENT_RESUMED:
        show_resumed(conn, event);
        break;
    case CLIENT_CLOSED:
        conn->end = event->end;
        replace_text(&conn->close_reason, g_strdup(event->text));
        break;
    default:
        break;
    }
}

static void on_client_event(void *data, const ClientEvent *event)
{
    HostConnection *conn = data;
    apply_event(conn, event);
    if (conn->listener)
        conn->listener(conn->data, event);
    ui_wake(conn->ui);
}

gboolean host_connection_open(HostConnection *conn, const ClientOptions *options, int fd)
{
    g_autoptr(GError) error = NULL;
    conn->reactor = reactor_new(NULL, &error);
    if (!conn->reactor) {
        conn->end = CLIENT_END_UNREACHABLE;
        conn->close_reason = g_strdup(error->message);
        if (fd >= 0)
            close(fd);
        return FALSE;
    }
    conn->client = fd < 0 ? client_connect(conn->reactor, options, on_client_event, conn)
                          : client_adopt(conn->reactor, fd, options, on_client_event, conn);
    /* A person who hosts a lab game answers only after deciding to play. */
    Question wait = {.text = options->dialect ? "Waiting for the host to answer." : NULL};
    while (!conn->is_welcomed && !conn->close_reason) {
        if (ui_ask(conn->ui, &wait).kind == ANSWER_QUIT)
            return FALSE;
    }
    return conn->is_welcomed;
}

static gboolean stop_waiting(void *is_waiting)
{
    *(gboolean *)is_waiting = FALSE;
    return G_SOURCE_CONTINUE;
}

/* Runs the main loop itself, because ui_ask() returns at once after a signal to stop. */
static void say_goodbye(HostConnection *conn)
{
    gboolean is_waiting = TRUE;
    guint timeout = g_timeout_add(LIMIT_GOODBYE_MS, stop_waiting, &is_waiting);
    client_quit(conn->client);
    while (is_waiting && !conn->close_reason)
        g_main_context_iteration(NULL, TRUE);
    g_source_remove(timeout);
}

void host_connection_close(HostConnection *conn)
{
    if (conn->client)
        say_goodbye(conn);
    g_clear_pointer(&conn->client, client_free);
    g_clear_pointer(&conn->reactor, reactor_free);
    g_free(conn->refusal);
    g_free(conn->close_reason);
    g_queue_clear_full(&conn->challenges, g_free);
    *conn = (HostConnection){.ui = conn->ui,
                             .listener = conn->listener,
                             .data = conn->data,
                             .is_in_tournament = conn->is_in_tournament};
}
