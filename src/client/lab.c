/* The lab level, as the joining side. The script knows whose message is due; this adds the user's
 * choices, the pauses, and the events. */
#include "client/protocol_private.h"

#include "base/text.h"
#include "proto/lab/script.h"
#include "proto/line.h"

#include <string.h>

#define ERROR_PREFIX "error code="

typedef struct {
    ClientProtocol protocol;
    Script script;
    gboolean is_welcomed;
    gboolean wants_match;
    int chosen_move;    /* Or CHOICE_NONE. */
    gint64 send_at_ms;  /* Keeps two messages out of one recv(), even if a reply came between. */
    size_t seen_bytes;  /* Of the input. */
    gint64 quiet_at_ms; /* When the input will have been still for long enough. */
    gint64 hint_at_ms;
} LabClient;

static void lab_init(ClientProtocol *protocol)
{
    LabClient *lab = (LabClient *)protocol;
    script_init(&lab->script, protocol->options.dialect, SIDE_CLIENT, protocol->options.name);
    lab->chosen_move = CHOICE_NONE;
}

static void lab_clear(ClientProtocol *protocol)
{
    script_clear(&((LabClient *)protocol)->script);
}

static void expect_message(LabClient *lab)
{
    lab->hint_at_ms = protocol_now_ms(&lab->protocol) + LIMIT_LAB_HINT_MS;
}

static void lab_connected(ClientProtocol *protocol)
{
    expect_message((LabClient *)protocol);
}

/* Whether that time has come. If not, asks to be woken then. */
static gboolean is_due(LabClient *lab, gint64 time_ms)
{
    if (protocol_now_ms(&lab->protocol) >= time_ms)
        return TRUE;
    lab->protocol.due_ms = MIN(lab->protocol.due_ms, time_ms);
    return FALSE;
}

static void write_host_name(const LabClient *lab, char name[NAME_SIZE])
{
    const char *as_sent = lab->script.names[SIDE_HOST];
    client_name_from(as_sent ? as_sent : "", HOUSE_NAME, name);
}

static void emit_about_host(LabClient *lab, ClientEventKind kind)
{
    char name[NAME_SIZE];
    write_host_name(lab, name);
    protocol_emit(&lab->protocol, (ClientEvent){.kind = kind, .name = name});
}

static void start_match(LabClient *lab)
{
    const PlayState *play = &lab->protocol.play;
    Seat seat = script_seat(&lab->script, SIDE_CLIENT);
    Match match = {.id = play->match.id + 1, .board = lab->script.board};
    g_strlcpy(match.names[seat], play->name, NAME_SIZE);
    write_host_name(lab, match.names[seat_other(seat)]);
    lab->wants_match = FALSE;
    protocol_start_match(&lab->protocol, &match, seat, play->has_match);
}

/* As in the hub, leaving before one's first move aborts the match. */
static void resign_side(LabClient *lab, LabSide side)
{
    Seat seat = script_seat(&lab->script, side);
    gboolean has_moved = lab->protocol.play.match.board.n_moves > (int)seat;
    if (protocol_is_playing(&lab->protocol))
        protocol_end_match(&lab->protocol, has_moved ? REASON_RESIGNED : REASON_ABORTED,
                           seat_other(seat), TRUE);
}

/* A client cannot judge who was at fault, so an interrupted match counts for nobody. */
static void abort_and_close(LabClient *lab, ClientEnd end, const char *text)
{
    if (protocol_is_playing(&lab->protocol))
        protocol_end_match(&lab->protocol, REASON_ABORTED, SEAT_NONE, TRUE);
    protocol_close(&lab->protocol, end, "%s", text);
}

static void close_soon(LabClient *lab)
{
    ClientProtocol *protocol = &lab->protocol;
    protocol->quit_by_ms =
        MIN(protocol->quit_by_ms, protocol_now_ms(protocol) + LIMIT_LAB_PARTING_MS);
}

static gboolean send_choice(LabClient *lab, int choice)
{
    ClientProtocol *protocol = &lab->protocol;
    if (!is_due(lab, lab->send_at_ms))
        return FALSE;
    g_autofree char *message = script_say(&lab->script, choice);
    protocol_send(protocol, message, strlen(message));
    lab->send_at_ms = protocol_now_ms(protocol) + dialect_gap_ms(lab->script.dialect);
    expect_message(lab);
    if (choice == CHOICE_QUIT) {
        resign_side(lab, SIDE_CLIENT);
        close_soon(lab);
    } else if (choice != CHOICE_NONE && choice != CHOICE_AGAIN) {
        lab->chosen_move = CHOICE_NONE;
        protocol_play_move(protocol, (Move)choice);
    }
    return TRUE;
}

