/* noughts watch: lists the live matches of a host and follows them. */
#include "base/text.h"
#include "games/registry.h"
#include "tui/activities/join.h"

#include <string.h>

#define COUNT_PREFIX "Live matches: "
#define FOLLOW_ALL 0
#define FOLLOWING_TITLE "Following one match after another"

enum {
    CHOICE_FOLLOW,
    CHOICE_REFRESH,
    N_FIXED_CHOICES
};

typedef struct {
    HostConnection conn;
    gboolean is_over;    /* The match being shown has ended. */
    gboolean is_pausing; /* Its result stays up for a moment. */
    gboolean pauses_on_results;

    /* The answer to `who`. */
    int n_expected; /* -1 until its first line. */
    int n_listed;
    guint64 ids[LIMIT_WHO_LINES];
    char labels[LIMIT_WHO_LINES][FIELD_SIZE];
} WatchActivity;

/* "Players: 3. Live matches: 1.", and later "match 7 tictactoe ann bob". */
static void read_who_line(WatchActivity *watch, const char *line)
{
    const char *count = strstr(line, COUNT_PREFIX);
    if (count) {
        guint64 n_live = g_ascii_strtoull(count + strlen(COUNT_PREFIX), NULL, 10);
        watch->n_expected = (int)MIN(n_live, LIMIT_WHO_LINES);
        watch->n_listed = 0;
        return;
    }
    g_auto(GStrv) words = g_strsplit(line, " ", 0);
    int index = watch->n_listed;
    if (index >= watch->n_expected || g_strv_length(words) < 5 || !g_str_equal(words[0], "match") ||
        !text_to_number(words[1], 1, G_MAXUINT64, &watch->ids[index], NULL))
        return;
    const GameRules *rules = games_find(words[2]);
    g_snprintf(watch->labels[index], FIELD_SIZE, "Match %s: %s against %s, %s", words[1], words[3],
               words[4], rules ? rules->title : words[2]);
    watch->n_listed++;
}

static void on_client_event(void *data, const ClientEvent *event)
{
    WatchActivity *watch = data;
    if (event->kind == CLIENT_COMMENT)
        read_who_line(watch, event->text);
    /* The question was lost with the connection. */
    if (event->kind == CLIENT_RESUMED && watch->n_listed != watch->n_expected)
        client_who(watch->conn.client);
    if (event->kind == CLIENT_START || event->kind == CLIENT_OVER)
        watch->is_over = event->kind == CLIENT_OVER;
    if (event->kind == CLIENT_REWOUND)
        watch->is_over = FALSE;
    if (event->kind == CLIENT_MISSED_END) {
        g_autofree char *text = g_strdup_printf(
            "Match %" G_GUINT64_FORMAT " ended while the connection was down.", event->match->id);
        watch->is_over = TRUE;
        ui_show_page(watch->conn.ui, FOLLOWING_TITLE, text);
    }
    /* At once, or the next match would replace the result before it was drawn. */
    if (event->kind == CLIENT_OVER && watch->pauses_on_results) {
        client_unwatch(watch->conn.client);
        watch->is_pausing = TRUE;
    }
}

/* Returns ANSWER_NO for going back, and ANSWER_QUIT also when the connection is lost. */
static AnswerKind wait_for_event(WatchActivity *watch, const char *text, gboolean may_go_back)
{
    HostConnection *conn = &watch->conn;
    Question question = {.text = conn->is_reconnecting ? "Reconnecting." : text,
                         .may_go_back = may_go_back,
                         .is_last = !conn->ui->is_interactive};
    if (!conn->close_reason)
        return ui_ask(conn->ui, &question).kind;
    ui_fail(conn->ui, conn->close_reason);
    return ANSWER_QUIT;
}

static gboolean end_pause(void *data)
{
    WatchActivity *watch = data;
    watch->is_pausing = FALSE;
    ui_wake(watch->conn.ui);
    return G_SOURCE_CONTINUE;
}

static AnswerKind pause_on_result(WatchActivity *watch)
{
    AnswerKind answer = ANSWER_NONE;
    guint timeout = g_timeout_add(LIMIT_RESULT_ON_SHOW_MS, end_pause, watch);
    while (answer == ANSWER_NONE && watch->is_pausing)
        answer = wait_for_event(watch, NULL, TRUE);
    g_source_remove(timeout);
    if (answer == ANSWER_NONE)
        client_watch(watch->conn.client, FOLLOW_ALL);
    return answer;
}

