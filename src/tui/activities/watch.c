/* noughts watch */
#include "base/text.h"
#include "games/registry.h"
#include "tui/activities/join.h"

#include <string.h>

#define COUNT_PREFIX "Live matches: "
#define FOLLOW_ALL 0

enum {
    CHOICE_FOLLOW,
    CHOICE_REFRESH,
    N_FIXED_CHOICES
};

typedef struct {
    HostLink link;
    gboolean is_over;    /* The match on show has ended. */
    gboolean is_resting; /* Its result stays up for a moment. */
    gboolean takes_rests;

    /* The answer to `who`. */
    int n_expected; /* -1 until its first line. */
    int n_listed;
    guint64 ids[LIMIT_WHO_LINES];
    char labels[LIMIT_WHO_LINES][FIELD_SIZE];
} Stand;

/* "Players: 3. Live matches: 1.", and later "match 7 tictactoe ann bob". */
static void read_who_line(Stand *stand, const char *line)
{
    const char *count = strstr(line, COUNT_PREFIX);
    if (count) {
        guint64 n_live = g_ascii_strtoull(count + strlen(COUNT_PREFIX), NULL, 10);
        stand->n_expected = (int)MIN(n_live, LIMIT_WHO_LINES);
        stand->n_listed = 0;
        return;
    }
    g_auto(GStrv) words = g_strsplit(line, " ", 0);
    int index = stand->n_listed;
    if (index >= stand->n_expected || g_strv_length(words) < 5 || !g_str_equal(words[0], "match") ||
        !text_to_number(words[1], 1, G_MAXUINT64, &stand->ids[index], NULL))
        return;
    const GameRules *rules = games_find(words[2]);
    g_snprintf(stand->labels[index], FIELD_SIZE, "Match %s: %s against %s, %s", words[1], words[3],
               words[4], rules ? rules->title : words[2]);
    stand->n_listed++;
}

static void hear(void *data, const ClientEvent *event)
{
    Stand *stand = data;
    if (event->kind == CLIENT_COMMENT)
        read_who_line(stand, event->text);
    /* The question was lost with the connection. */
    if (event->kind == CLIENT_RESUMED && stand->n_listed != stand->n_expected)
        client_who(stand->link.client);
    if (event->kind == CLIENT_START || event->kind == CLIENT_OVER)
        stand->is_over = event->kind == CLIENT_OVER;
    /* At once, or the next match would replace the result before it was drawn. */
    if (event->kind == CLIENT_OVER && stand->takes_rests) {
        client_unwatch(stand->link.client);
        stand->is_resting = TRUE;
    }
}

/* Returns ANSWER_NO for going back, and ANSWER_QUIT also when the link is lost. */
static AnswerKind await(Stand *stand, const char *text, gboolean may_go_back)
{
    HostLink *link = &stand->link;
    Question question = {.text = link->is_reconnecting ? "Reconnecting." : text,
                         .may_go_back = may_go_back,
                         .is_last = !link->front->is_interactive};
    if (!link->ending)
        return front_ask(link->front, &question).kind;
    front_fail(link->front, link->ending);
    return ANSWER_QUIT;
}

static gboolean end_rest(void *data)
{
    Stand *stand = data;
    stand->is_resting = FALSE;
    front_wake(stand->link.front);
    return G_SOURCE_CONTINUE;
}

static AnswerKind rest(Stand *stand)
{
    AnswerKind answer = ANSWER_NONE;
    guint timeout = g_timeout_add(LIMIT_RESULT_ON_SHOW_MS, end_rest, stand);
    while (answer == ANSWER_NONE && stand->is_resting)
        answer = await(stand, NULL, TRUE);
    g_source_remove(timeout);
    if (answer == ANSWER_NONE)
        client_watch(stand->link.client, FOLLOW_ALL);
    return answer;
}