static gboolean send_due_message(LabClient *lab)
{
    ClientProtocol *protocol = &lab->protocol;
    gboolean is_closing = protocol_is_closing(protocol);
    switch (lab->script.stage) {
    case STAGE_MOVE:
        if (lab->chosen_move != CHOICE_NONE)
            return send_choice(lab, lab->chosen_move);
        if (!protocol_is_playing(protocol) || protocol->play.is_to_move || is_closing)
            return FALSE;
        protocol_offer_turn(protocol, 0);
        return TRUE;
    case STAGE_ANSWER:
    case STAGE_AGAIN_REPLY:
        if (!is_closing && !lab->wants_match)
            return FALSE;
        if (is_closing)
            return send_choice(lab, CHOICE_QUIT);
        return send_choice(lab, lab->script.stage == STAGE_ANSWER ? CHOICE_AGAIN : CHOICE_NONE);
    default:
        return send_choice(lab, CHOICE_NONE);
    }
}

/* Our own host's refusals are the same line at both levels. */
static gboolean on_refusal(LabClient *lab)
{
    ClientProtocol *protocol = &lab->protocol;
    if (!g_str_has_prefix(protocol->input->str, ERROR_PREFIX))
        return FALSE;
    protocol_trace_received(protocol, protocol->input->str, protocol->input->len);
    g_autofree char *text = g_strndup(protocol->input->str, strcspn(protocol->input->str, "\r\n"));
    Line line;
    line_parse(text, &line);
    const char *why = line_field(&line, "text");
    abort_and_close(lab, CLIENT_END_REFUSED, why ? why : line_field(&line, "code"));
    return TRUE;
}

static void reject(LabClient *lab, size_t length, const char *what_is_wrong)
{
    ClientProtocol *protocol = &lab->protocol;
    protocol_trace_received(protocol, protocol->input->str, length);
    g_autofree char *quoted = text_quote(protocol->input->str, (gssize)length);
    /* No built-in dialect has words between matches. */
    gboolean is_between_matches =
        protocol->play.series.tally.played > 0 && lab->script.board.n_moves <= 1;
    g_autofree char *text = g_strdup_printf(
        "the host sent %s, but %s; %sif it does not speak the dialect %s, choose another with "
        "--dialect (see noughts-dialect(5))",
        quoted, what_is_wrong,
        is_between_matches
            ? "the lab's host says nothing at the end of a match or about a rematch, "
              "and one that does needs a dialect file with \"after_last_move\" or "
              "\"again_reply\"; "
            : "",
        lab->script.dialect->name);
    abort_and_close(lab, CLIENT_END_GARBLED, text);
}

static void reject_unexpected(LabClient *lab, size_t length)
{
    g_autofree char *due = script_expectation(&lab->script);
    g_autofree char *complaint = g_strconcat("we expected ", due, NULL);
    reject(lab, length, complaint);
}

static void drop_input(LabClient *lab, size_t length)
{
    protocol_trace_received(&lab->protocol, lab->protocol.input->str, length);
    g_string_erase(lab->protocol.input, 0, (gssize)length);
    lab->seen_bytes = lab->protocol.input->len;
}

static void accept_message(LabClient *lab, const LabInput *input, const ParsedMessage *parsed)
{
    ClientProtocol *protocol = &lab->protocol;
    gboolean is_move = lab->script.stage == STAGE_MOVE && parsed->choice != CHOICE_QUIT;
    const char *refusal = is_move ? board_refusal(&lab->script.board, (Move)parsed->choice) : NULL;
    if (refusal) {
        reject(lab, parsed->length, refusal);
        return;
    }
    script_accept(&lab->script, input, parsed);
    drop_input(lab, parsed->length);
    expect_message(lab);
    if (is_move) {
        protocol_play_move(protocol, (Move)parsed->choice);
    } else if (parsed->choice == CHOICE_QUIT) {
        resign_side(lab, SIDE_HOST);
        emit_about_host(lab, CLIENT_LEFT);
        protocol_close(protocol,
                       protocol_is_closing(protocol) ? CLIENT_END_QUIT : CLIENT_END_DISMISSED,
                       "the host does not want another match");
    } else if (parsed->choice == CHOICE_AGAIN && !lab->wants_match) {
        emit_about_host(lab, CLIENT_OFFER);
    }
}

static gboolean give_hint(LabClient *lab)
{
    ScriptStage stage = lab->script.stage;
    if (stage == STAGE_MOVE || stage == STAGE_ANSWER || !is_due(lab, lab->hint_at_ms))
        return FALSE;
    lab->hint_at_ms = TIME_NEVER;
    g_autofree char *due = script_expectation(&lab->script);
    g_autofree char *text = g_strconcat("still waiting for the host to send ", due, NULL);
    protocol_emit(&lab->protocol, (ClientEvent){.kind = CLIENT_COMMENT, .text = text});
    return TRUE;
}

static gboolean read_from_host(LabClient *lab)
{
    ClientProtocol *protocol = &lab->protocol;
    LabInput input = {protocol->input->str, protocol->input->len, .input_state = INPUT_OPEN};
    if (protocol->end_of_input)
        input.input_state = INPUT_ENDED;
    else if (input.length > 0 && is_due(lab, lab->quiet_at_ms))
        input.input_state = INPUT_QUIET;

    ParsedMessage parsed = script_read(&lab->script, &input);
    if (parsed.status == PARSE_MESSAGE)
        accept_message(lab, &input, &parsed);
    else if (parsed.status == PARSE_BLANK)
        drop_input(lab, parsed.length);
    else if (parsed.status == PARSE_UNEXPECTED)
        reject_unexpected(lab, parsed.length);
    else
        return give_hint(lab);
    return TRUE;
}

