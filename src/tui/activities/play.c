/* noughts play: joins a host, finds an opponent and plays a series. */
#include "games/registry.h"
#include "tui/activities/join.h"
#include "tui/activities/play_series.h"

/* The flags that someone else needs in order to be paired with this seek. */
static char *command_to_join_seek(const Address *address, const char *name, const Seek *seek)
{
    g_autofree char *joining = join_command(address);
    GString *command = g_string_new(joining);
    g_string_append_printf(command, " --vs %s", name);
    if (seek->rules)
        g_string_append_printf(command, " --game %s", seek->rules->name);
    if (seek->clock.base_ms) {
        g_autofree char *clock = time_control_format(&seek->clock);
        g_string_append_printf(command, " --clock %s", clock);
    }
    return g_string_free(command, FALSE);
}

typedef struct {
    HostConnection conn;
    const ClientOptions *options;
} PlayActivity;

static void show_waiting(const PlayActivity *play)
{
    const Seek *seek = &play->options->seek;
    const char *name = client_name(play->conn.client);
    gboolean is_named = seek->opponent.kind == OPPONENT_NAMED;
    g_autofree char *title = g_strdup_printf("Connected as %s", name);
    g_autofree char *command = command_to_join_seek(&play->options->address, name, seek);
    g_autofree char *body = g_strdup_printf("%s can join you with:\n\n  %s%s%s",
                                            is_named ? seek->opponent.name : "A friend", command,
                                            is_named ? " --name " : "", seek->opponent.name);
    ui_show_page(play->conn.ui, title, seek->opponent.kind == OPPONENT_HOUSE ? NULL : body);
}

/* Whether our own seek is as good as accepting that challenge. */
static gboolean is_matching_challenge(const Seek *seek, const ClientEvent *challenge)
{
    const Opponent *opponent = &seek->opponent;
    const Seek *other = challenge->seek;
    return (opponent->kind == OPPONENT_ANYONE ||
            (opponent->kind == OPPONENT_NAMED && name_equal(opponent->name, challenge->name))) &&
           (seek->rules ?: &tictactoe_rules) == other->rules &&
           seek->clock.base_ms == other->clock.base_ms &&
           seek->clock.increment_ms == other->clock.increment_ms &&
           (seek->seat == SEAT_NONE || seek->seat != other->seat);
}

static void on_challenge(PlayActivity *play, const ClientEvent *event)
{
    HostConnection *conn = &play->conn;
    if (!client_match(conn->client) && is_matching_challenge(&play->options->seek, event))
        return;
    if (conn->ui->is_interactive) {
        challenges_add(conn, event);
        return;
    }
    /* A script does not expect this question, and its next line would be taken as the answer. */
    g_autofree char *command =
        command_to_join_seek(&play->options->address, event->name, event->seek);
    ui_say(conn->ui, "%s challenges you. To accept: %s", event->name, command);
}

static void on_client_event(void *data, const ClientEvent *event)
{
    PlayActivity *play = data;
    if (event->kind == CLIENT_WAITING)
        show_waiting(play);
    if (event->kind == CLIENT_CHALLENGE)
        on_challenge(play, event);
    /* Accepting a challenger who has left gives an error, which must not end our own search for an
     * opponent. */
    if (event->kind == CLIENT_REFUSED && event->refusal == REFUSAL_NO_MATCH &&
        !client_match(play->conn.client))
        g_clear_pointer(&play->conn.refusal, g_free);
}

static char *describe_wait(const Opponent *opponent)
{
    if (opponent->kind == OPPONENT_ANYONE)
        return g_strdup("Waiting for an opponent.");
    return g_strdup_printf("Waiting for %s to accept.",
                           opponent->kind == OPPONENT_NAMED ? opponent->name : HOUSE_NAME);
}

static gboolean find_opponent(HostConnection *conn, const Seek *seek)
{
    g_autofree char *wait = describe_wait(&seek->opponent);
    while (conn->challenges.length > 0 && !client_match(conn->client) && !conn->close_reason) {
        if (challenges_answer(conn, "challenges you") == ANSWER_QUIT)
            return FALSE;
    }
    if (client_match(conn->client))
        return TRUE;
    conn->has_clock = seek->clock.base_ms > 0;
    client_play(conn->client, seek);
    while (!client_match(conn->client)) {
        if (conn->refusal || conn->close_reason) {
            ui_fail(conn->ui, conn->refusal ? conn->refusal : conn->close_reason);
            return FALSE;
        }
        Question question = {.text = conn->is_waiting ? wait : NULL,
                             .ends_with_input = conn->is_waiting};
        if (conn->is_reconnecting)
            question.text = "Reconnecting.";
        if (ui_ask(conn->ui, &question).kind == ANSWER_QUIT)
            return FALSE;
    }
    return TRUE;
}

void activity_play(Ui *ui, ActivityArgs *args)
{
    if (*args->client.tournament) {
        activity_tournament(ui, args);
        return;
    }
    PlayActivity play = {.conn = {.ui = ui, .listener = on_client_event, .data = &play},
                         .options = &args->client};
    args->client.renews_series = TRUE;
    if (join_host(&play.conn, args, JOIN_TO_PLAY) && find_opponent(&play.conn, &args->client.seek))
        play_series(&play.conn, REMATCH_ASK);
    host_connection_close(&play.conn);
}
