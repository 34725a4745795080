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
} Student;

enum {
    BEFORE,
    BETWEEN,
    AFTER
};

static char *spell(const Student *student, const char *move)
{
    int cell = *move - '1';
    if (!student->is_pair)
        return g_strdup_printf("%s%d%s", student->fixed[BEFORE], cell + student->base,
                               student->fixed[AFTER]);
    int row = cell / 3 + student->base;
    int column = cell % 3 + student->base;
    return g_strdup_printf("%s%d%s%d%s", student->fixed[BEFORE], student->is_swapped ? column : row,
                           student->fixed[BETWEEN], student->is_swapped ? row : column,
                           student->fixed[AFTER]);
}

static void write_text(Student *student, const char *text, size_t length)
{
    fuzz_trace("a >", text, (gssize)length);
    EXPECT(student->connection->session, "the host keeps an honest client");
    simulation_write(student->connection, text, length);
}

static void listen_to_host(Student *student)
{
    simulation_wait(&student->sim, PATIENCE_MS);
    EXPECT(student->connection->session, "the host keeps an honest client");
    GString *said = student->connection->lab_output;
    g_string_assign(student->received, said->str);
    g_string_truncate(said, 0);
}

static void join(Student *student)
{
    student->connection = simulation_connect(&student->sim, 0, SESSION_EITHER_LEVEL, NULL);
    write_text(student, "player2", strlen("player2"));
    listen_to_host(student);
    EXPECT(strcmp(student->received->str, HOUSE_NAME) == 0, "the host answers with its bare name");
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

static void take_reply(Student *student)
{
    const char *moves[GAME_MAX_MOVES];
    for (int i = naive_legal_moves(&student->game, moves) - 1; i >= 0; i--) {
        g_autofree char *spelling = spell(student, moves[i]);
        if (is_spelled_as(student->received->str, spelling)) {
            naive_play(&student->game, moves[i]);
            return;
        }
    }
    EXPECT(FALSE, "the host answers with a free cell, in the client's spelling: \"%s\" at %s",
           student->received->str, student->game.position);
}

/* `words` are written with the move, as TCP may glue them. */
static void make_move(Student *student, guint choice, const char *words)
{
    const char *move = naive_pick(&student->game, choice);
    g_autofree char *spelling = spell(student, move);
    g_autofree char *text = g_strconcat(words, spelling, NULL);
    size_t first_part = *words ? 0 : student->split_at % strlen(text);
    write_text(student, text, first_part);
    simulation_wait(&student->sim, first_part ? 1 : 0);
    write_text(student, text + first_part, strlen(text) - first_part);
    student->has_moved = TRUE;
    student->split_at = 0;

    naive_play(&student->game, move);
    listen_to_host(student);
    if (student->game.outcome == OUTCOME_OPEN)
        take_reply(student);
    else
        EXPECT(student->received->len == 0, "the host does not move once the match is over");
    if (student->game.outcome != OUTCOME_OPEN)
        student->outcomes[student->n_finished++] = student->game.outcome;
}

static const char *ask_again(Student *student, guint choice)
{
    static const char *const answers[] = {"Play Again", "y", "YES", "rematch", "play_again"};
    const char *answer = answers[choice % G_N_ELEMENTS(answers)];
    student->game = naive_start(&tictactoe_rules);
    if (choice / G_N_ELEMENTS(answers) % 2)
        return answer;
    write_text(student, answer, strlen(answer));
    listen_to_host(student);
    EXPECT(student->received->len == 0, "the host does not answer a wish for a rematch");
    return "";
}

static void run_pick(void *data, const Step *step)
{
    Student *student = data;
    if (!student->connection)
        join(student);
    for (size_t i = 0; i < step->length && student->n_finished < MOST_MATCHES; i++) {
        guchar choice = step->text[i];
        gboolean is_over = student->game.outcome != OUTCOME_OPEN;
        make_move(student, choice, is_over ? ask_again(student, choice) : "");
    }
}

/* Fixed text has no digit, no line end and no player's name; and a move does not start blank. */
static void set_fixed(Student *student, int which, const Step *step)
{
    g_autofree char *lower = g_ascii_strdown(step->text, -1);
    if (!student->has_moved && is_printable(lower) && !strpbrk(lower, G_CSET_DIGITS) &&
        !strstr(lower, "play") && (which != BEFORE || *lower != ' '))
        g_strlcpy(student->fixed[which], step->text, sizeof student->fixed[which]);
}

static void run_before(void *student, const Step *step)
{
    set_fixed(student, BEFORE, step);
}

static void run_after(void *student, const Step *step)
{
    set_fixed(student, AFTER, step);
}

static void run_pair(void *data, const Step *step)
{
    Student *student = data;
    student->is_pair |= !student->has_moved;
    set_fixed(student, BETWEEN, step);
}

static void run_swapped(void *data, const Step *step)
{
    Student *student = data;
    student->is_swapped |= !student->has_moved;
}

static void run_from(void *data, const Step *step)
{
    Student *student = data;
    if (!student->has_moved)
        student->base = (int)(step->number % 2);
}

static void run_split(void *student, const Step *step)
{
    ((Student *)student)->split_at = step->number;
}

static void run_house(void *data, const Step *step)
{
    Hub *hub = ((Student *)data)->sim.hub;
    HubSettings settings = *hub_settings(hub);
    level_parse(step->text, &settings.house_level, NULL);
    hub_configure(hub, &settings);
}

static void run_seed(void *student, const Step *step)
{
    ((Student *)student)->sim.settings.seed = step->number;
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

static void check_results(const Student *student)
{
    const MatchLog *match_log = &student->sim.match_log;
    for (guint i = 0; i < student->n_finished; i++) {
        const Match *match = &match_log_find(match_log, i + 1)->match;
        EXPECT(match->reason == REASON_RULES && match->board.outcome == student->outcomes[i],
               "the host records the result that the client saw");
    }
    EXPECT(match_log->by_id->len <= student->n_finished + 1, "both sides count the same matches");
}

void fuzz_one(const char *bytes, size_t size)
{
    g_autoptr(GString) received = g_string_new(NULL);
    Student student = {.received = received, .base = 1, .game = naive_start(&tictactoe_rules)};
    simulation_init(&student.sim);
    student.sim.settings.trace = FALSE;
    steps_run(bytes, size, kinds, NULL, &student);
    if (student.connection) {
        write_text(&student, "Fun Times", strlen("Fun Times"));
        simulation_wait(&student.sim, PATIENCE_MS);
        EXPECT(!student.connection->session, "the host closes after Fun Times");
    }
    check_results(&student);
    check_nothing_is_left(&student.sim);
    simulation_clear(&student.sim);
}
