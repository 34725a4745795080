/* The lab level, as the joining side. The script knows whose message is due; this adds the user's
 * choices, the pauses, and the events. */
#include "client/engine_private.h"

#include "base/text.h"
#include "proto/lab/script.h"
#include "proto/line.h"

#include <string.h>

#define ERROR_PREFIX "error code="

typedef struct {
    Engine engine;
    Script script;
    gboolean is_welcomed;
    gboolean wants_match;
    int chosen_move;    /* Or CHOICE_NONE. */
    gint64 speak_at_ms; /* Two messages in a row would reach the host's one recv() together. */
    size_t seen_bytes;  /* Of the input. */
    gint64 quiet_at_ms; /* When the input will have been still for long enough. */
    gint64 hint_at_ms;
    gint64 wake_at_ms;
} Lab;

static void lab_init(Engine *engine)
{
    Lab *lab = (Lab *)engine;
    script_init(&lab->script, engine->options.dialect, SIDE_CLIENT, engine->options.name);
    lab->chosen_move = CHOICE_NONE;
}

static void lab_clear(Engine *engine)
{
    script_clear(&((Lab *)engine)->script);
}

static void expect_message(Lab *lab)
{
    lab->hint_at_ms = engine_now_ms(&lab->engine) + LIMIT_LAB_HINT_MS;
}

static void lab_connected(Engine *engine)
{
    expect_message((Lab *)engine);
}

/* Whether that time has come; if not, we wake for it. */
static gboolean has_come(Lab *lab, gint64 time_ms)
{
    if (engine_now_ms(&lab->engine) >= time_ms)
        return TRUE;
    lab->wake_at_ms = MIN(lab->wake_at_ms, time_ms);
    return FALSE;
}

static void write_host_name(const Lab *lab, char name[NAME_SIZE])
{
    const char *as_sent = lab->script.names[SIDE_HOST];
    client_name_from(as_sent ? as_sent : "", HOUSE_NAME, name);
}

static void emit_about_host(Lab *lab, ClientEventKind kind)
{
    char name[NAME_SIZE];
    write_host_name(lab, name);
    engine_emit(&lab->engine, (ClientEvent){.kind = kind, .name = name});
}

static void start_match(Lab *lab)
{
    const Standing *standing = &lab->engine.standing;
    Seat seat = script_seat(&lab->script, SIDE_CLIENT);
    Match match = {.id = standing->match.id + 1, .board = lab->script.board};
    g_strlcpy(match.names[seat], standing->name, NAME_SIZE);
    write_host_name(lab, match.names[seat_other(seat)]);
    lab->wants_match = FALSE;
    engine_start_match(&lab->engine, &match, seat, standing->has_match);
}

/* As the hub has it: to leave before one's first move aborts the match. */
static void give_up(Lab *lab, Side side)
{
    Seat seat = script_seat(&lab->script, side);
    gboolean has_moved = lab->engine.standing.match.board.n_moves > (int)seat;
    if (engine_is_playing(&lab->engine))
        engine_end_match(&lab->engine, has_moved ? REASON_RESIGNED : REASON_ABORTED,
                         seat_other(seat), TRUE);
}

/* We are no referee, so a match that breaks off counts for nobody. */
static void break_off(Lab *lab, ClientEnd end, const char *text)
{
    if (engine_is_playing(&lab->engine))
        engine_end_match(&lab->engine, REASON_ABORTED, SEAT_NONE, TRUE);
    engine_close(&lab->engine, end, "%s", text);
}

static void part(Lab *lab)
{
    Engine *engine = &lab->engine;
    engine->quit_by_ms = MIN(engine->quit_by_ms, engine_now_ms(engine) + LIMIT_LAB_PARTING_MS);
}

static gboolean say(Lab *lab, int choice)
{
    Engine *engine = &lab->engine;
    if (!has_come(lab, lab->speak_at_ms))
        return FALSE;
    g_autofree char *message = script_say(&lab->script, choice);
    engine_send(engine, message, strlen(message));
    lab->speak_at_ms = engine_now_ms(engine) + dialect_gap_ms(lab->script.dialect);
    expect_message(lab);
    if (choice == CHOICE_QUIT) {
        give_up(lab, SIDE_CLIENT);
        part(lab);
    } else if (choice != CHOICE_NONE && choice != CHOICE_AGAIN) {
        lab->chosen_move = CHOICE_NONE;
        engine_play_move(engine, (Move)choice);
    }
    return TRUE;
}

