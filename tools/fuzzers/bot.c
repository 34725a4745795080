/* The adapters' reading of a bot: whatever it prints, each turn ends in one legal move or one
 * forfeit, and a bot that keeps the rules is understood. */
#include "bots/player/player.h"
#include "games/registry.h"
#include "tools/fuzzers/support/naive.h"
#include "tools/fuzzers/support/puppet.h"
#include "tools/fuzzers/support/steps.h"

#include <string.h>

#define MOST_MATCHES 6

typedef struct {
    Reactor reactor;
    Player *player; /* NULL until the first step that needs one. */
    const GameRules *rules;
    gboolean is_codingame;
    Rng rng;

    Match match;
    Naive game;
    Seat seat;
    gboolean is_playing;
    gboolean is_thinking;
    gboolean has_flooded; /* After that, even a legal move may be too much. */
    const char *intended; /* The move that the bot has just printed, if it meant one. */
} Bench;

/* CodinGame's "ROW COLUMN", counted from 0. */
static char *grid_name(const char *move)
{
    if (move[1])
        return g_strdup_printf("%d %d", move[1] - '1', move[0] - 'a');
    return g_strdup_printf("%d %d", (*move - '1') / 3, (*move - '1') % 3);
}

static void check_codingame_question(const Bench *bench, const char *told)
{
    const Board *board = &bench->match.board;
    const char *moves[GAME_MAX_MOVES];
    int count = naive_legal_moves(&bench->game, moves);
    g_autofree char *last =
        board->n_moves ? grid_name(board_move_name(board, board->n_moves - 1)) : g_strdup("-1 -1");
    g_autofree char *head = g_strdup_printf("%s\n%d\n", last, count);
    EXPECT(g_str_has_prefix(told, head), "a bot is told the last move: %s in %s", last, told);
    for (int i = 0; i < count; i++) {
        g_autofree char *name = grid_name(moves[i]);
        g_autofree char *line = g_strconcat("\n", name, "\n", NULL);
        EXPECT(strstr(told + strlen(head) - 1, line), "a bot is told each legal move: %s", name);
    }
}

static void check_exec_question(const Bench *bench, const char *told)
{
    const char *moves[GAME_MAX_MOVES + 1] = {NULL};
    naive_legal_moves(&bench->game, moves);
    g_autofree char *legal = g_strjoinv(",", (char **)moves);
    g_autofree char *turn = g_strdup_printf(" ply=%d position=%s legal=%s ", bench->game.n_moves,
                                            bench->game.position, legal);
    EXPECT(strstr(told, turn), "a bot is told the position and the legal moves: %s", told);
}

static void ask(Bench *bench)
{
    Child *child = bench->reactor.child;
    if (child)
        g_string_truncate(child->input, 0);
    bench->is_thinking = TRUE;
    player_think(bench->player, &bench->match, 0);
    if (!child)
        return;
    fuzz_trace("told:", child->input->str, -1);
    if (bench->is_codingame)
        check_codingame_question(bench, child->input->str);
    else
        check_exec_question(bench, child->input->str);
}

static void end_match(Bench *bench, Reason reason, Seat winner)
{
    bench->match.reason = reason;
    bench->match.winner = winner;
    bench->is_playing = bench->is_thinking = FALSE;
    player_end(bench->player, &bench->match);
}

static void play(Bench *bench, const char *move)
{
    naive_play(&bench->game, move);
    board_try(&bench->match.board, move);
    if (bench->game.outcome != OUTCOME_OPEN)
        end_match(bench, REASON_RULES, outcome_winner(bench->game.outcome));
}

static void on_answer(void *data, const PlayerAnswer *answer)
{
    Bench *bench = data;
    const char *intended = g_steal_pointer(&bench->intended);
    EXPECT(bench->is_thinking, "a turn is answered once");
    bench->is_thinking = FALSE;
    if (answer->forfeit == REASON_NONE) {
        EXPECT(answer->move < bench->rules->n_move_names, "an answer is a move of the game");
        const char *move = bench->rules->move_names[answer->move];
        EXPECT(!intended || strcmp(move, intended) == 0, "a move is read as it was meant: %s",
               move);
        play(bench, move);
        return;
    }
    fuzz_trace("forfeit:", answer->detail, -1);
    EXPECT(!intended, "a legal move is accepted: %s", answer->detail);
    g_autofree char *tail = g_strdelimit(g_strdup(answer->stderr_tail), "\n", ' ');
    EXPECT(answer->move == MOVE_NONE && *answer->detail && is_printable(answer->detail) &&
               is_printable(tail),
           "a forfeit is explained in text that is safe to show: %s %s", answer->detail, tail);
    end_match(bench, answer->forfeit, seat_other(bench->seat));
}

static void begin_match(Bench *bench)
{
    bench->match = (Match){.id = bench->match.id + 1,
                           .board = board_start(bench->rules),
                           .names = {"ann", "bob"},
                           .winner = SEAT_NONE};
    bench->game = naive_start(bench->rules);
    bench->seat = bench->match.id % 2 ? SEAT_FIRST : SEAT_SECOND;
    bench->is_playing = TRUE;
    player_begin(bench->player, &bench->match, bench->seat, 0);
}

