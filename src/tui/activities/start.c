/* noughts, with no command: menus that fill in a plan, and then run its activity. */
#include "base/error.h"
#include "base/text.h"
#include "games/registry.h"
#include "proto/lab/dialect.h"
#include "tui/activities/activities.h"

#define MAX_STEPS 3

/* Each asks one thing. ANSWER_NO goes back a step. */
typedef AnswerKind (*Step)(Front *front, Plan *plan);

static Answer choose(Front *front, const char *title, const Choice *choices, size_t count)
{
    front_show_page(front, title, NULL);
    return front_choose(front, choices, (int)count, TRUE);
}

static Answer choose_game_or(Front *front, Plan *plan, const Choice *no_game)
{
    g_autofree Choice *choices = g_new(Choice, games_count() + 1);
    size_t first = 0;
    if (no_game)
        choices[first++] = *no_game;
    for (size_t i = 0; i < games_count(); i++)
        choices[first + i] = (Choice){games_at(i)->title, games_at(i)->summary};
    Answer answer = choose(front, "Which game?", choices, first + games_count());
    size_t index = answer.value;
    plan->client.seek.rules = index < first ? NULL : games_at(index - first);
    return answer;
}

static AnswerKind choose_game(Front *front, Plan *plan)
{
    return choose_game_or(front, plan, NULL).kind;
}

static AnswerKind choose_game_at_host(Front *front, Plan *plan)
{
    Choice hosts = {"The host's game", "Whatever a friend is hosting; else tic-tac-toe."};
    return choose_game_or(front, plan, &hosts).kind;
}

static AnswerKind choose_level(Front *front, Plan *plan)
{
    static const Choice choices[] = {
        {"Easy", "Wins or blocks at once when it can, and else plays at random."},
        {"Best", "Perfect in the small games, and a deep search in the others."},
        {"Random", "Plays any legal move."},
    };
    static const Level levels[] = {LEVEL_EASY, LEVEL_BEST, LEVEL_RANDOM};
    Answer answer = choose(front, "How strong?", choices, G_N_ELEMENTS(choices));
    plan->client.seek.opponent = (Opponent){OPPONENT_HOUSE_LEVEL, .level = levels[answer.value]};
    return answer.kind;
}

static AnswerKind choose_seat(Front *front, Plan *plan)
{
    static const Choice choices[] = {
        [SEAT_FIRST] = {"I do", "You play X."}, [SEAT_SECOND] = {"The house does", "You play O."}};
    Answer answer = choose(front, "Who moves first?", choices, G_N_ELEMENTS(choices));
    plan->client.seek.seat = (Seat)answer.value;
    return answer.kind;
}

static AnswerKind fill(Front *front, const char *title, const char *body, Field *fields, int count)
{
    front_show_page(front, title, body);
    Question question = {.kind = ASK_FIELDS, .fields = fields, .count = count, .may_go_back = TRUE};
    return front_insist(front, &question).kind;
}

static AnswerKind choose_opponent(Front *front, Plan *plan)
{
    static const Choice choices[] = {
        {"The host", "The friend who is hosting, or a daemon's house bot."},
        {"The house, at its easy level", "It wins or blocks at once, and else plays at random."},
        {"Anyone", "Whoever else is waiting there for this game."},
        {"A player by name", "You are paired when they accept, or ask for you."},
    };
    static const OpponentKind kinds[] = {OPPONENT_HOUSE, OPPONENT_HOUSE_LEVEL, OPPONENT_ANYONE,
                                         OPPONENT_NAMED};
    Opponent *opponent = &plan->client.seek.opponent;
    Answer answer = choose(front, "Against whom?", choices, G_N_ELEMENTS(choices));
    *opponent = (Opponent){kinds[answer.value], .level = LEVEL_EASY};
    if (opponent->kind != OPPONENT_NAMED)
        return answer.kind;
    Field field = {.label = "Player", .check = name_check};
    AnswerKind kind = fill(front, "Against which player?", NULL, &field, 1);
    g_strlcpy(opponent->name, field.text, sizeof opponent->name);
    return kind;
}

static char *describe_cells(const char *dialect_word)
{
    g_autoptr(Dialect) dialect = dialect_built_in(dialect_word);
    const char *const *cells = dialect_phrases(dialect, PHRASE_CELLS);
    return g_strdup_printf("The top left cell is sent as \"%s\" and the bottom right as \"%s\"%s.",
                           cells[0], cells[DIALECT_CELLS - 1],
                           *dialect_terminator(dialect) ? ", each on a line" : "");
}