static AnswerKind follow(WatchActivity *watch)
{
    Ui *ui = watch->conn.ui;
    AnswerKind answer = ANSWER_NONE;
    ui_show_page(ui, FOLLOWING_TITLE, NULL);
    watch->is_over = TRUE;
    watch->pauses_on_results = ui->is_full_screen;
    client_watch(watch->conn.client, FOLLOW_ALL);
    while (answer == ANSWER_NONE) {
        const char *text = watch->is_over ? "Waiting for a match to start." : NULL;
        answer = watch->is_pausing ? pause_on_result(watch) : wait_for_event(watch, text, TRUE);
    }
    watch->pauses_on_results = watch->is_pausing = FALSE;
    return answer;
}

/* Returns ANSWER_GIVEN, with the connection's `refusal` set, if the match is not being played. */
static AnswerKind watch_one(WatchActivity *watch, guint64 id, gboolean may_go_back)
{
    HostConnection *conn = &watch->conn;
    AnswerKind answer = ANSWER_NONE;
    watch->is_over = FALSE;
    client_watch(conn->client, id);
    while (answer == ANSWER_NONE && !watch->is_over) {
        if (conn->refusal)
            return ANSWER_GIVEN;
        answer = wait_for_event(watch, NULL, may_go_back);
    }
    /* The result stays on a full screen until it is dismissed. */
    while (answer == ANSWER_NONE && conn->ui->is_full_screen)
        answer = ui_ask(conn->ui, &(Question){.may_go_back = may_go_back}).kind;
    return answer;
}

static gboolean list_matches(WatchActivity *watch)
{
    watch->n_expected = -1;
    client_who(watch->conn.client);
    while (watch->n_listed != watch->n_expected) {
        if (wait_for_event(watch, NULL, FALSE) == ANSWER_QUIT)
            return FALSE;
    }
    return TRUE;
}

static Answer pick(WatchActivity *watch)
{
    Ui *ui = watch->conn.ui;
    MenuChoice choices[N_FIXED_CHOICES + LIMIT_WHO_LINES] = {
        [CHOICE_FOLLOW] = {"Follow one match after another"},
        [CHOICE_REFRESH] = {"Refresh this list"},
    };
    for (int i = 0; i < watch->n_listed; i++)
        choices[N_FIXED_CHOICES + i].label = watch->labels[i];
    ui_show_page(ui, "Live matches", watch->n_listed ? NULL : "There are none just now.");
    g_autofree char *refusal = g_steal_pointer(&watch->conn.refusal);
    if (refusal)
        ui_warn(ui, refusal);
    return ui_choose(ui, choices, N_FIXED_CHOICES + watch->n_listed, FALSE);
}

static void offer_matches(WatchActivity *watch)
{
    Client *client = watch->conn.client;
    for (gboolean is_first = TRUE; list_matches(watch); is_first = FALSE) {
        Answer picked =
            is_first && watch->n_listed == 0 ? (Answer){ANSWER_GIVEN, CHOICE_FOLLOW} : pick(watch);
        AnswerKind answer = picked.kind;
        if (answer == ANSWER_GIVEN && picked.value == CHOICE_FOLLOW)
            answer = follow(watch);
        else if (answer == ANSWER_GIVEN && picked.value != CHOICE_REFRESH)
            answer = watch_one(watch, watch->ids[picked.value - N_FIXED_CHOICES], TRUE);
        if (answer == ANSWER_QUIT)
            return;
        if (client_state(client) == CLIENT_IS_WATCHING)
            client_unwatch(client);
    }
}

static void watch_matches(WatchActivity *watch, guint64 id)
{
    Ui *ui = watch->conn.ui;
    if (id == FOLLOW_ALL) {
        if (ui->is_interactive)
            offer_matches(watch);
        else
            follow(watch);
    } else if (watch_one(watch, id, FALSE) == ANSWER_GIVEN) {
        g_autofree char *message = g_strdup_printf(
            "%s; if it is over, try: noughts replay %" G_GUINT64_FORMAT, watch->conn.refusal, id);
        ui_fail(ui, message);
    }
}

void activity_watch(Ui *ui, ActivityArgs *args)
{
    WatchActivity watch = {.conn = {.ui = ui, .listener = on_client_event, .data = &watch}};
    if (!args->client.is_name_given)
        g_strlcpy(args->client.name, "spectator", NAME_SIZE);
    if (join_host(&watch.conn, args, JOIN_TO_WATCH))
        watch_matches(&watch, args->match_id);
    host_connection_close(&watch.conn);
}
