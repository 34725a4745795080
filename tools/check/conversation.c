#include "tools/check/conversation.h"

#include "proto/lab/guess.h"
#include "proto/line.h"
#include "tools/check/dialect_writer.h"
#include "tools/check/name_check.h"

#include <string.h>

/* A program that crashes on a message closes sooner than this. */
#define SLOWEST_CRASH_MS 750

void conv_init(Conversation *conv, const Checker *checker, int fd)
{
    *conv = (Conversation){.checker = checker, .must_learn = checker->dialect->is_auto};
    sock_init(&conv->sock, fd, checker->trace);
    script_init(&conv->script, checker->dialect, checker->own_side,
                checker->own_side == SIDE_HOST ? expected_host_name(checker) : CHECKER_NAME);
}

void conv_clear(Conversation *conv)
{
    g_clear_pointer(&conv->other_reading.dialect, dialect_unref);
    script_clear(&conv->script);
    sock_clear(&conv->sock);
}

gboolean conv_is_our_turn(const Conversation *conv)
{
    return script_sender(&conv->script) == conv->checker->own_side;
}

gboolean conv_we_move_first(const Conversation *conv)
{
    return script_seat(&conv->script, conv->checker->own_side) == SEAT_FIRST;
}

static void warn_of_blanks(Conversation *conv)
{
    g_autofree char *quoted = line_quote(conv->sock.latest->str, conv->sock.latest->len);
    report_problem(conv->checker->report, CHECK_LINE_ENDS, STATUS_WARN, &conv->sock,
                   "send the message alone, as in text.strip(): most lab programs compare "
                   "messages with ==, and would not understand this one",
                   "%s sent a space or a newline around a message: %s",
                   checker_subject(conv->checker), quoted);
}

static void drop_blanks(Conversation *conv, size_t length)
{
    warn_of_blanks(conv);
    g_string_erase(conv->sock.input, 0, (gssize)length);
}

static gboolean await_input(Conversation *conv, gint64 deadline_ms, const char *prompt)
{
    LoggedSocket *sock = &conv->sock;
    if (sock->input->len > 0 || sock->has_ended ||
        sock_receive(sock, MIN(deadline_ms, monotonic_ms() + LIMIT_LAB_QUIET_MS)))
        return TRUE;
    if (prompt) {
        checker_prompt(conv->checker, "%s", prompt);
        conv->was_prompted = TRUE;
    }
    gint64 note_at_ms = monotonic_ms() + LIMIT_CHECK_PROBE_MS + 2 * conv->slowest_ms;
    if (conv->delay_note && note_at_ms < deadline_ms) {
        if (sock_receive(sock, note_at_ms))
            return TRUE;
        checker_prompt(conv->checker, "%s", (const char *)g_steal_pointer(&conv->delay_note));
    }
    return sock_receive(sock, deadline_ms);
}

static void await_quiet(Conversation *conv)
{
    while (sock_receive(&conv->sock, monotonic_ms() + LIMIT_HALF_PAIR_MS))
        continue;
}

ReceivedKind conv_receive_any(Conversation *conv, const char *prompt)
{
    checker_prompt(conv->checker, "%s", prompt);
    if (!await_input(conv, monotonic_ms() + conv->checker->timeout_ms, NULL))
        return RECEIVED_NOTHING;
    await_quiet(conv);
    conv->sent_last = FALSE;
    return conv->sock.input->len > 0 ? RECEIVED_MESSAGE : RECEIVED_EOF;
}

size_t conv_message_length(const Conversation *conv)
{
    const char *terminator = conv->script.dialect->terminator;
    const GString *input = conv->sock.input;
    return input->len - (g_str_has_suffix(input->str, terminator) ? strlen(terminator) : 0);
}

static Dialect *dialect_in_format(const Conversation *conv, const MoveFormat *format, int base)
{
    g_auto(DialectChanges) changes = {0};
    changes.phrases[PHRASE_CELLS] = dialect_cells_in_format(*format, base);
    changes.phrases[PHRASE_HOST_CELLS] =
        dialect_cells_in_format(move_format_for_reply(format), base);
    return changes.phrases[PHRASE_CELLS] ? dialect_changed(conv->script.dialect, &changes, NULL)
                                         : NULL;
}

static gboolean learn_format(Conversation *conv)
{
    await_quiet(conv);
    MoveFormat format;
    const char *move = conv->sock.input->str;
    if (!move_format_learn(&format, move, conv_message_length(conv),
                           conv->script.names[SIDE_CLIENT]))
        return FALSE;
    /* We asked for the top left, so a reading that makes it so is the likelier. */
    NumberingGuess guess = guess_start(format.n_digits);
    conv->n_digits = format.n_digits;
    conv->base =
        guess_move_of(&guess, 1, move_format_digits(&format, move)) == 0 || guess_base(&guess);
    g_autoptr(Dialect) likelier = dialect_in_format(conv, &format, conv->base);
    g_autoptr(Dialect) other = dialect_in_format(conv, &format, !conv->base);
    if (!likelier || !other)
        return FALSE;
    conv->other_reading = conv->script;
    conv->other_reading.dialect = g_steal_pointer(&other);
    dialect_unref(conv->script.dialect);
    conv->script.dialect = g_steal_pointer(&likelier);
    return TRUE;
}