static AnswerKind choose_dialect(Front *front, Plan *plan)
{
    g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(Choice));
    g_autoptr(GPtrArray) details = g_ptr_array_new_with_free_func(g_free);
    /* The first name is auto, which no client can speak. The commonest goes to the top. */
    for (size_t i = 1; dialect_built_in_name(i); i++) {
        g_ptr_array_add(details, describe_cells(dialect_built_in_name(i)));
        Choice choice = {dialect_built_in_name(i), details->pdata[i - 1]};
        g_array_insert_val(choices, g_str_equal(choice.label, "digits1") ? 0 : choices->len,
                           choice);
    }
    const Choice *list = &g_array_index(choices, Choice, 0);
    Answer answer = choose(front, "How does it spell a move?", list, choices->len);
    if (answer.kind == ANSWER_GIVEN)
        plan->client.dialect = dialect_built_in(list[answer.value].label);
    return answer.kind;
}

static gboolean check_address(const char *text, GError **error)
{
    return address_parse(text, 0, &(Address){0}, error);
}

static Field address_field(const Address *address)
{
    Field field = {.label = "Address", .check = check_address};
    g_autofree char *text = address_format(address);
    g_strlcpy(field.text, text, sizeof field.text);
    return field;
}

static AnswerKind ask_where_to_listen(Front *front, Plan *plan)
{
    Field field = address_field(&plan->listen);
    AnswerKind kind = fill(front, "Where will your friend find you?",
                           "Write HOST:PORT, or :PORT for all of this machine.", &field, 1);
    address_parse(field.text, DEFAULT_GAME_PORT, &plan->listen, NULL);
    return kind;
}

static gboolean check_match_id(const char *text, GError **error)
{
    guint64 id = 0;
    return text_to_number(text, 1, G_MAXINT64, &id, NULL) ||
           fail(error, "a match has a number, such as 12");
}

static AnswerKind ask_for_stored_match(Front *front, Plan *plan)
{
    Field fields[] = {address_field(&plan->http), {.label = "Match", .check = check_match_id}};
    AnswerKind kind = fill(front, "Which match?",
                           "Give the daemon's HTTP address and the match's number.", fields, 2);
    address_parse(fields[0].text, DEFAULT_HTTP_PORT, &plan->http, NULL);
    text_to_number(fields[1].text, 1, G_MAXINT64, &plan->match_id, NULL);
    return kind;
}

typedef struct {
    Choice choice;
    Step steps[MAX_STEPS + 1]; /* Ends with NULL. */
    Activity run;
    gboolean has_two_people;
} Route;

static const Route routes[] = {
    {.choice = {"Play the house", "You against the computer, with no network."},
     .steps = {choose_game, choose_level, choose_seat},
     .run = activity_local},
    {.choice = {"Two at this keyboard", "Take turns with someone beside you."},
     .steps = {choose_game},
     .run = activity_local,
     .has_two_people = TRUE},
    {.choice = {"Join a game", "Connect to a friend who is hosting, or to a daemon."},
     .steps = {choose_game_at_host, choose_opponent},
     .run = activity_play},
    {.choice = {"Host a game", "Wait for a friend, or a lab program, to join you."},
     .steps = {choose_game, ask_where_to_listen},
     .run = activity_host},
    {.choice = {"Watch", "Pick a live match, or follow one after another."}, .run = activity_watch},
    {.choice = {"Replay a match", "Step through a match that a daemon has stored."},
     .steps = {ask_for_stored_match},
     .run = activity_replay},
    {.choice = {"Join a lab program", "Play tic-tac-toe against a student's own host."},
     .steps = {choose_dialect},
     .run = activity_play},
};

static AnswerKind take_steps(Front *front, Plan *plan, const Step *steps)
{
    for (int i = 0; steps[i];) {
        AnswerKind answer = steps[i](front, plan);
        if (answer == ANSWER_QUIT || (answer == ANSWER_NO && i == 0))
            return answer;
        i += answer == ANSWER_NO ? -1 : 1;
    }
    return ANSWER_GIVEN;
}

void activity_start(Front *front, Plan *plan)
{
    Choice choices[G_N_ELEMENTS(routes)];
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++)
        choices[i] = routes[i].choice;
    const Seek usual_seek = plan->client.seek;
    plan->lacks_address = TRUE;
    for (AnswerKind answer = ANSWER_NO; answer == ANSWER_NO;) {
        front_show_page(front, "Welcome to Noughts", NULL);
        Answer chosen = front_choose(front, choices, G_N_ELEMENTS(choices), FALSE);
        const Route *route = &routes[chosen.value];
        plan->client.seek = usual_seek;
        plan->has_two_people = route->has_two_people;
        answer = chosen.kind == ANSWER_GIVEN ? take_steps(front, plan, route->steps) : chosen.kind;
        if (answer == ANSWER_GIVEN)
            route->run(front, plan);
    }
}