static gboolean speak(Lab *lab)
{
    Engine *engine = &lab->engine;
    gboolean is_closing = engine_is_closing(engine);
    switch (lab->script.stage) {
    case STAGE_MOVE:
        if (lab->chosen_move != CHOICE_NONE)
            return say(lab, lab->chosen_move);
        if (!engine_is_playing(engine) || engine->standing.is_to_move || is_closing)
            return FALSE;
        engine_offer_turn(engine, 0);
        return TRUE;
    case STAGE_ANSWER:
    case STAGE_AGAIN_REPLY:
        if (!is_closing && !lab->wants_match)
            return FALSE;
        if (is_closing)
            return say(lab, CHOICE_QUIT);
        return say(lab, lab->script.stage == STAGE_ANSWER ? CHOICE_AGAIN : CHOICE_NONE);
    default:
        return say(lab, CHOICE_NONE);
    }
}

/* Our own host's refusals are the same line at both levels. */
static gboolean hear_refusal(Lab *lab)
{
    Engine *engine = &lab->engine;
    if (!g_str_has_prefix(engine->input->str, ERROR_PREFIX))
        return FALSE;
    engine_trace_received(engine, engine->input->str, engine->input->len);
    g_autofree char *text = g_strndup(engine->input->str, strcspn(engine->input->str, "\r\n"));
    Line line;
    line_parse(text, &line);
    const char *why = line_field(&line, "text");
    break_off(lab, CLIENT_END_REFUSED, why ? why : line_field(&line, "code"));
    return TRUE;
}

static void reject(Lab *lab, size_t length, const char *what_is_wrong)
{
    Engine *engine = &lab->engine;
    engine_trace_received(engine, engine->input->str, length);
    g_autofree char *quoted = text_quote(engine->input->str, (gssize)length);
    g_autofree char *text =
        g_strdup_printf("the host sent %s, but %s; if it does not speak the dialect %s, choose "
                        "another with --dialect (see noughts-dialect(5))",
                        quoted, what_is_wrong, dialect_name(lab->script.dialect));
    break_off(lab, CLIENT_END_GARBLED, text);
}

static void reject_unexpected(Lab *lab, size_t length)
{
    g_autofree char *due = script_expectation(&lab->script);
    g_autofree char *complaint = g_strconcat("we expected ", due, NULL);
    reject(lab, length, complaint);
}

static void drop_input(Lab *lab, size_t length)
{
    engine_trace_received(&lab->engine, lab->engine.input->str, length);
    g_string_erase(lab->engine.input, 0, (gssize)length);
    lab->seen_bytes = lab->engine.input->len;
}

static void accept_message(Lab *lab, const LabInput *input, const Heard *heard)
{
    Engine *engine = &lab->engine;
    gboolean is_move = lab->script.stage == STAGE_MOVE && heard->choice != CHOICE_QUIT;
    const char *refusal = is_move ? board_refusal(&lab->script.board, (Move)heard->choice) : NULL;
    if (refusal) {
        reject(lab, heard->length, refusal);
        return;
    }
    script_accept(&lab->script, input, heard);
    drop_input(lab, heard->length);
    lab->speak_at_ms = 0;
    expect_message(lab);
    if (is_move) {
        engine_play_move(engine, (Move)heard->choice);
    } else if (heard->choice == CHOICE_QUIT) {
        give_up(lab, SIDE_HOST);
        emit_about_host(lab, CLIENT_LEFT);
        engine_close(engine, engine_is_closing(engine) ? CLIENT_END_QUIT : CLIENT_END_DISMISSED,
                     "the host has had enough");
    } else if (heard->choice == CHOICE_AGAIN && !lab->wants_match) {
        emit_about_host(lab, CLIENT_OFFER);
    }
}

static gboolean give_hint(Lab *lab)
{
    Stage stage = lab->script.stage;
    if (stage == STAGE_MOVE || stage == STAGE_ANSWER || !has_come(lab, lab->hint_at_ms))
        return FALSE;
    lab->hint_at_ms = TIME_NEVER;
    g_autofree char *due = script_expectation(&lab->script);
    g_autofree char *text = g_strconcat("still waiting for the host to send ", due, NULL);
    engine_emit(&lab->engine, (ClientEvent){.kind = CLIENT_COMMENT, .text = text});
    return TRUE;
}

static gboolean listen_to_host(Lab *lab)
{
    Engine *engine = &lab->engine;
    LabInput input = {engine->input->str, engine->input->len, .flow = FLOW_OPEN};
    if (engine->end_of_input)
        input.flow = FLOW_ENDED;
    else if (input.length > 0 && has_come(lab, lab->quiet_at_ms))
        input.flow = FLOW_QUIET;

    Heard heard = script_read(&lab->script, &input);
    if (heard.status == HEARD_MESSAGE)
        accept_message(lab, &input, &heard);
    else if (heard.status == HEARD_BLANK)
        drop_input(lab, heard.length);
    else if (heard.status == HEARD_WRONG)
        reject_unexpected(lab, heard.length);
    else
        return give_hint(lab);
    return TRUE;
}