static AnswerKind follow(Stand *stand)
{
    Front *front = stand->link.front;
    AnswerKind answer = ANSWER_NONE;
    front_show_page(front, "Following one match after another", NULL);
    stand->is_over = TRUE;
    stand->takes_rests = front->is_full_screen;
    client_watch(stand->link.client, FOLLOW_ALL);
    while (answer == ANSWER_NONE) {
        const char *text = stand->is_over ? "Waiting for a match to start." : NULL;
        answer = stand->is_resting ? rest(stand) : await(stand, text, TRUE);
    }
    stand->takes_rests = stand->is_resting = FALSE;
    return answer;
}

/* Returns ANSWER_GIVEN, with the link's refusal, if the match is not being played. */
static AnswerKind watch_one(Stand *stand, guint64 id, gboolean may_go_back)
{
    HostLink *link = &stand->link;
    AnswerKind answer = ANSWER_NONE;
    stand->is_over = FALSE;
    client_watch(link->client, id);
    while (answer == ANSWER_NONE && !stand->is_over) {
        if (link->refusal)
            return ANSWER_GIVEN;
        answer = await(stand, NULL, may_go_back);
    }
    /* The result stays on a full screen until it is dismissed. */
    while (answer == ANSWER_NONE && link->front->is_full_screen)
        answer = front_ask(link->front, &(Question){.may_go_back = may_go_back}).kind;
    return answer;
}

static gboolean list_matches(Stand *stand)
{
    stand->n_expected = -1;
    client_who(stand->link.client);
    while (stand->n_listed != stand->n_expected) {
        if (await(stand, NULL, FALSE) == ANSWER_QUIT)
            return FALSE;
    }
    return TRUE;
}

static Answer pick(Stand *stand)
{
    Front *front = stand->link.front;
    Choice choices[N_FIXED_CHOICES + LIMIT_WHO_LINES] = {
        [CHOICE_FOLLOW] = {"Follow one match after another"},
        [CHOICE_REFRESH] = {"Refresh this list"},
    };
    for (int i = 0; i < stand->n_listed; i++)
        choices[N_FIXED_CHOICES + i].label = stand->labels[i];
    front_show_page(front, "Live matches", stand->n_listed ? NULL : "There are none just now.");
    g_autofree char *refusal = g_steal_pointer(&stand->link.refusal);
    if (refusal)
        front_warn(front, refusal);
    return front_choose(front, choices, N_FIXED_CHOICES + stand->n_listed, FALSE);
}

static void offer_matches(Stand *stand)
{
    Client *client = stand->link.client;
    for (gboolean is_first = TRUE; list_matches(stand); is_first = FALSE) {
        Answer picked =
            is_first && stand->n_listed == 0 ? (Answer){ANSWER_GIVEN, CHOICE_FOLLOW} : pick(stand);
        AnswerKind answer = picked.kind;
        if (answer == ANSWER_GIVEN && picked.value == CHOICE_FOLLOW)
            answer = follow(stand);
        else if (answer == ANSWER_GIVEN && picked.value != CHOICE_REFRESH)
            answer = watch_one(stand, stand->ids[picked.value - N_FIXED_CHOICES], TRUE);
        if (answer == ANSWER_QUIT)
            return;
        if (client_state(client) == CLIENT_IS_WATCHING)
            client_unwatch(client);
    }
}

static void watch(Stand *stand, guint64 id)
{
    Front *front = stand->link.front;
    if (id == FOLLOW_ALL) {
        if (front->is_interactive)
            offer_matches(stand);
        else
            follow(stand);
    } else if (watch_one(stand, id, FALSE) == ANSWER_GIVEN) {
        g_autofree char *message = g_strdup_printf(
            "%s; if it is over, try: noughts replay %" G_GUINT64_FORMAT, stand->link.refusal, id);
        front_fail(front, message);
    }
}

void activity_watch(Front *front, Plan *plan)
{
    Stand stand = {.link = {.front = front, .listener = hear, .data = &stand}};
    if (!plan->client.is_name_given)
        g_strlcpy(plan->client.name, "spectator", NAME_SIZE);
    if (join_host(&stand.link, plan, JOIN_TO_WATCH))
        watch(&stand, plan->match_id);
    link_close(&stand.link);
}