/* Goes on until the bot is being waited for. Returns its process, if it has one. */
static Child *await_bot(Bench *bench)
{
    if (!bench->player) {
        PlayerSettings settings = {.strategy = bench->is_codingame ? "codingame:bot" : "exec:bot",
                                   .rules = bench->rules,
                                   .name = "bot"};
        bench->player = player_new(&bench->reactor, &settings, on_answer, bench, NULL);
    }
    while (bench->player && !bench->is_thinking && bench->match.id <= MOST_MATCHES) {
        if (!bench->is_playing)
            begin_match(bench);
        else if (naive_turn(&bench->game) != bench->seat)
            play(bench, naive_pick(&bench->game, (guint)rng_next(&bench->rng)));
        else
            ask(bench);
        while (g_main_context_iteration(NULL, FALSE))
            continue;
    }
    return bench->reactor.child;
}

static void print(Bench *bench, const char *bytes, size_t length)
{
    Child *child = await_bot(bench);
    if (!child || child->has_closed_output || child->output->len > LIMIT_BOT_TURN_OUTPUT_BYTES)
        return;
    g_string_append_len(child->output, bytes, (gssize)length);
    child->settings.changed(child->settings.data);
}

static void run_writes(void *bench, const Step *step)
{
    print(bench, step->text, step->length);
}

static void run_says(void *bench, const Step *step)
{
    g_autoptr(GString) line = g_string_new_len(step->text, (gssize)step->length);
    g_string_append_c(line, '\n');
    print(bench, line->str, line->len);
}

static void run_floods(void *bench, const Step *step)
{
    g_autoptr(GString) bytes = step_repeated(step);
    ((Bench *)bench)->has_flooded = TRUE;
    print(bench, bytes->str, bytes->len);
}

static void run_pick(void *data, const Step *step)
{
    Bench *bench = data;
    for (size_t i = 0; i < step->length; i++) {
        const Child *child = await_bot(bench);
        if (!bench->is_thinking || !child || child->has_closed_output || child->output->len > 0)
            return;
        const char *move = naive_pick(&bench->game, (guchar)step->text[i]);
        g_autofree char *name = bench->is_codingame ? grid_name(move) : g_strdup(move);
        g_autofree char *line = g_strconcat(name, "\n", NULL);
        bench->intended = bench->has_flooded ? NULL : move;
        print(bench, line, strlen(line));
        EXPECT(!bench->intended, "a whole line is answered at once");
    }
}

static void run_complains(void *bench, const Step *step)
{
    Child *child = await_bot(bench);
    if (child)
        stderr_log_add(child->settings.log, step->text, step->length);
}

static void run_closes(void *bench, const Step *step)
{
    Child *child = await_bot(bench);
    if (!child || child->has_ended)
        return;
    child->has_closed_output = TRUE;
    child->has_ended = step->length > 0;
    child->status = step->number;
    child->settings.changed(child->settings.data);
}

static void run_deaf(void *bench, const Step *step)
{
    Child *child = await_bot(bench);
    if (child)
        child->is_deaf = TRUE;
}

static void run_vanishes(void *data, const Step *step)
{
    Bench *bench = data;
    await_bot(bench);
    bench->reactor.cannot_start = TRUE;
}

static void run_wait(void *data, const Step *step)
{
    Bench *bench = data;
    await_bot(bench);
    timers_pass(bench->reactor.timers, step_duration_ms(step));
}

static void run_resign(void *data, const Step *step)
{
    Bench *bench = data;
    if (bench->is_playing)
        end_match(bench, REASON_RESIGNED, bench->seat);
}

static void run_game(void *data, const Step *step)
{
    Bench *bench = data;
    if (!bench->player)
        bench->rules = games_find(step->text) ?: bench->rules;
}

static void run_codingame(void *data, const Step *step)
{
    Bench *bench = data;
    bench->is_codingame |= !bench->player;
}

static const StepKind kinds[] = {
    {"game", run_game},           /* NAME, before the bot starts. */
    {"codingame", run_codingame}, /* Before it starts; else it is an exec: bot. */
    {"says", run_says},           /* LINE */
    {"writes", run_writes},       /* BYTES */
    {"floods", run_floods},       /* COUNT BYTES */
    {"pick", run_pick},           /* BYTES: each chooses a legal move, properly spelled. */
    {"complains", run_complains}, /* BYTES, to standard error. */
    {"closes", run_closes},       /* Its output; with a STATUS, it exits too. */
    {"deaf", run_deaf},           /* It reads no more. */
    {"vanishes", run_vanishes},   /* It cannot be started again. */
    {"wait", run_wait},           /* DURATION */
    {"resign", run_resign},       /* Its opponent does. */
    {0},
};

void fuzz_one(const char *bytes, size_t size)
{
    g_autoptr(Timers) timers = timers_new();
    Bench bench = {.reactor.timers = timers, .rules = &tictactoe_rules};
    steps_run(bytes, size, kinds, NULL, &bench);
    timers_pass(timers, LIMIT_DURATION_MS);
    EXPECT(!bench.is_thinking, "every turn ends");
    g_clear_pointer(&bench.player, player_free);
    EXPECT(!bench.reactor.child, "no process is left behind");
}
