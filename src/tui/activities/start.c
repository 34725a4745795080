/* noughts, with no command: menus that fill in the ActivityArgs and then run an activity. */
#include "base/error.h"
#include "base/text.h"
#include "games/registry.h"
#include "proto/lab/dialect.h"
#include "tui/activities/activities.h"

#define MAX_STEPS 3

/* Each asks one thing. ANSWER_NO goes back a step. */
typedef AnswerKind (*MenuStep)(Ui *ui, ActivityArgs *args);

static Answer choose(Ui *ui, const char *title, const MenuChoice *choices, size_t count)
{
    ui_show_page(ui, title, NULL);
    return ui_choose(ui, choices, (int)count, TRUE);
}

static AnswerKind choose_game_or(Ui *ui, ActivityArgs *args, const MenuChoice *no_game)
{
    g_autofree MenuChoice *choices = g_new(MenuChoice, games_count() + 1);
    size_t first = 0;
    if (no_game)
        choices[first++] = *no_game;
    for (size_t i = 0; i < games_count(); i++)
        choices[first + i] = (MenuChoice){games_at(i)->title, games_at(i)->summary};
    Answer answer = choose(ui, "Which game?", choices, first + games_count());
    size_t index = answer.value;
    args->client.seek.rules = index < first ? NULL : games_at(index - first);
    return answer.kind;
}

static AnswerKind choose_game(Ui *ui, ActivityArgs *args)
{
    return choose_game_or(ui, args, NULL);
}

static AnswerKind choose_game_at_host(Ui *ui, ActivityArgs *args)
{
    MenuChoice hosts = {"The host's game", "Whatever a friend is hosting; else tic-tac-toe."};
    return choose_game_or(ui, args, &hosts);
}

static AnswerKind choose_level(Ui *ui, ActivityArgs *args)
{
    static const MenuChoice choices[] = {
        {"Easy", "Wins or blocks at once when it can, and else plays at random."},
        {"Best", "Perfect in the solved games, and a deep search in the others."},
        {"Random", "Plays any legal move."},
        {"Medium", "Between easy and best: an even match for a casual player."},
    };
    static const Level levels[] = {LEVEL_EASY, LEVEL_BEST, LEVEL_RANDOM, LEVEL_MEDIUM};
    Answer answer = choose(ui, "How strong?", choices, G_N_ELEMENTS(choices));
    args->client.seek.opponent = (Opponent){OPPONENT_HOUSE_LEVEL, .level = levels[answer.value]};
    return answer.kind;
}

static AnswerKind choose_seat(Ui *ui, ActivityArgs *args)
{
    static const MenuChoice choices[] = {[SEAT_FIRST] = {"I do", "You play X."},
                                         [SEAT_SECOND] = {"The computer does", "You play O."}};
    Answer answer = choose(ui, "Who moves first?", choices, G_N_ELEMENTS(choices));
    args->client.seek.seat = (Seat)answer.value;
    return answer.kind;
}

static AnswerKind fill(Ui *ui, const char *title, const char *body, FormField *fields, int count)
{
    ui_show_page(ui, title, body);
    Question question = {.kind = ASK_FIELDS, .fields = fields, .count = count, .may_go_back = TRUE};
    return ui_ask_until_answered(ui, &question).kind;
}

static AnswerKind choose_opponent(Ui *ui, ActivityArgs *args)
{
    static const MenuChoice choices[] = {
        {"The host", "The friend who is hosting, or the server's built-in bot."},
        {"The server's easy bot", "It wins or blocks at once, and else plays at random."},
        {"Anyone", "Whoever else is waiting there for this game."},
        {"A player by name", "You are paired when they accept, or ask for you."},
        {"The server's bot, at another level", "Medium, best or random."},
    };
    static const OpponentKind kinds[] = {OPPONENT_HOUSE, OPPONENT_HOUSE_LEVEL, OPPONENT_ANYONE,
                                         OPPONENT_NAMED, OPPONENT_HOUSE_LEVEL};
    Opponent *opponent = &args->client.seek.opponent;
    Answer answer = choose(ui, "Against whom?", choices, G_N_ELEMENTS(choices));
    *opponent = (Opponent){kinds[answer.value], .level = LEVEL_EASY};
    if (answer.kind == ANSWER_GIVEN && answer.value == G_N_ELEMENTS(choices) - 1)
        return choose_level(ui, args);
    if (opponent->kind != OPPONENT_NAMED)
        return answer.kind;
    FormField field = {.label = "Player", .check = name_check};
    AnswerKind kind = fill(ui, "Against which player?", NULL, &field, 1);
    g_strlcpy(opponent->name, field.text, sizeof opponent->name);
    return kind;
}

static char *describe_cells(const char *dialect_word)
{
    g_autoptr(Dialect) dialect = dialect_built_in(dialect_word);
    const char *const *cells = dialect_phrases(dialect, PHRASE_CELLS);
    return g_strdup_printf("The top left cell is sent as \"%s\" and the bottom right as \"%s\"%s.",
                           cells[0], cells[DIALECT_CELLS - 1],
                           *dialect->terminator ? ", each on a line" : "");
}