/* Emits the event for a stage that the script has just finished. */
static gboolean emit_progress(LabClient *lab)
{
    ClientProtocol *protocol = &lab->protocol;
    const Board *board = &protocol->play.match.board;
    if (!lab->is_welcomed && lab->script.stage > STAGE_REPLY) {
        lab->is_welcomed = TRUE;
        protocol_emit(protocol,
                      (ClientEvent){.kind = CLIENT_WELCOMED, .name = protocol->play.name});
    } else if (protocol_is_playing(protocol) && board->outcome != OUTCOME_OPEN) {
        protocol_end_match(protocol, REASON_RULES, outcome_winner(board->outcome), TRUE);
    } else if (lab->wants_match && lab->script.stage == STAGE_MOVE) {
        start_match(lab);
    } else {
        return FALSE;
    }
    return TRUE;
}

static gboolean step_script(LabClient *lab)
{
    ClientProtocol *protocol = &lab->protocol;
    ScriptStage stage = lab->script.stage;
    if (stage == STAGE_DONE) {
        g_string_truncate(protocol->input, 0);
        return FALSE;
    }
    if (protocol_is_closing(protocol) && stage == STAGE_MOVE && lab->chosen_move == CHOICE_NONE)
        return send_choice(lab, CHOICE_QUIT);
    if (script_sender(&lab->script) == SIDE_CLIENT)
        return send_due_message(lab);
    if (protocol_is_closing(protocol) && stage == STAGE_ANSWER)
        close_soon(lab); /* The host decides on a rematch, so we just leave. */
    /* A host that opens the match waits until our user is ready for it. */
    return (stage != STAGE_MOVE || protocol_is_playing(protocol)) && read_from_host(lab);
}

static void end_of_input(LabClient *lab)
{
    ClientProtocol *protocol = &lab->protocol;
    if (protocol_is_closing(protocol)) {
        abort_and_close(lab, CLIENT_END_QUIT, "goodbye");
    } else if (lab->is_welcomed && !protocol_is_playing(protocol)) {
        emit_about_host(lab, CLIENT_LEFT);
        abort_and_close(lab, CLIENT_END_DISMISSED, protocol->end_of_input);
    } else {
        g_autofree char *text = g_strdup_printf(
            "%s; a lab host does that when it cannot read a message, so check that it speaks the "
            "dialect %s (--trace shows every message)",
            protocol->end_of_input, lab->script.dialect->name);
        abort_and_close(lab, CLIENT_END_LOST, text);
    }
}

static gboolean lab_step(ClientProtocol *protocol)
{
    LabClient *lab = (LabClient *)protocol;
    lab->protocol.due_ms = TIME_NEVER;
    if (protocol->input->len != lab->seen_bytes) {
        lab->seen_bytes = protocol->input->len;
        lab->quiet_at_ms = protocol_now_ms(protocol) + LIMIT_LAB_QUIET_MS;
    }
    if (emit_progress(lab) || on_refusal(lab) || step_script(lab))
        return TRUE;
    if (protocol->input->len > LIMIT_LAB_INPUT_BYTES)
        reject(lab, protocol->input->len, "that is far too long to be a message");
    else if (protocol->end_of_input)
        end_of_input(lab);
    else
        return FALSE;
    return TRUE;
}

static void lab_request(ClientProtocol *protocol, const ClientRequest *request)
{
    LabClient *lab = (LabClient *)protocol;
    gboolean asks_for_match = request->kind == REQUEST_PLAY || request->kind == REQUEST_AGAIN;
    if (request->kind == REQUEST_QUIT)
        lab->wants_match = FALSE;
    else if (asks_for_match && !protocol_is_playing(protocol))
        lab->wants_match = TRUE;
    else
        protocol_emit(protocol,
                      (ClientEvent){
                          .kind = CLIENT_REFUSED,
                          .refusal = asks_for_match ? REFUSAL_BUSY : REFUSAL_UNKNOWN_COMMAND,
                          .text = asks_for_match ? "you are in a match"
                                                 : "a lab program has no message for that",
                      });
}

static void lab_move(ClientProtocol *protocol, Move move)
{
    ((LabClient *)protocol)->chosen_move = move;
}

static ClientState lab_state(const ClientProtocol *protocol)
{
    const LabClient *lab = (const LabClient *)protocol;
    if (!lab->is_welcomed)
        return CLIENT_IS_CONNECTING;
    if (protocol_is_playing(protocol))
        return CLIENT_IS_PLAYING;
    return lab->wants_match ? CLIENT_IS_WAITING : CLIENT_IS_IDLE;
}

const ClientLevel lab_client_level = {
    .size = sizeof(LabClient),
    .init = lab_init,
    .clear = lab_clear,
    .connected = lab_connected,
    .step = lab_step,
    .request = lab_request,
    .move = lab_move,
    .state = lab_state,
};
