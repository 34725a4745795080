/* An honest lab client, in any spelling that `auto` should learn: the host must stay in step with
 * it, and record what it saw. The hub target sends the dishonest bytes. */
#include "games/registry.h"
#include "tools/fuzzers/simulation/simulation.h"

#include <string.h>

#define PATIENCE_MS SECOND_MS
#define MOST_FIXED_BYTES 16
#define MOST_MATCHES 4

typedef struct {
    Simulation sim;
    Connection *connection;
    GString *received;

    /* The spelling: before, a digit, between and a second digit if it is a pair, after. */
    char fixed[3][MOST_FIXED_BYTES + 1];
    gboolean is_pair;
    gboolean is_swapped;
    int base;

    size_t split_at; /* Of the next move; 0 sends it whole. */
    gboolean has_moved;
    guint n_finished;
    Naive game;
    Outcome outcomes[MOST_MATCHES];
} HonestClient;

enum {
    BEFORE,
    BETWEEN,
    AFTER
};

static char *spell(const HonestClient *client, const char *move)
{
    int cell = *move - '1';
    if (!client->is_pair)
        return g_strdup_printf("%s%d%s", client->fixed[BEFORE], cell + client->base,
                               client->fixed[AFTER]);
    int row = cell / 3 + client->base;
    int column = cell % 3 + client->base;
    return g_strdup_printf("%s%d%s%d%s", client->fixed[BEFORE], client->is_swapped ? column : row,
                           client->fixed[BETWEEN], client->is_swapped ? row : column,
                           client->fixed[AFTER]);
}

static void write_text(HonestClient *client, const char *text, size_t length)
{
    fuzz_trace("a >", text, (gssize)length);
    EXPECT(client->connection->session, "the host keeps an honest client");
    simulation_write(client->connection, text, length);
}

static void listen_to_host(HonestClient *client)
{
    simulation_wait(&client->sim, PATIENCE_MS);
    EXPECT(client->connection->session, "the host keeps an honest client");
    GString *said = client->connection->lab_output;
    g_string_assign(client->received, said->str);
    g_string_truncate(said, 0);
}

static void join(HonestClient *client)
{
    client->connection = simulation_connect(&client->sim, 0, SESSION_EITHER_LEVEL, NULL);
    write_text(client, "player2", strlen("player2"));
    listen_to_host(client);
    EXPECT(strcmp(client->received->str, HOUSE_NAME) == 0, "the host answers with its bare name");
}

/* The host's mark may stand where ours did. */
static gboolean is_spelled_as(const char *received, const char *ours)
{
    while (*ours && (*received == *ours ||
                     (g_ascii_tolower(*ours) == 'x' && strchr("oO", *received) && *received))) {
        received++;
        ours++;
    }
    return !*received && !*ours;
}

static void take_reply(HonestClient *client)
{
    const char *moves[GAME_MAX_MOVES];
    for (int i = naive_legal_moves(&client->game, moves) - 1; i >= 0; i--) {
        g_autofree char *spelling = spell(client, moves[i]);
        if (is_spelled_as(client->received->str, spelling)) {
            naive_play(&client->game, moves[i]);
            return;
        }
    }
    EXPECT(FALSE, "the host answers with a free cell, in the client's spelling: \"%s\" at %s",
           client->received->str, client->game.position);
}

/* `words` are written with the move, as TCP may glue them. */
static void make_move(HonestClient *client, guint choice, const char *words)
{
    const char *move = naive_pick(&client->game, choice);
    g_autofree char *spelling = spell(client, move);
    g_autofree char *text = g_strconcat(words, spelling, NULL);
    size_t first_part = *words ? 0 : client->split_at % strlen(text);
    write_text(client, text, first_part);
    simulation_wait(&client->sim, first_part ? 1 : 0);
    write_text(client, text + first_part, strlen(text) - first_part);
    client->has_moved = TRUE;
    client->split_at = 0;

    naive_play(&client->game, move);
    listen_to_host(client);
    if (client->game.outcome == OUTCOME_OPEN)
        take_reply(client);
    else
        EXPECT(client->received->len == 0, "the host does not move once the match is over");
    if (client->game.outcome != OUTCOME_OPEN)
        client->outcomes[client->n_finished++] = client->game.outcome;
}

