#include "tui/activities/play_series.h"

AnswerKind play_turn(HostConnection *conn)
{
    Client *client = conn->client;
    Question question = {.kind = client_is_to_move(client) ? ASK_MOVE : ASK_NOTHING,
                         .may_resign = !client_is_lab(client)};
    Answer answer = question.kind == ASK_MOVE && conn->has_move_under_way
                        ? (Answer){ANSWER_GIVEN, conn->move_under_way}
                        : ui_ask(conn->ui, &question);
    if (answer.kind == ANSWER_RESIGN)
        client_resign(client);
    if (answer.kind == ANSWER_GIVEN) {
        conn->move_under_way = (Move)answer.value;
        conn->refusal = g_strdup(client_move(client, conn->move_under_way));
        conn->has_move_under_way = !conn->refusal;
    }
    return answer.kind;
}

static AnswerKind wait_for_opponent(HostConnection *conn, const char *to_do_what)
{
    const char *name = client_match(conn->client)->names[seat_other(client_seat(conn->client))];
    g_autofree char *text = g_strdup_printf("Waiting for %s to %s.", name, to_do_what);
    return ui_ask(conn->ui, &(Question){.text = text}).kind;
}

static AnswerKind decide_rematch(HostConnection *conn, RematchPolicy rematch)
{
    if (rematch == REMATCH_AGREE && !conn->has_offer)
        return wait_for_opponent(conn, "decide on a rematch");
    Question question = {.kind = ASK_YES_NO, .text = "Play again?"};
    AnswerKind answer = rematch == REMATCH_ASK ? ui_ask(conn->ui, &question).kind : ANSWER_YES;
    if (answer == ANSWER_YES) {
        conn->has_offer = FALSE;
        client_again(conn->client);
    }
    return answer == ANSWER_NO ? ANSWER_QUIT : answer;
}

static AnswerKind take_step(HostConnection *conn, RematchPolicy rematch)
{
    switch (conn->is_reconnecting ? CLIENT_IS_CONNECTING : client_state(conn->client)) {
    case CLIENT_IS_PLAYING:
        return play_turn(conn);
    case CLIENT_IS_IDLE:
        return conn->challenges.length > 0 ? challenges_answer(conn, "challenges you")
                                           : decide_rematch(conn, rematch);
    case CLIENT_IS_WAITING:
        return wait_for_opponent(conn, "start the rematch");
    default:
        return ui_ask(conn->ui, &(Question){.text = "Reconnecting."}).kind;
    }
}

void play_series(HostConnection *conn, RematchPolicy rematch)
{
    while (!conn->has_left && !conn->close_reason) {
        g_autofree char *refusal = g_steal_pointer(&conn->refusal);
        if (refusal)
            ui_warn(conn->ui, refusal);
        if (take_step(conn, rematch) == ANSWER_QUIT)
            return;
    }
    if (!conn->has_left)
        ui_fail(conn->ui, conn->close_reason);
}
