/* `auto` never loses track of whose turn it is. The client here keeps a board of its own, and
 * shares no arithmetic with the host. */
#include "tests/proto/rig.h"
#include "tests/support/check.h"

#include "games/registry.h"
#include "proto/lab/guess.h"

#include <string.h>

#define CELLS 9

typedef struct {
    int n_digits;
    int base;
    MoveDigits digits[CELLS];
} Numbering;

static const Numbering numberings[] = {
    {1, 0, {0, 1, 2, 3, 4, 5, 6, 7, 8}},
    {1, 1, {1, 2, 3, 4, 5, 6, 7, 8, 9}},
    {1, 0, {0, 3, 6, 1, 4, 7, 2, 5, 8}}, /* Column by column. */
    {1, 1, {7, 8, 9, 4, 5, 6, 1, 2, 3}}, /* A keypad. */
    {2, 0, {0, 1, 2, 10, 11, 12, 20, 21, 22}},
    {2, 1, {11, 12, 13, 21, 22, 23, 31, 32, 33}},
    {2, 0, {0, 10, 20, 1, 11, 21, 2, 12, 22}},
    {2, 1, {13, 23, 33, 12, 22, 32, 11, 21, 31}}, /* x, then y upwards. */
};

static Move cell_of(const Numbering *numbering, MoveDigits digits)
{
    for (Move cell = 0; cell < CELLS; cell++) {
        if (numbering->digits[cell] == digits)
            return cell;
    }
    return MOVE_NONE;
}

typedef struct {
    const Numbering *numbering;
    int n_settled;
    int n_agreed;
    int n_faults;
} Walk;

static void holds(Walk *walk, gboolean condition)
{
    walk->n_faults += !condition;
}

/* Whether the walk ends here, with the host right about the client's board. */
static gboolean is_resolved(Walk *walk, const NumberingGuess *guess, const Board *truth)
{
    int n_finished = guess_count_finished(guess);
    if (guess_is_settled(guess)) {
        holds(walk, guess_base(guess) == walk->numbering->base);
        walk->n_settled++;
    } else if (n_finished == N_READINGS) {
        walk->n_agreed++;
    } else {
        return FALSE;
    }
    holds(walk, guess_board(guess)->outcome == truth->outcome);
    return TRUE;
}

static void walk_client(Walk *walk, NumberingGuess guess, const Board *truth);

static void walk_host(Walk *walk, const NumberingGuess *guess, const Board *truth)
{
    MoveDigits replies[GAME_MAX_MOVES];
    holds(walk, guess_count_finished(guess) == 0 && truth->outcome == OUTCOME_OPEN);
    int count = guess_safe_replies(guess, replies);
    holds(walk, count > 0);
    for (int i = 0; i < count && !walk->n_faults; i++) {
        NumberingGuess next = *guess;
        Board board = *truth;
        Move cell = cell_of(walk->numbering, replies[i]);
        holds(walk, guess_play(&next, replies[i]) && !board_refusal(&board, cell));
        if (walk->n_faults)
            return;
        board_play(&board, cell);
        if (!is_resolved(walk, &next, &board))
            walk_client(walk, next, &board);
    }
}

static void walk_client(Walk *walk, NumberingGuess guess, const Board *truth)
{
    if (truth->outcome != OUTCOME_OPEN) {
        guess_keep_finished(&guess);
        holds(walk, is_resolved(walk, &guess, truth));
        return;
    }
    Move moves[GAME_MAX_MOVES];
    for (int i = board_legal_moves(truth, moves) - 1; i >= 0; i--) {
        NumberingGuess next = guess;
        Board board = *truth;
        board_play(&board, moves[i]);
        holds(walk, guess_play(&next, walk->numbering->digits[moves[i]]));
        if (!is_resolved(walk, &next, &board))
            walk_host(walk, &next, &board);
    }
}

/* An unsettled rematch starts as the first match does, so this covers whole series. */
static void every_client_move_against_every_safe_reply_stays_in_step(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(numberings); i++) {
        Walk walk = {.numbering = &numberings[i]};
        Board board = board_start(&tictactoe_rules);
        walk_client(&walk, guess_start(numberings[i].n_digits), &board);
        CHECK_INT(walk.n_faults, 0);
        CHECK(walk.n_settled > 100);
        CHECK((walk.n_agreed > 0) == (numberings[i].n_digits == 1));
    }
}

/* After 1, 8, 2, the client's 3 would be a line only if it counts from 1. */
static void a_reply_that_is_merely_legal_is_not_safe(void)
{
    NumberingGuess guess = guess_start(1);
    CHECK(guess_play(&guess, 1) && guess_play(&guess, 8) && guess_play(&guess, 2));
    MoveDigits replies[GAME_MAX_MOVES];
    for (int i = guess_safe_replies(&guess, replies) - 1; i >= 0; i--)
        CHECK(replies[i] != 4);
    CHECK(guess_play(&guess, 4) && guess_play(&guess, 3));
    CHECK(!guess_is_settled(&guess));
    CHECK_INT(guess_count_finished(&guess), 1);
}

