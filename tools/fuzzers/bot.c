/* The adapters' reading of a bot: whatever it prints, each turn ends in one legal move or one
 * forfeit, and a bot that keeps the rules is understood. */
#include "bots/player/player.h"
#include "games/registry.h"
#include "tools/fuzzers/support/fake_process.h"
#include "tools/fuzzers/support/naive.h"
#include "tools/fuzzers/support/steps.h"

#include <string.h>

#define MOST_MATCHES 6

typedef struct {
    Reactor reactor;
    BotPlayer *player; /* NULL until the first step that needs one. */
    const GameRules *rules;
    gboolean is_codingame;
    gboolean is_gomocup;
    Rng rng;

    Match match;
    Naive game;
    Seat seat;
    gboolean is_playing;
    gboolean is_thinking;
    gboolean has_flooded; /* After that, even a legal move may be too much. */
    const char *intended; /* The move that the bot has just printed, if it meant one. */
} BotFuzzer;

/* CodinGame's "ROW COLUMN", counted from 0. */
static char *grid_name(const char *move)
{
    if (move[1])
        return g_strdup_printf("%d %d", move[1] - '1', move[0] - 'a');
    return g_strdup_printf("%d %d", (*move - '1') / 3, (*move - '1') % 3);
}

static void check_codingame_question(const BotFuzzer *fuzzer, const char *told)
{
    const Board *board = &fuzzer->match.board;
    const char *moves[GAME_MAX_MOVES];
    int count = naive_legal_moves(&fuzzer->game, moves);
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

/* Gomocup's "COLUMN,ROW", counted from 0. */
static char *gomocup_name(const char *move)
{
    return g_strdup_printf("%d,%d", move[0] - 'a', (int)g_ascii_strtoll(move + 1, NULL, 10) - 1);
}

static void check_gomocup_question(const BotFuzzer *fuzzer, const char *told)
{
    const Board *board = &fuzzer->match.board;
    g_autofree char *last =
        board->n_moves ? gomocup_name(board_move_name(board, board->n_moves - 1)) : NULL;
    g_autofree char *command = g_strconcat(last ? "\nTURN " : "\nBEGIN", last ?: "", "\r\n", NULL);
    EXPECT(g_str_has_suffix(told, command), "an engine is told the last move: %s", told);
}

static void check_exec_question(const BotFuzzer *fuzzer, const char *told)
{
    const char *moves[GAME_MAX_MOVES + 1] = {NULL};
    naive_legal_moves(&fuzzer->game, moves);
    g_autofree char *legal = g_strjoinv(",", (char **)moves);
    g_autofree char *turn = g_strdup_printf(" ply=%d position=%s legal=%s ", fuzzer->game.n_moves,
                                            fuzzer->game.position, legal);
    EXPECT(strstr(told, turn), "a bot is told the position and the legal moves: %s", told);
}

static void ask(BotFuzzer *fuzzer)
{
    const GString *told = g_string_truncate(fuzzer->reactor.input, 0);
    fuzzer->is_thinking = TRUE;
    player_think(fuzzer->player, &fuzzer->match, 0);
    if (!fuzzer->reactor.process)
        return;
    fuzz_trace("told:", told->str, -1);
    if (fuzzer->is_gomocup)
        check_gomocup_question(fuzzer, told->str);
    else if (fuzzer->is_codingame)
        check_codingame_question(fuzzer, told->str);
    else
        check_exec_question(fuzzer, told->str);
}

static void end_match(BotFuzzer *fuzzer, Reason reason, Seat winner)
{
    fuzzer->match.reason = reason;
    fuzzer->match.winner = winner;
    fuzzer->is_playing = fuzzer->is_thinking = FALSE;
    player_end(fuzzer->player, &fuzzer->match);
}

static void play(BotFuzzer *fuzzer, const char *move)
{
    naive_play(&fuzzer->game, move);
    board_try(&fuzzer->match.board, move);
    if (fuzzer->game.outcome != OUTCOME_OPEN)
        end_match(fuzzer, REASON_RULES, outcome_winner(fuzzer->game.outcome));
}

static void on_answer(void *data, const PlayerAnswer *answer)
{
    BotFuzzer *fuzzer = data;
    const char *intended = g_steal_pointer(&fuzzer->intended);
    EXPECT(fuzzer->is_thinking, "a turn is answered once");
    fuzzer->is_thinking = FALSE;
    if (answer->forfeit == REASON_NONE) {
        EXPECT(answer->move < fuzzer->rules->n_move_names, "an answer is a move of the game");
        const char *move = fuzzer->rules->move_names[answer->move];
        EXPECT(!intended || strcmp(move, intended) == 0, "a move is read as it was meant: %s",
               move);
        play(fuzzer, move);
        return;
    }
    fuzz_trace("forfeit:", answer->detail, -1);
    EXPECT(!intended, "a legal move is accepted: %s", answer->detail);
    g_autofree char *tail = g_strdelimit(g_strdup(answer->stderr_tail), "\n", ' ');
    EXPECT(answer->move == MOVE_NONE && *answer->detail && is_printable(answer->detail) &&
               is_printable(tail),
           "a forfeit is explained in text that is safe to show: %s %s", answer->detail, tail);
    end_match(fuzzer, answer->forfeit, seat_other(fuzzer->seat));
}

static void begin_match(BotFuzzer *fuzzer)
{
    fuzzer->match = (Match){.id = fuzzer->match.id + 1,
                            .board = board_start(fuzzer->rules),
                            .names = {"ann", "bob"},
                            .winner = SEAT_NONE};
    fuzzer->game = naive_start(fuzzer->rules);
    fuzzer->seat = fuzzer->match.id % 2 ? SEAT_FIRST : SEAT_SECOND;
    fuzzer->is_playing = TRUE;
    player_begin(fuzzer->player, &fuzzer->match, fuzzer->seat, 0);
}

/* Goes on until the bot is being waited for. Returns its process, if it has one. */
static BotProcess *await_bot(BotFuzzer *fuzzer)
{
    if (!fuzzer->player) {
        PlayerSettings settings = {.strategy = fuzzer->is_codingame ? "codingame:bot" : "exec:bot",
                                   .rules = fuzzer->rules,
                                   .name = "bot"};
        if (fuzzer->is_gomocup)
            settings.strategy = "gomocup:bot";
        fuzzer->player = player_new(&fuzzer->reactor, &settings, on_answer, fuzzer, NULL);
    }
    while (fuzzer->player && !fuzzer->is_thinking && fuzzer->match.id <= MOST_MATCHES) {
        if (!fuzzer->is_playing)
            begin_match(fuzzer);
        else if (naive_turn(&fuzzer->game) != fuzzer->seat)
            play(fuzzer, naive_pick(&fuzzer->game, (guint)rng_next(&fuzzer->rng)));
        else
            ask(fuzzer);
        while (g_main_context_iteration(NULL, FALSE))
            continue;
    }
    return fuzzer->reactor.process;
}

static void print(BotFuzzer *fuzzer, const char *bytes, size_t length)
{
    BotProcess *process = await_bot(fuzzer);
    if (!process || process->has_closed_output ||
        process->output->len > LIMIT_BOT_TURN_OUTPUT_BYTES)
        return;
    g_string_append_len(process->output, bytes, (gssize)length);
    process->settings.changed(process->settings.data);
}

static void run_writes(void *fuzzer, const Step *step)
{
    print(fuzzer, step->text, step->length);
}

static void run_says(void *fuzzer, const Step *step)
{
    g_autoptr(GString) line = g_string_new_len(step->text, (gssize)step->length);
    g_string_append_c(line, '\n');
    print(fuzzer, line->str, line->len);
}

static void run_floods(void *fuzzer, const Step *step)
{
    g_autoptr(GString) bytes = step_repeated(step);
    ((BotFuzzer *)fuzzer)->has_flooded = TRUE;
    print(fuzzer, bytes->str, bytes->len);
}

static void run_pick(void *data, const Step *step)
{
    BotFuzzer *fuzzer = data;
    for (size_t i = 0; i < step->length; i++) {
        const BotProcess *process = await_bot(fuzzer);
        if (!fuzzer->is_thinking || !process || process->has_closed_output ||
            process->output->len > 0)
            return;
        const char *move = naive_pick(&fuzzer->game, (guchar)step->text[i]);
        g_autofree char *name = fuzzer->is_gomocup     ? gomocup_name(move)
                                : fuzzer->is_codingame ? grid_name(move)
                                                       : g_strdup(move);
        g_autofree char *line = g_strconcat(name, "\n", NULL);
        fuzzer->intended = fuzzer->has_flooded ? NULL : move;
        print(fuzzer, line, strlen(line));
        EXPECT(!fuzzer->intended, "a whole line is answered at once");
    }
}

static void run_complains(void *fuzzer, const Step *step)
{
    BotProcess *process = await_bot(fuzzer);
    if (process)
        stderr_log_add(process->settings.log, step->text, step->length);
}

static void run_closes(void *fuzzer, const Step *step)
{
    BotProcess *process = await_bot(fuzzer);
    if (!process || process->has_ended)
        return;
    process->has_closed_output = TRUE;
    process->has_ended = step->length > 0;
    process->status = (int)step->number;
    process->settings.changed(process->settings.data);
}

static void run_deaf(void *fuzzer, const Step *step)
{
    if (await_bot(fuzzer))
        ((BotFuzzer *)fuzzer)->reactor.is_input_full = TRUE;
}

static void run_vanishes(void *data, const Step *step)
{
    BotFuzzer *fuzzer = data;
    await_bot(fuzzer);
    fuzzer->reactor.cannot_start = TRUE;
}

static void run_wait(void *data, const Step *step)
{
    BotFuzzer *fuzzer = data;
    await_bot(fuzzer);
    timers_pass(fuzzer->reactor.timers, step_duration_ms(step));
}

static void run_resign(void *data, const Step *step)
{
    BotFuzzer *fuzzer = data;
    if (fuzzer->is_playing)
        end_match(fuzzer, REASON_RESIGNED, fuzzer->seat);
}

static void run_game(void *data, const Step *step)
{
    BotFuzzer *fuzzer = data;
    if (!fuzzer->player)
        fuzzer->rules = games_find(step->text) ?: fuzzer->rules;
}

static void run_gomocup(void *data, const Step *step)
{
    BotFuzzer *fuzzer = data;
    fuzzer->is_gomocup |= !fuzzer->player;
}

static void run_codingame(void *data, const Step *step)
{
    BotFuzzer *fuzzer = data;
    fuzzer->is_codingame |= !fuzzer->player;
}

static const StepKind kinds[] = {
    {"game", run_game},           /* NAME, before the bot starts. */
    {"gomocup", run_gomocup},     /* Before it starts. */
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
    g_autoptr(GString) input = g_string_new(NULL);
    BotFuzzer fuzzer = {.reactor = {.timers = timers, .input = input}, .rules = &tictactoe_rules};
    steps_run(bytes, size, kinds, NULL, &fuzzer);
    timers_pass(timers, LIMIT_DURATION_MS);
    EXPECT(!fuzzer.is_thinking, "every turn ends");
    g_clear_pointer(&fuzzer.player, player_free);
    EXPECT(!fuzzer.reactor.process, "no process is left behind");
}
