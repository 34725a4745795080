#include "tui/activities/series.h"

#include "tui/activities/challenges.h"

static AnswerKind play_turn(HostLink *link)
{
    Client *client = link->client;
    Question question = {.kind = client_is_to_move(client) ? ASK_MOVE : ASK_NOTHING,
                         .may_resign = !client_is_lab(client)};
    Answer answer = front_ask(link->front, &question);
    if (answer.kind == ANSWER_RESIGN)
        client_resign(client);
    if (answer.kind == ANSWER_GIVEN)
        link->refusal = g_strdup(client_move(client, (Move)answer.value));
    return answer.kind;
}

static AnswerKind wait_for_opponent(HostLink *link, const char *to_do_what)
{
    const char *name = client_match(link->client)->names[seat_other(client_seat(link->client))];
    g_autofree char *text = g_strdup_printf("Waiting for %s to %s.", name, to_do_what);
    return front_ask(link->front, &(Question){.text = text}).kind;
}

static AnswerKind settle_rematch(HostLink *link, Rematch rematch)
{
    if (rematch == REMATCH_AGREE && !link->has_offer)
        return wait_for_opponent(link, "decide on a rematch");
    Question question = {.kind = ASK_YES_NO, .text = "Play again?"};
    AnswerKind answer =
        rematch == REMATCH_ASK ? front_ask(link->front, &question).kind : ANSWER_YES;
    if (answer == ANSWER_YES) {
        link->has_offer = FALSE;
        client_again(link->client);
    }
    return answer == ANSWER_NO ? ANSWER_QUIT : answer;
}

static AnswerKind take_step(HostLink *link, Rematch rematch)
{
    switch (client_state(link->client)) {
    case CLIENT_IS_PLAYING:
        return play_turn(link);
    case CLIENT_IS_IDLE:
        return link->challenges.length > 0 ? challenges_answer(link, "challenges you")
                                           : settle_rematch(link, rematch);
    case CLIENT_IS_WAITING:
        return wait_for_opponent(link, "start the rematch");
    default:
        return front_ask(link->front, &(Question){.text = "Reconnecting."}).kind;
    }
}

void series_play(HostLink *link, Rematch rematch)
{
    while (!link->has_left && !link->ending) {
        g_autofree char *refusal = g_steal_pointer(&link->refusal);
        if (refusal)
            front_warn(link->front, refusal);
        if (take_step(link, rematch) == ANSWER_QUIT)
            return;
    }
    if (!link->has_left)
        front_fail(link->front, link->ending);
}