static AnswerKind choose_dialect(Ui *ui, ActivityArgs *args)
{
    g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(MenuChoice));
    g_autoptr(GPtrArray) details = g_ptr_array_new_with_free_func(g_free);
    /* The first name is auto, which no client can speak. The commonest goes to the top. */
    for (size_t i = 1; dialect_built_in_name(i); i++) {
        g_ptr_array_add(details, describe_cells(dialect_built_in_name(i)));
        MenuChoice choice = {dialect_built_in_name(i), details->pdata[i - 1]};
        g_array_insert_val(choices, g_str_equal(choice.label, "digits1") ? 0 : choices->len,
                           choice);
    }
    const MenuChoice *list = &g_array_index(choices, MenuChoice, 0);
    Answer answer = choose(ui, "How does it write a move?", list, choices->len);
    if (answer.kind == ANSWER_GIVEN)
        args->client.dialect = dialect_built_in(list[answer.value].label);
    return answer.kind;
}

static gboolean check_address(const char *text, GError **error)
{
    return address_parse(text, 0, &(Address){0}, error);
}

static FormField address_field(const Address *address)
{
    FormField field = {.label = "Address", .check = check_address};
    g_autofree char *text = address_format(address);
    g_strlcpy(field.text, text, sizeof field.text);
    return field;
}

static AnswerKind ask_where_to_listen(Ui *ui, ActivityArgs *args)
{
    FormField field = address_field(&args->listen);
    AnswerKind kind = fill(ui, "Where will your friend find you?",
                           "Write HOST:PORT, or :PORT for all of this machine.", &field, 1);
    address_parse(field.text, DEFAULT_GAME_PORT, &args->listen, NULL);
    return kind;
}

static gboolean check_match_id(const char *text, GError **error)
{
    guint64 id = 0;
    return text_to_number(text, 1, G_MAXINT64, &id, NULL) ||
           fail(error, "a match has a number, such as 12");
}

static AnswerKind ask_for_stored_match(Ui *ui, ActivityArgs *args)
{
    FormField fields[] = {address_field(&args->http), {.label = "Match", .check = check_match_id}};
    AnswerKind kind = fill(ui, "Which match?",
                           "Give the server's HTTP address and the match's number.", fields, 2);
    address_parse(fields[0].text, DEFAULT_HTTP_PORT, &args->http, NULL);
    text_to_number(fields[1].text, 1, G_MAXINT64, &args->match_id, NULL);
    return kind;
}

typedef struct {
    MenuChoice choice;
    MenuStep steps[MAX_STEPS + 1]; /* Ends with NULL. */
    Activity run;
    gboolean has_two_people;
} StartMenuItem;

static const StartMenuItem menu[] = {
    {.choice = {"Play the computer", "You against the built-in bot, with no network."},
     .steps = {choose_game, choose_level, choose_seat},
     .run = activity_local},
    {.choice = {"Two at this keyboard", "Take turns with someone beside you."},
     .steps = {choose_game},
     .run = activity_local,
     .has_two_people = TRUE},
    {.choice = {"Join a game", "Connect to a friend who is hosting, or to a server."},
     .steps = {choose_game_at_host, choose_opponent},
     .run = activity_play},
    {.choice = {"Host a game", "Wait for a friend, or a lab program, to join you."},
     .steps = {choose_game, ask_where_to_listen},
     .run = activity_host},
    {.choice = {"Watch", "Pick a live match, or follow one after another."}, .run = activity_watch},
    {.choice = {"Replay a match", "Step through a match that a server has saved."},
     .steps = {ask_for_stored_match},
     .run = activity_replay},
    {.choice = {"Join a lab program", "Play tic-tac-toe against a student's own host."},
     .steps = {choose_dialect},
     .run = activity_play},
};

static AnswerKind take_steps(Ui *ui, ActivityArgs *args, const MenuStep *steps)
{
    for (int i = 0; steps[i];) {
        AnswerKind answer = steps[i](ui, args);
        if (answer == ANSWER_QUIT || (answer == ANSWER_NO && i == 0))
            return answer;
        i += answer == ANSWER_NO ? -1 : 1;
    }
    return ANSWER_GIVEN;
}

void activity_start(Ui *ui, ActivityArgs *args)
{
    MenuChoice choices[G_N_ELEMENTS(menu)];
    for (size_t i = 0; i < G_N_ELEMENTS(menu); i++)
        choices[i] = menu[i].choice;
    const Seek usual_seek = args->client.seek;
    args->lacks_address = TRUE;
    for (AnswerKind answer = ANSWER_NO; answer == ANSWER_NO;) {
        ui_show_page(ui, "Welcome to Noughts", NULL);
        Answer chosen = ui_choose(ui, choices, G_N_ELEMENTS(choices), FALSE);
        const StartMenuItem *item = &menu[chosen.value];
        args->client.seek = usual_seek;
        args->has_two_people = item->has_two_people;
        answer = chosen.kind == ANSWER_GIVEN ? take_steps(ui, args, item->steps) : chosen.kind;
        if (answer == ANSWER_GIVEN)
            item->run(ui, args);
    }
}