static gboolean is_taken(const Script *script, const ParsedMessage *parsed)
{
    return parsed->status == PARSE_MESSAGE && script->stage == STAGE_MOVE &&
           parsed->choice != CHOICE_QUIT && board_refusal(&script->board, (Move)parsed->choice);
}

static gboolean rules_out(const Script *script, const ParsedMessage *parsed)
{
    return parsed->status == PARSE_UNEXPECTED || is_taken(script, parsed);
}

/* Drops a reading that the input rules out, unless it rules out both. */
static ParsedMessage read_input(Conversation *conv, const LabInput *input)
{
    ParsedMessage parsed = script_read(&conv->script, input);
    if (!conv->other_reading.dialect)
        return parsed;
    ParsedMessage other = script_read(&conv->other_reading, input);
    gboolean is_out = rules_out(&conv->script, &parsed);
    if (is_out == rules_out(&conv->other_reading, &other))
        return parsed;
    if (is_out) {
        Script wrong = conv->script;
        conv->script = conv->other_reading;
        conv->other_reading = wrong;
    }
    g_clear_pointer(&conv->other_reading.dialect, dialect_unref);
    return is_out ? other : parsed;
}

static LabInput input_of(const Conversation *conv, InputState input_state)
{
    const LoggedSocket *sock = &conv->sock;
    return (LabInput){sock->input->str, sock->input->len,
                      sock->has_ended ? INPUT_ENDED : input_state, sock->first_read};
}

/* A move that a close has cut off from its terminator was never read in time. Last words may do
 * without one. */
static gboolean lacks_terminator_at_close(const Conversation *conv)
{
    const GString *input = conv->sock.input;
    const char *terminator = conv->script.dialect->terminator;
    return conv->sock.has_ended && conv->script.stage == STAGE_MOVE && *terminator &&
           input->len > 0 && !memmem(input->str, input->len, terminator, strlen(terminator));
}

/* People are slow between messages, but never within one. */
static gint64 deadline_for_more(const Conversation *conv, gint64 deadline_ms)
{
    return conv->sock.input->len > 0 ? MIN(deadline_ms, monotonic_ms() + LIMIT_CHECK_PROBE_MS)
                                     : deadline_ms;
}

static ReceivedKind read_message(Conversation *conv, gint64 deadline_ms, ParsedMessage *parsed)
{
    LoggedSocket *sock = &conv->sock;
    for (InputState input_state = INPUT_OPEN; !sock_is_full(sock);) {
        LabInput input = input_of(conv, input_state);
        if (lacks_terminator_at_close(conv))
            break;
        *parsed = read_input(conv, &input);
        if (parsed->status == PARSE_MESSAGE)
            return is_taken(&conv->script, parsed) ? RECEIVED_TAKEN_CELL : RECEIVED_MESSAGE;
        if (parsed->status == PARSE_UNEXPECTED)
            break;
        if (parsed->status == PARSE_BLANK)
            drop_blanks(conv, parsed->length);
        else if (parsed->status == PARSE_AMBIGUOUS)
            input_state =
                sock_receive(sock, monotonic_ms() + LIMIT_LAB_QUIET_MS) ? INPUT_OPEN : INPUT_QUIET;
        else if (sock->has_ended)
            return RECEIVED_EOF;
        else if (monotonic_ms() > deadline_ms ||
                 !sock_receive(sock, deadline_for_more(conv, deadline_ms)))
            return sock->input->len > 0 ? RECEIVED_UNEXPECTED : RECEIVED_NOTHING;
    }
    return RECEIVED_UNEXPECTED;
}

Received conv_receive(Conversation *conv, gint64 timeout_ms, const char *prompt)
{
    gint64 start_ms = monotonic_ms();
    Received received = {.kind = RECEIVED_NOTHING};
    if (!await_input(conv, start_ms + timeout_ms, prompt))
        return received;
    gint64 waited_ms = monotonic_ms() - start_ms;
    conv->waited_ms = waited_ms;
    gboolean is_move = conv->script.stage == STAGE_MOVE;
    received.was_glued = conv->received_last && waited_ms < LIMIT_CHECK_GLANCE_MS &&
                         !*conv->script.dialect->terminator;
    if (is_move)
        conv->slowest_ms = MAX(conv->slowest_ms, waited_ms);
    if (is_move && conv->must_learn && conv->sock.input->len > 0) {
        conv->must_learn = !learn_format(conv);
        if (conv->must_learn)
            return (Received){.kind = RECEIVED_UNEXPECTED};
    }
    received.kind = read_message(conv, start_ms + timeout_ms, &received.parsed);
    return received;
}

/* In `auto`, a name that ends a line shows that every message will. */
static void take_line_end(Conversation *conv, const ParsedMessage *parsed)
{
    const char *end = conv->sock.input->str + parsed->name_start + parsed->name_length;
    if (*end != '\n' && *end != '\r')
        return;
    if (conv->script.dialect->is_auto) {
        DialectChanges changes = {.terminator = *end == '\r' ? "\r\n" : "\n"};
        Dialect *lined = dialect_changed(conv->script.dialect, &changes, NULL);
        dialect_unref(conv->script.dialect);
        conv->script.dialect = lined;
    } else if (!*conv->script.dialect->terminator) {
        warn_of_blanks(conv);
    }
}