typedef struct {
    const Numbering *numbering;
    const char *own_form; /* Each # is a digit. */
    const char *hosts_form;
    const char *again;
    Rng rng;
    Caller *caller;
} Client;

static char *spell(const Client *client, const char *format, Move cell)
{
    char *text = g_strdup(format);
    MoveDigits digits = client->numbering->digits[cell];
    for (char *place = NULL; (place = strrchr(text, '#')); digits /= 10)
        *place = (char)('0' + digits % 10);
    return text;
}

/* Sometimes in two pieces, and sometimes with no pause before the next message. */
static void write_message(Client *client, const char *text)
{
    size_t cut = rng_below(&client->rng, (uint32_t)strlen(text));
    rig_write(client->caller, text, cut);
    rig_wait(client->caller->rig, rng_below(&client->rng, 50));
    rig_write(client->caller, text + cut, strlen(text) - cut);
    rig_wait(client->caller->rig, rng_below(&client->rng, 2) ? SECOND_MS : 0);
}

static Move read_move(Client *client)
{
    g_autofree char *received = NULL;
    rig_wait(client->caller->rig, SECOND_MS);
    received = g_strdup(client->caller->output->str);
    g_string_truncate(client->caller->output, 0);
    for (Move cell = 0; cell < CELLS; cell++) {
        g_autofree char *text = spell(client, client->hosts_form, cell);
        if (strcmp(text, received) == 0)
            return cell;
    }
    return MOVE_NONE;
}

static Outcome play_match(Client *client)
{
    Board board = board_start(&tictactoe_rules);
    while (board.outcome == OUTCOME_OPEN) {
        Move moves[GAME_MAX_MOVES];
        Move move = moves[rng_below(&client->rng, board_legal_moves(&board, moves))];
        if (board_turn(&board) == SEAT_FIRST) {
            g_autofree char *text = spell(client, client->own_form, move);
            write_message(client, text);
        } else if (board_refusal(&board, move = read_move(client))) {
            FAIL("%s: no legal reply in:\n%s", client->own_form, client->caller->rig->log->str);
            break;
        }
        board_play(&board, move);
    }
    return board.outcome;
}

static void play_series(Client *client, Level level)
{
    g_autoptr(Rig) rig = rig_new();
    HubSettings settings = *hub_settings(rig->hub);
    settings.house_level = level;
    hub_configure(rig->hub, &settings);
    rig->session_settings.seed = rng_next(&client->rng);
    client->caller = rig_connect(rig, "ann", SESSION_EITHER_LEVEL, NULL);
    write_message(client, "ann42");
    rig_wait(rig, SECOND_MS);
    CHECK_STR(client->caller->output->str, "player1");
    g_string_truncate(client->caller->output, 0);

    Outcome outcomes[3];
    for (size_t i = 0; i < G_N_ELEMENTS(outcomes); i++) {
        outcomes[i] = play_match(client);
        write_message(client, i + 1 < G_N_ELEMENTS(outcomes) ? client->again : "Fun Times");
    }
    rig_wait(rig, SECOND_MS);
    CHECK_STR(client->caller->output->str, "");
    CHECK(!client->caller->session);
    REQUIRE(rig->stored->len == G_N_ELEMENTS(outcomes));
    for (size_t i = 0; i < G_N_ELEMENTS(outcomes); i++) {
        const Match *match = rig->stored->pdata[i];
        CHECK_INT(match->reason, REASON_RULES);
        CHECK_INT(match->board.outcome, outcomes[i]);
    }
}

static void whole_series_end_with_the_clients_own_results(void)
{
    static const char *const forms[][3] = {
        {"#", "#", "Play Again"},
        {"b#", "b#", "b"},
        {"#x", "#o", "y"},
        {"#-ann42", "#-ann42", "ann42 plays on"},
        {"{\"cell\": #}", "{\"cell\": #}", "{\"again\": true}"},
        {" # ", " # ", "Game OverPlay Again"},
        {"##", "##", "Play Again"},
        {"# #", "# #", "YES"},
        {"##x", "##o", "reset."},
        {"(#, #)", "(#, #)", "Play again!"},
        {"X,#,#\n", "O,#,#\n", "again\n"},
        {"move # #", "move # #", "more"},
    };
    Client client = {.rng = rng_from_seed(1)};
    for (size_t i = 0; i < G_N_ELEMENTS(forms) * G_N_ELEMENTS(numberings) * 12; i++) {
        const char *const *format = forms[i % G_N_ELEMENTS(forms)];
        client.numbering = &numberings[i / G_N_ELEMENTS(forms) % G_N_ELEMENTS(numberings)];
        client.own_form = format[0];
        client.hosts_form = format[1];
        client.again = format[2];
        int n_digits = strchr(format[0], '#') == strrchr(format[0], '#') ? 1 : 2;
        if (n_digits == client.numbering->n_digits)
            play_series(&client, rng_below(&client.rng, 2) ? LEVEL_BEST : LEVEL_RANDOM);
    }
}

SUITE(TEST(every_client_move_against_every_safe_reply_stays_in_step),
      TEST(a_reply_that_is_merely_legal_is_not_safe),
      TEST(whole_series_end_with_the_clients_own_results))
