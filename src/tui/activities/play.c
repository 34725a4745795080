/* noughts play */
#include "games/registry.h"
#include "tui/activities/challenges.h"
#include "tui/activities/join.h"
#include "tui/activities/series.h"

/* The flags that someone else needs in order to be paired with this seek. */
static char *command_to_meet(const Address *address, const char *name, const Seek *seek)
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
    HostLink link;
    const ClientOptions *options;
} Visit;

static void show_waiting(const Visit *visit)
{
    const Seek *seek = &visit->options->seek;
    const char *name = client_name(visit->link.client);
    gboolean is_named = seek->opponent.kind == OPPONENT_NAMED;
    g_autofree char *title = g_strdup_printf("Connected as %s", name);
    g_autofree char *command = command_to_meet(&visit->options->address, name, seek);
    g_autofree char *body = g_strdup_printf("%s can join you with:\n\n  %s%s%s",
                                            is_named ? seek->opponent.name : "A friend", command,
                                            is_named ? " --name " : "", seek->opponent.name);
    front_show_page(visit->link.front, title, seek->opponent.kind == OPPONENT_HOUSE ? NULL : body);
}

/* Whether our own seek is as good as accepting that challenge. */
static gboolean meets(const Seek *seek, const ClientEvent *challenge)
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

static void hear_challenge(Visit *visit, const ClientEvent *event)
{
    HostLink *link = &visit->link;
    if (!client_match(link->client) && meets(&visit->options->seek, event))
        return;
    if (link->front->is_interactive) {
        challenges_add(link, event);
        return;
    }
    /* A question that a script did not foresee would take its answer to another. */
    g_autofree char *command = command_to_meet(&visit->options->address, event->name, event->seek);
    front_say(link->front, "%s challenges you. To accept: %s", event->name, command);
}

static void hear(void *data, const ClientEvent *event)
{
    Visit *visit = data;
    if (event->kind == CLIENT_WAITING)
        show_waiting(visit);
    if (event->kind == CLIENT_CHALLENGE)
        hear_challenge(visit, event);
    /* A challenger who has gone does not stand in the way of our own seek. */
    if (event->kind == CLIENT_REFUSED && event->refusal == REFUSAL_NO_MATCH &&
        !client_match(visit->link.client))
        g_clear_pointer(&visit->link.refusal, g_free);
}

static char *describe_wait(const Opponent *opponent)
{
    if (opponent->kind == OPPONENT_ANYONE)
        return g_strdup("Waiting for an opponent.");
    return g_strdup_printf("Waiting for %s to accept.",
                           opponent->kind == OPPONENT_NAMED ? opponent->name : HOUSE_NAME);
}

static gboolean find_opponent(HostLink *link, const Seek *seek)
{
    g_autofree char *wait = describe_wait(&seek->opponent);
    while (link->challenges.length > 0 && !client_match(link->client) && !link->ending) {
        if (challenges_answer(link, "challenges you") == ANSWER_QUIT)
            return FALSE;
    }
    if (client_match(link->client))
        return TRUE;
    link->has_clock = seek->clock.base_ms > 0;
    client_play(link->client, seek);
    while (!client_match(link->client)) {
        if (link->refusal || link->ending) {
            front_fail(link->front, link->refusal ? link->refusal : link->ending);
            return FALSE;
        }
        Question question = {.text = link->is_waiting ? wait : NULL,
                             .ends_with_input = link->is_waiting};
        if (front_ask(link->front, &question).kind == ANSWER_QUIT)
            return FALSE;
    }
    return TRUE;
}

void activity_play(Front *front, Plan *plan)
{
    Visit visit = {.link = {.front = front, .listener = hear, .data = &visit},
                   .options = &plan->client};
    if (join_host(&visit.link, plan, JOIN_TO_PLAY) &&
        find_opponent(&visit.link, &plan->client.seek))
        series_play(&visit.link, REMATCH_ASK);
    link_close(&visit.link);
}