void conv_accept(Conversation *conv, const Received *received)
{
    LabInput input = input_of(conv, INPUT_QUIET);
    if (conv->other_reading.dialect)
        script_advance(&conv->other_reading, script_read(&conv->other_reading, &input).choice);
    script_accept(&conv->script, &input, &received->parsed);
    if (received->parsed.has_name)
        take_line_end(conv, &received->parsed);
    g_string_erase(conv->sock.input, 0, (gssize)received->parsed.length);
    conv->sock.first_read = 0;
    conv->sent_last = FALSE;
    conv->received_last = TRUE;
}

ReceivedKind conv_expect_silence(Conversation *conv, gint64 duration_ms)
{
    LoggedSocket *sock = &conv->sock;
    gint64 deadline_ms = monotonic_ms() + duration_ms;
    conv->waited_ms = 0;
    do {
        size_t blanks = strspn(sock->input->str, " \t\r\n");
        if (blanks < sock->input->len)
            return RECEIVED_OUT_OF_TURN;
        if (blanks > 0)
            drop_blanks(conv, blanks);
    } while (monotonic_ms() <= deadline_ms && sock_receive(sock, deadline_ms));
    return sock->has_ended ? RECEIVED_EOF : RECEIVED_NOTHING;
}

gint64 conv_silence_ms(const Conversation *conv)
{
    if (conv->checker->silence_ms > 0)
        return conv->checker->silence_ms;
    return CLAMP(2 * conv->slowest_ms, LIMIT_CHECK_SHORTEST_WATCH_MS, LIMIT_CHECK_LONGEST_WATCH_MS);
}

static NumberingGuess guess_of(const Conversation *conv)
{
    NumberingGuess guess = guess_start(conv->n_digits);
    guess.boards[conv->base] = conv->script.board;
    guess.boards[!conv->base] = conv->other_reading.board;
    return guess;
}

int conv_safe_moves(const Conversation *conv, Move moves[GAME_MAX_MOVES])
{
    if (!conv->other_reading.dialect)
        return board_legal_moves(&conv->script.board, moves);
    NumberingGuess guess = guess_of(conv);
    MoveDigits replies[GAME_MAX_MOVES];
    int n_replies = guess_safe_replies(&guess, replies);
    /* A client that missed a line of one reading would pass for a sound one of the other. */
    int count = 0;
    for (int i = 0; i < n_replies; i++) {
        NumberingGuess next = guess;
        guess_play(&next, replies[i]);
        if (guess_count_finished(&next) != 1 || (count == 0 && i + 1 == n_replies))
            moves[count++] = guess_move_of(&guess, conv->base, replies[i]);
    }
    return count;
}

void conv_send(Conversation *conv, const char *message)
{
    gint64 pause_ms = conv->sent_at_ms + dialect_gap_ms(conv->script.dialect) - monotonic_ms();
    /* A host may reply before it has read, so its reply does not keep our messages apart. */
    if ((conv->sent_last || conv->checker->own_side == SIDE_CLIENT) && pause_ms > 0)
        g_usleep((gulong)pause_ms * G_TIME_SPAN_MILLISECOND);
    sock_send(&conv->sock, message);
    conv->sent_at_ms = monotonic_ms();
    conv->sent_last = TRUE;
    conv->received_last = FALSE;
}

void conv_say(Conversation *conv, int choice)
{
    if (conv->other_reading.dialect) {
        NumberingGuess guess = guess_of(conv);
        MoveDigits digits = guess_digits_of(&guess, conv->base, (Move)choice);
        script_advance(&conv->other_reading, guess_move_of(&guess, !conv->base, digits));
    }
    g_autofree char *message = script_say(&conv->script, choice);
    conv_send(conv, message);
}

gboolean conv_was_kept_waiting(const Conversation *conv)
{
    return conv->waited_ms >= SLOWEST_CRASH_MS;
}

gboolean conv_input_reads_as(const Conversation *conv, const Script *supposed, int choice)
{
    LabInput input = input_of(conv, INPUT_QUIET);
    ParsedMessage parsed = script_read(supposed, &input);
    return parsed.status == PARSE_MESSAGE && parsed.choice == choice &&
           parsed.length == input.length;
}

gboolean conv_is_a_move(const Conversation *conv, const char *bytes, size_t length)
{
    Script supposed = conv->script;
    supposed.stage = STAGE_MOVE;
    supposed.board = board_start(supposed.board.rules);
    if (script_sender(&supposed) == conv->checker->own_side)
        board_play(&supposed.board, 0);
    ParsedMessage parsed =
        script_read(&supposed, &(LabInput){bytes, length, .input_state = INPUT_ENDED});
    return parsed.status == PARSE_MESSAGE && parsed.choice != CHOICE_QUIT &&
           parsed.length == length;
}
