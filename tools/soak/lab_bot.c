/* One bot's series against the house at the lab level. The script is its referee. */
#include "base/text.h"
#include "proto/lab/script.h"
#include "tools/soak/pair.h"

#include <string.h>

typedef struct {
    SoakBot *bot;
    Script script;
    Timer gap;   /* Between two messages of its own. */
    Timer quiet; /* After a message whose end is in doubt. */
    guint refusals_due;
    guint64 n_matches;
} LabBot;

static void count_match(LabBot *lab, Seat winner)
{
    Soak *soak = lab->bot->pair->soak;
    soak_count_match(soak, &lab->script.board, winner);
    soak->played_at_lab_level++;
    tally_add(&lab->bot->totals, soak_result_for(SEAT_FIRST, winner));
    lab->n_matches++;
}

static int choose(LabBot *lab)
{
    BotPair *pair = lab->bot->pair;
    const Board *board = &lab->script.board;
    if (lab->script.stage == STAGE_ANSWER) {
        count_match(lab, outcome_winner(board->outcome));
        return pair_goes_on_after(pair, lab->n_matches) ? CHOICE_AGAIN : CHOICE_QUIT;
    }
    if (lab->script.stage != STAGE_MOVE)
        return CHOICE_NONE;
    Move legal[GAME_MAX_MOVES];
    int n_legal = board_legal_moves(board, legal);
    return legal[rng_below(&pair->soak->rng, (guint32)n_legal)];
}

/* Returns FALSE if that was the end of the series. */
static gboolean make_mistakes(LabBot *lab)
{
    Soak *soak = lab->bot->pair->soak;
    const Script *script = &lab->script;
    if (script->stage != STAGE_MOVE || script->board.n_moves == 0)
        return TRUE;
    /* Unread input would turn the close into a reset, which could overtake its moves. */
    if (lab->refusals_due == 0 && soak_inject_fault(soak, FAULT_DROP)) {
        count_match(lab, SEAT_SECOND);
        bot_finish(lab->bot);
        return FALSE;
    }
    if (script->dialect->can_refuse && soak_inject_fault(soak, FAULT_ILLEGAL)) {
        g_autofree char *taken = script_spell(script, script->board.moves[0]);
        chaos_send(&lab->bot->conn, taken);
        lab->refusals_due++;
    }
    return TRUE;
}

static gboolean send_due_message(LabBot *lab)
{
    ChaosConnection *conn = &lab->bot->conn;
    Script *script = &lab->script;
    if (timer_is_running(&lab->gap) || !make_mistakes(lab))
        return FALSE;
    gboolean is_name = script->stage == STAGE_NAME;
    g_autofree char *message = script_say(script, choose(lab));
    (is_name ? chaos_send_whole : chaos_send)(conn, message);

    int gap_ms = dialect_gap_ms(script->dialect);
    if (script->stage != STAGE_DONE && script_sender(script) == SIDE_CLIENT && gap_ms > 0 &&
        (is_name || !soak_inject_fault(conn->soak, FAULT_GLUED)))
        timer_start(&lab->gap, gap_ms);
    return TRUE;
}

static gboolean reject_input(LabBot *lab, const char *expected)
{
    const ChaosConnection *conn = &lab->bot->conn;
    g_autofree char *parsed = text_quote(conn->input->str, (gssize)conn->input->len);
    bot_fail(lab->bot, "in the dialect %s, expected %s, but heard %s%s", lab->script.dialect->name,
             expected, parsed,
             conn->has_input_ended ? " before the server closed the connection" : "");
    return FALSE;
}

static gboolean read_refusal(LabBot *lab)
{
    ChaosConnection *conn = &lab->bot->conn;
    const char *end = memchr(conn->input->str, '\n', conn->input->len);
    if (!end && !conn->has_input_ended)
        return FALSE;
    if (!end || !g_str_has_prefix(conn->input->str, "error code=illegal-move "))
        return reject_input(lab, "an error for the taken cell");
    g_string_erase(conn->input, 0, end + 1 - conn->input->str);
    lab->refusals_due--;
    return TRUE;
}

static gboolean listen_to_host(LabBot *lab, InputState input_state)
{
    ChaosConnection *conn = &lab->bot->conn;
    Script *script = &lab->script;
    LabInput input = {.bytes = conn->input->str,
                      .length = conn->input->len,
                      .input_state = conn->has_input_ended ? INPUT_ENDED : input_state};
    ParsedMessage parsed = script_read(script, &input);
    if (parsed.status == PARSE_AMBIGUOUS)
        timer_start(&lab->quiet, LIMIT_LAB_QUIET_MS);
    if (parsed.status == PARSE_AMBIGUOUS ||
        (parsed.status == PARSE_INCOMPLETE && !conn->has_input_ended))
        return FALSE;

    if (parsed.status != PARSE_BLANK) {
        if (parsed.status != PARSE_MESSAGE ||
            (script->stage == STAGE_MOVE && board_refusal(&script->board, (Move)parsed.choice))) {
            g_autofree char *expected = script_expectation(script);
            return reject_input(lab, expected);
        }
        script_accept(script, &input, &parsed);
    }
    g_string_erase(conn->input, 0, (gssize)parsed.length);
    return TRUE;
}

static gboolean await_close(LabBot *lab)
{
    if (lab->bot->conn.input->len > 0)
        return reject_input(lab, "nothing more");
    if (lab->bot->conn.has_input_ended)
        bot_finish(lab->bot);
    return FALSE;
}

static gboolean step(LabBot *lab, InputState input_state)
{
    gboolean is_done = lab->script.stage == STAGE_DONE;
    if (!is_done && script_sender(&lab->script) == SIDE_CLIENT)
        return send_due_message(lab);
    if (lab->refusals_due > 0)
        return read_refusal(lab);
    return is_done ? await_close(lab) : listen_to_host(lab, input_state);
}

static void proceed_with(LabBot *lab, InputState input_state)
{
    timer_stop(&lab->quiet);
    while (lab->bot->is_playing && step(lab, input_state))
        continue;
}

static void proceed(void *lab)
{
    proceed_with(lab, INPUT_OPEN);
}

static void on_quiet(void *lab)
{
    proceed_with(lab, INPUT_QUIET);
}

static void *begin(SoakBot *bot)
{
    Soak *soak = bot->pair->soak;
    LabBot *lab = g_new0(LabBot, 1);
    lab->bot = bot;
    Dialect *dialect = soak->dialects->pdata[bot->pair->series_number % soak->dialects->len];
    script_init(&lab->script, dialect, SIDE_CLIENT, bot->name);
    timer_init(&lab->gap, reactor_timers(soak->reactor), proceed, lab);
    timer_init(&lab->quiet, reactor_timers(soak->reactor), on_quiet, lab);
    proceed(lab);
    return lab;
}

static void free_state(void *state)
{
    LabBot *lab = state;
    timer_stop(&lab->gap);
    timer_stop(&lab->quiet);
    script_clear(&lab->script);
    g_free(lab);
}

const SoakBotProtocol lab_bot_level = {.begin = begin, .read = proceed, .free = free_state};