static const char *ask_again(HonestClient *client, guint choice)
{
    static const char *const answers[] = {"Play Again", "y", "YES", "rematch", "play_again"};
    const char *answer = answers[choice % G_N_ELEMENTS(answers)];
    client->game = naive_start(&tictactoe_rules);
    if (choice / G_N_ELEMENTS(answers) % 2)
        return answer;
    write_text(client, answer, strlen(answer));
    listen_to_host(client);
    EXPECT(client->received->len == 0, "the host does not answer a wish for a rematch");
    return "";
}

static void run_pick(void *data, const Step *step)
{
    HonestClient *client = data;
    if (!client->connection)
        join(client);
    for (size_t i = 0; i < step->length && client->n_finished < MOST_MATCHES; i++) {
        guchar choice = step->text[i];
        gboolean is_over = client->game.outcome != OUTCOME_OPEN;
        make_move(client, choice, is_over ? ask_again(client, choice) : "");
    }
}

/* Fixed text has no digit, no line end and no player's name; and a move does not start blank. */
static void set_fixed(HonestClient *client, int which, const Step *step)
{
    g_autofree char *lower = g_ascii_strdown(step->text, -1);
    if (!client->has_moved && is_printable(lower) && !strpbrk(lower, G_CSET_DIGITS) &&
        !strstr(lower, "play") && (which != BEFORE || *lower != ' '))
        g_strlcpy(client->fixed[which], step->text, sizeof client->fixed[which]);
}

static void run_before(void *client, const Step *step)
{
    set_fixed(client, BEFORE, step);
}

static void run_after(void *client, const Step *step)
{
    set_fixed(client, AFTER, step);
}

static void run_pair(void *data, const Step *step)
{
    HonestClient *client = data;
    client->is_pair |= !client->has_moved;
    set_fixed(client, BETWEEN, step);
}

static void run_swapped(void *data, const Step *step)
{
    HonestClient *client = data;
    client->is_swapped |= !client->has_moved;
}

static void run_from(void *data, const Step *step)
{
    HonestClient *client = data;
    if (!client->has_moved)
        client->base = (int)(step->number % 2);
}

static void run_split(void *client, const Step *step)
{
    ((HonestClient *)client)->split_at = step->number;
}

static void run_house(void *data, const Step *step)
{
    Hub *hub = ((HonestClient *)data)->sim.hub;
    HubSettings settings = *hub_settings(hub);
    level_parse(step->text, &settings.house_level, NULL);
    hub_configure(hub, &settings);
}

static void run_seed(void *client, const Step *step)
{
    ((HonestClient *)client)->sim.settings.seed = step->number;
}

static const StepKind kinds[] = {
    {"from", run_from},       /* 0 or 1 */
    {"pair", run_pair},       /* TEXT: a row and a column, with this between them. */
    {"swapped", run_swapped}, /* The column comes first. */
    {"before", run_before},   /* TEXT */
    {"after", run_after},     /* TEXT */
    {"house", run_house},     /* LEVEL */
    {"seed", run_seed},       /* NUMBER */
    {"split", run_split},     /* COUNT: the next move comes in two writes, the first this long. */
    {"pick", run_pick}, /* BYTES: each chooses a legal move, asking for rematches as needed. */
    {0},
};

static void check_results(const HonestClient *client)
{
    const MatchLog *match_log = &client->sim.match_log;
    for (guint i = 0; i < client->n_finished; i++) {
        const Match *match = &match_log_find(match_log, i + 1)->match;
        EXPECT(match->reason == REASON_RULES && match->board.outcome == client->outcomes[i],
               "the host records the result that the client saw");
    }
    EXPECT(match_log->by_id->len <= client->n_finished + 1, "both sides count the same matches");
}

void fuzz_one(const char *bytes, size_t size)
{
    g_autoptr(GString) received = g_string_new(NULL);
    HonestClient client = {.received = received, .base = 1, .game = naive_start(&tictactoe_rules)};
    simulation_init(&client.sim);
    client.sim.settings.trace = FALSE;
    steps_run(bytes, size, kinds, NULL, &client);
    if (client.connection) {
        write_text(&client, "Fun Times", strlen("Fun Times"));
        simulation_wait(&client.sim, PATIENCE_MS);
        EXPECT(!client.connection->session, "the host closes after Fun Times");
    }
    check_results(&client);
    check_nothing_is_left(&client.sim);
    simulation_clear(&client.sim);
}