/* Tells the user what the script has passed. */
static gboolean announce(Lab *lab)
{
    Engine *engine = &lab->engine;
    const Board *board = &engine->standing.match.board;
    if (!lab->is_welcomed && lab->script.stage > STAGE_REPLY) {
        lab->is_welcomed = TRUE;
        engine_emit(engine, (ClientEvent){.kind = CLIENT_WELCOMED, .name = engine->standing.name});
    } else if (engine_is_playing(engine) && board->outcome != OUTCOME_OPEN) {
        engine_end_match(engine, REASON_RULES, outcome_winner(board->outcome), TRUE);
    } else if (lab->wants_match && lab->script.stage == STAGE_MOVE) {
        start_match(lab);
    } else {
        return FALSE;
    }
    return TRUE;
}

static gboolean converse(Lab *lab)
{
    Engine *engine = &lab->engine;
    Stage stage = lab->script.stage;
    if (stage == STAGE_DONE) {
        g_string_truncate(engine->input, 0);
        return FALSE;
    }
    if (engine_is_closing(engine) && stage == STAGE_MOVE && lab->chosen_move == CHOICE_NONE)
        return say(lab, CHOICE_QUIT);
    if (script_speaker(&lab->script) == SIDE_CLIENT)
        return speak(lab);
    if (engine_is_closing(engine) && stage == STAGE_ANSWER)
        part(lab); /* It is not ours to answer, so we only leave. */
    /* A host that opens the match waits until our user is ready for it. */
    return (stage != STAGE_MOVE || engine_is_playing(engine)) && listen_to_host(lab);
}

static void end_of_input(Lab *lab)
{
    Engine *engine = &lab->engine;
    if (engine_is_closing(engine)) {
        break_off(lab, CLIENT_END_QUIT, "goodbye");
    } else if (lab->is_welcomed && !engine_is_playing(engine)) {
        emit_about_host(lab, CLIENT_LEFT);
        break_off(lab, CLIENT_END_DISMISSED, engine->end_of_input);
    } else {
        g_autofree char *text = g_strdup_printf(
            "%s; a lab host does that when it cannot read a message, so check that it speaks the "
            "dialect %s (--trace shows every message)",
            engine->end_of_input, dialect_name(lab->script.dialect));
        break_off(lab, CLIENT_END_LOST, text);
    }
}

static gboolean lab_step(Engine *engine)
{
    Lab *lab = (Lab *)engine;
    lab->wake_at_ms = TIME_NEVER;
    if (engine->input->len != lab->seen_bytes) {
        lab->seen_bytes = engine->input->len;
        lab->quiet_at_ms = engine_now_ms(engine) + LIMIT_LAB_QUIET_MS;
    }
    if (announce(lab) || hear_refusal(lab) || converse(lab))
        return TRUE;
    if (engine->input->len > LIMIT_LAB_INPUT_BYTES)
        reject(lab, engine->input->len, "that is far more than any message");
    else if (engine->end_of_input)
        end_of_input(lab);
    else
        return FALSE;
    return TRUE;
}

static gint64 lab_due_ms(const Engine *engine)
{
    return ((const Lab *)engine)->wake_at_ms;
}

static void lab_request(Engine *engine, const Request *request)
{
    Lab *lab = (Lab *)engine;
    gboolean asks_for_match = request->kind == REQUEST_PLAY || request->kind == REQUEST_AGAIN;
    if (request->kind == REQUEST_QUIT)
        lab->wants_match = FALSE;
    else if (asks_for_match && !engine_is_playing(engine))
        lab->wants_match = TRUE;
    else
        engine_emit(engine, (ClientEvent){
                                .kind = CLIENT_REFUSED,
                                .refusal = asks_for_match ? REFUSAL_BUSY : REFUSAL_UNKNOWN_COMMAND,
                                .text = asks_for_match ? "you are in a match"
                                                       : "the lab level has no word for that",
                            });
}

static void lab_move(Engine *engine, Move move)
{
    ((Lab *)engine)->chosen_move = move;
}

static ClientState lab_state(const Engine *engine)
{
    const Lab *lab = (const Lab *)engine;
    if (!lab->is_welcomed)
        return CLIENT_IS_CONNECTING;
    if (engine_is_playing(engine))
        return CLIENT_IS_PLAYING;
    return lab->wants_match ? CLIENT_IS_WAITING : CLIENT_IS_IDLE;
}

const EngineLevel lab_engine_level = {
    .size = sizeof(Lab),
    .init = lab_init,
    .clear = lab_clear,
    .connected = lab_connected,
    .step = lab_step,
    .due_ms = lab_due_ms,
    .request = lab_request,
    .move = lab_move,
    .state = lab_state,
};
