#include "tui/activities/challenges.h"

typedef struct {
    char name[NAME_SIZE];
    Seek seek;
} Challenge;

void challenges_add(HostLink *link, const ClientEvent *event)
{
    if (link->challenges.length >= LIMIT_WAITING_JOINERS) {
        client_decline(link->client, event->name);
        return;
    }
    Challenge *challenge = g_new(Challenge, 1);
    g_strlcpy(challenge->name, event->name, sizeof challenge->name);
    challenge->seek = *event->seek;
    g_queue_push_tail(&link->challenges, challenge);
}

void challenges_decline_all(HostLink *link)
{
    for (Challenge *each; (each = g_queue_pop_head(&link->challenges)); g_free(each))
        client_decline(link->client, each->name);
}

static char *compose_question(const Challenge *challenge, const char *verb)
{
    const Seek *seek = &challenge->seek;
    g_autofree char *clock = seek->clock.base_ms ? time_control_format(&seek->clock) : NULL;
    return g_strdup_printf("%s %s, for %s%s%s%s. Accept?", challenge->name, verb,
                           seek->rules->title, seek->seat == SEAT_SECOND ? " as O" : "",
                           clock ? " with a clock of " : "", clock ?: "");
}

AnswerKind challenges_answer(HostLink *link, const char *verb)
{
    g_autofree char *text = compose_question(g_queue_peek_head(&link->challenges), verb);
    AnswerKind answer = front_ask(link->front, &(Question){.kind = ASK_YES_NO, .text = text}).kind;
    if (answer != ANSWER_YES && answer != ANSWER_NO)
        return answer;
    g_autofree Challenge *challenge = g_queue_pop_head(&link->challenges);
    if (answer == ANSWER_NO) {
        client_decline(link->client, challenge->name);
        return answer;
    }
    link->has_clock = challenge->seek.clock.base_ms > 0;
    client_accept(link->client, challenge->name);
    while (client_state(link->client) == CLIENT_IS_WAITING) {
        if (front_ask(link->front, &(Question){.kind = ASK_NOTHING}).kind == ANSWER_QUIT)
            return ANSWER_QUIT;
    }
    return answer;
}
