/* The challenges that wait for the user's answer. */
#include "tui/activities/host_connection.h"

#include "base/limits.h"

typedef struct {
    char name[NAME_SIZE];
    Seek seek;
} PendingChallenge;

void challenges_add(HostConnection *conn, const ClientEvent *event)
{
    if (conn->challenges.length >= LIMIT_WAITING_JOINERS) {
        client_decline(conn->client, event->name);
        return;
    }
    PendingChallenge *challenge = g_new(PendingChallenge, 1);
    g_strlcpy(challenge->name, event->name, sizeof challenge->name);
    challenge->seek = *event->seek;
    g_queue_push_tail(&conn->challenges, challenge);
}

void challenges_decline_all(HostConnection *conn)
{
    for (PendingChallenge *each; (each = g_queue_pop_head(&conn->challenges)); g_free(each))
        client_decline(conn->client, each->name);
}

static char *compose_question(const PendingChallenge *challenge, const char *verb)
{
    const Seek *seek = &challenge->seek;
    g_autofree char *clock = seek->clock.base_ms ? time_control_format(&seek->clock) : NULL;
    return g_strdup_printf("%s %s, for %s%s%s%s. Accept?", challenge->name, verb,
                           seek->rules->title, seek->seat == SEAT_SECOND ? " as O" : "",
                           clock ? " with a clock of " : "", clock ?: "");
}

AnswerKind challenges_answer(HostConnection *conn, const char *verb)
{
    g_autofree char *text = compose_question(g_queue_peek_head(&conn->challenges), verb);
    AnswerKind answer = ui_ask(conn->ui, &(Question){.kind = ASK_YES_NO, .text = text}).kind;
    if (answer != ANSWER_YES && answer != ANSWER_NO)
        return answer;
    g_autofree PendingChallenge *challenge = g_queue_pop_head(&conn->challenges);
    if (answer == ANSWER_NO) {
        client_decline(conn->client, challenge->name);
        return answer;
    }
    conn->has_clock = challenge->seek.clock.base_ms > 0;
    client_accept(conn->client, challenge->name);
    while (client_state(conn->client) == CLIENT_IS_WAITING) {
        if (ui_ask(conn->ui, &(Question){.kind = ASK_NOTHING}).kind == ANSWER_QUIT)
            return ANSWER_QUIT;
    }
    return answer;
}
