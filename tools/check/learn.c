/* Learns a client's dialect from guided clicks. The host's own moves need spellings before their
 * cells have been clicked. Where cells are numbered, two clicks give them all. Otherwise the host
 * can only play cells that it has seen, and the client must be restarted whenever it has none. */
#include "proto/lab/silence.h"
#include "tools/check/conversation.h"
#include "tools/check/name_marks.h"
#include "tools/check/saving.h"

#include <string.h>

#define N_SYMMETRIES 8
#define N_NUMBERINGS (2 * N_SYMMETRIES) /* From 0 and from 1. */

/* A corner shows what the cells count from, and the centre, our reply, is then the same however
 * the board is turned. An edge shows how it is turned. Our replies make a line soon. */
static const Move asking_order[DIALECT_CELLS] = {0, 1, 3, 5, 7, 8, 6, 2, 4};
static const Move playing_order[DIALECT_CELLS] = {4, 2, 6, 0, 1, 3, 5, 7, 8};

/* Once the cells are known, the client is to win, since some then wait for "Game Over". */
static const Move winning_order[DIALECT_CELLS] = {0, 1, 2, 3, 6, 4, 5, 7, 8};
static const Move losing_order[DIALECT_CELLS] = {8, 5, 7, 4, 6, 3, 2, 1, 0};

typedef struct {
    const Checker *checker;
    char *clicked[DIALECT_CELLS];
    GStrv numberings[N_NUMBERINGS]; /* Those that fit every click so far; the rest are NULL. */
    char *answers[2];               /* For `again` and `quit`. */
    char *name;
    Dialect *base;        /* With the terminator, if the client has shown one. */
    gboolean is_guessing; /* Our latest move had a spelling that no click has shown. */
    gboolean has_client_ending;
    GPtrArray *transcripts; /* One for each connection that no wrong guess of ours spoilt. */
} DialectLearner;

typedef enum {
    LEARN_CONTINUE,
    LEARN_RESTART,
    LEARN_DONE,
    LEARN_FAILED,
} LearnStep;

static Move turned(Move cell, int symmetry)
{
    int row = symmetry & 1 ? 2 - cell / 3 : cell / 3;
    int column = symmetry & 2 ? 2 - cell % 3 : cell % 3;
    return (Move)(symmetry & 4 ? column * 3 + row : row * 3 + column);
}

static void list_numberings(DialectLearner *learner, const char *move)
{
    MoveFormat format;
    if (!move_format_learn(&format, move, strlen(move), learner->name))
        return;
    for (int i = 0; i < N_NUMBERINGS; i++) {
        g_auto(GStrv) cells = dialect_cells_in_format(format, i / N_SYMMETRIES);
        if (!cells)
            return;
        learner->numberings[i] = g_new0(char *, DIALECT_CELLS + 1);
        for (Move cell = 0; cell < DIALECT_CELLS; cell++)
            learner->numberings[i][cell] = g_strdup(cells[turned(cell, i % N_SYMMETRIES)]);
    }
}

/* A NULL spelling drops them all. */
static void filter_numberings(DialectLearner *learner, Move cell, const char *spelling)
{
    for (int i = 0; i < N_NUMBERINGS; i++) {
        if (learner->numberings[i] && g_strcmp0(learner->numberings[i][cell], spelling) != 0)
            g_clear_pointer(&learner->numberings[i], g_strfreev);
    }
}

/* As clicked, or as every numbering that is left has it; else NULL. */
static const char *spelling_of(const DialectLearner *learner, Move cell)
{
    const char *agreed = NULL;
    for (int i = 0; i < N_NUMBERINGS && !learner->clicked[cell]; i++) {
        if (!learner->numberings[i])
            continue;
        if (agreed && !g_str_equal(agreed, learner->numberings[i][cell]))
            return NULL;
        agreed = learner->numberings[i][cell];
    }
    return learner->clicked[cell] ?: agreed;
}

static gboolean knows_all_cells(const DialectLearner *learner)
{
    for (Move cell = 0; cell < DIALECT_CELLS; cell++) {
        if (!spelling_of(learner, cell))
            return FALSE;
    }
    return TRUE;
}

/* Makes a dialect phrase: the name becomes {name} or {host}, and the host's x becomes an o. */
static char *phrase_for(const DialectLearner *learner, const char *spelling, LabSide side)
{
    char *text = name_marks_put(spelling, SIDE_CLIENT, learner->name, "");
    if (side == SIDE_CLIENT)
        return text;
    GString *own = g_string_new(text);
    g_free(text);
    g_string_replace(own, DIALECT_NAME_MARK, DIALECT_HOST_MARK, 0);
    MoveFormat format;
    if (move_format_learn(&format, own->str, own->len, ""))
        memcpy(own->str, move_format_for_reply(&format).text, own->len);
    return g_string_free(own, FALSE);
}

/* A match that starts with every cell known is the client's to win. */
static gboolean lets_client_win(const DialectLearner *learner)
{
    return learner->answers[0] && knows_all_cells(learner) && !learner->has_client_ending;
}

static LearnStep give_up(DialectLearner *learner, const Conversation *conv, const char *text,
                         const char *hint)
{
    learner->checker->report->cut_short = "the dialect could not be learnt";
    report_problem(learner->checker->report, CHECK_SAVED, STATUS_FAIL, conv ? &conv->sock : NULL,
                   hint, "%s", text);
    return LEARN_FAILED;
}

static LearnStep on_client_lost(DialectLearner *learner, const Conversation *conv,
                                ReceivedKind kind)
{
    if (learner->is_guessing) {
        /* Its cells only looked numbered, as A1 does. */
        filter_numberings(learner, 0, NULL);
        return LEARN_RESTART;
    }
    Silence silence = {&conv->script, conv->sock.input->len,
                       .n_finished = learner->answers[0] != NULL,
                       .has_closed = kind == RECEIVED_EOF};
    g_autofree char *hint = g_strconcat(
        silence_advice(&silence).change,
        ". If it plays well against a host of its own, learn from the two together, with "
        "noughts-check between --save-dialect",
        NULL);
    return give_up(learner, conv,
                   kind == RECEIVED_NOTHING ? "it sent nothing in time"
                   : kind == RECEIVED_EOF
                       ? "it closed the connection"
                       : "it sent a message that the checker did not expect at that point",
                   hint);
}

/* NULL, with the outcome in `step`, unless a message of text comes. */
static char *receive_text(DialectLearner *learner, Conversation *conv, const char *prompt,
                          LearnStep *step)
{
    ReceivedKind kind = conv_receive_any(conv, prompt);
    GString *input = conv->sock.input;
    if (kind != RECEIVED_MESSAGE) {
        *step = on_client_lost(learner, conv, kind);
        return NULL;
    }
    if (!g_utf8_validate_len(input->str, input->len, NULL)) {
        *step = give_up(learner, conv, "it sent bytes that are not text",
                        "send plain text, with str.encode()");
        return NULL;
    }
    /* Whatever it adds to a move arrives with it, and is left for the script. */
    g_autofree char *text = g_strndup(input->str, conv_message_length(conv));
    const char *added = dialect_phrases(conv->script.dialect, PHRASE_AFTER_MOVE)[0];
    char *rest = added ? strstr(text, added) : NULL;
    g_string_erase(input, 0, rest ? rest - text : -1);
    if (rest)
        *rest = '\0';
    learner->is_guessing = FALSE;
    return g_steal_pointer(&text);
}

static Move cell_to_ask_for(const DialectLearner *learner, const Board *board)
{
    Move fallback = MOVE_NONE;
    for (int i = 0; i < DIALECT_CELLS; i++) {
        Move cell = (lets_client_win(learner) ? winning_order : asking_order)[i];
        if (board_refusal(board, cell))
            continue;
        if (!learner->clicked[cell] || lets_client_win(learner))
            return cell;
        fallback = fallback == MOVE_NONE ? cell : fallback;
    }
    return fallback;
}

static LearnStep receive_click(DialectLearner *learner, Conversation *conv)
{
    Move cell = cell_to_ask_for(learner, &conv->script.board);
    gboolean is_first_guess =
        learner->is_guessing && conv->script.board.n_moves == 2 && !learner->answers[0];
    g_autofree char *prompt = g_strdup_printf(
        "Click the %s cell.%s", cell_description(cell),
        is_first_guess ? " If the centre shows no move, close your client instead." : "");
    LearnStep step = LEARN_CONTINUE;
    g_autofree char *text = receive_text(learner, conv, prompt, &step);
    if (!text)
        return step;
    for (Move other = 0; other < DIALECT_CELLS; other++) {
        if (learner->clicked[other] &&
            g_str_equal(learner->clicked[other], text) != (other == cell))
            return give_up(learner, conv, "it did not always send the same text for the same cell",
                           "click exactly the cell asked for; a move must name one cell, in the "
                           "same words each time");
    }
    if (!learner->clicked[asking_order[0]])
        list_numberings(learner, text);
    filter_numberings(learner, cell, text);
    g_free(learner->clicked[cell]);
    learner->clicked[cell] = g_steal_pointer(&text);
    script_advance(&conv->script, cell);
    return LEARN_CONTINUE;
}

static LearnStep reply(DialectLearner *learner, Conversation *conv)
{
    for (int i = 0; i < DIALECT_CELLS; i++) {
        Move cell = (lets_client_win(learner) ? losing_order : playing_order)[i];
        if (board_refusal(&conv->script.board, cell) || !spelling_of(learner, cell))
            continue;
        g_autofree char *phrase = phrase_for(learner, spelling_of(learner, cell), SIDE_HOST);
        g_autofree char *filled = script_fill(&conv->script, phrase);
        g_autofree char *message = g_strconcat(filled, learner->base->terminator, NULL);
        conv_send(conv, message);
        script_advance(&conv->script, cell);
        learner->is_guessing = !learner->clicked[cell];
        return LEARN_CONTINUE;
    }
    return LEARN_RESTART;
}

static LearnStep receive_answer(DialectLearner *learner, Conversation *conv)
{
    learner->has_client_ending |= board_last_mover(&conv->script.board) == SEAT_FIRST;
    gboolean quits = learner->answers[0] && knows_all_cells(learner) && learner->has_client_ending;
    LearnStep step = LEARN_CONTINUE;
    char *text = receive_text(learner, conv,
                              quits ? "The match is over. Choose not to play again."
                                    : "The match is over. Choose to play again.",
                              &step);
    if (!text)
        return step;
    g_free(learner->answers[quits]);
    learner->answers[quits] = text;
    script_advance(&conv->script, quits ? CHOICE_QUIT : CHOICE_AGAIN);
    return quits ? LEARN_DONE : LEARN_CONTINUE;
}

static LearnStep receive_fixed_message(DialectLearner *learner, Conversation *conv)
{
    gboolean is_name = conv->script.stage == STAGE_NAME;
    Received received = conv_receive(conv, learner->checker->timeout_ms,
                                     is_name ? "Enter a name, the same one each time." : NULL);
    if (received.kind != RECEIVED_MESSAGE)
        return on_client_lost(learner, conv, received.kind);
    conv_accept(conv, &received);
    if (is_name) {
        g_free(learner->name);
        learner->name = g_strdup(conv->script.names[SIDE_CLIENT] ?: "");
        dialect_unref(learner->base);
        learner->base = dialect_ref(conv->script.dialect);
    }
    return LEARN_CONTINUE;
}

static LearnStep take_step(DialectLearner *learner, Conversation *conv)
{
    ScriptStage stage = conv->script.stage;
    if (stage == STAGE_MOVE)
        return conv_is_our_turn(conv) ? reply(learner, conv) : receive_click(learner, conv);
    if (stage == STAGE_ANSWER)
        return receive_answer(learner, conv);
    if (!conv_is_our_turn(conv))
        return receive_fixed_message(learner, conv);
    conv_say(conv, CHOICE_NONE);
    return LEARN_CONTINUE;
}

static LearnStep take_connection(DialectLearner *learner)
{
    int fd = checker_connect_and_report(learner->checker);
    if (fd < 0)
        return LEARN_FAILED;
    g_auto(Conversation) conv;
    conv_init(&conv, learner->checker, fd);
    conv.sock.record = transcript_new();
    g_ptr_array_add(learner->transcripts, conv.sock.record);
    learner->is_guessing = FALSE;
    LearnStep step = LEARN_CONTINUE;
    while (step == LEARN_CONTINUE)
        step = take_step(learner, &conv);
    if (step == LEARN_RESTART && learner->is_guessing)
        g_ptr_array_remove(learner->transcripts, conv.sock.record);
    return step;
}

static GStrv list_of(char *text)
{
    GStrv list = g_new0(char *, 2);
    list[0] = text;
    return list;
}

static void save(DialectLearner *learner, const char *path)
{
    g_auto(DialectChanges) changes = {0};
    changes.phrases[PHRASE_AGAIN] = list_of(phrase_for(learner, learner->answers[0], SIDE_CLIENT));
    changes.phrases[PHRASE_QUIT] = list_of(phrase_for(learner, learner->answers[1], SIDE_CLIENT));
    GStrv cells = changes.phrases[PHRASE_CELLS] = g_new0(char *, DIALECT_CELLS + 1);
    GStrv host_cells = changes.phrases[PHRASE_HOST_CELLS] = g_new0(char *, DIALECT_CELLS + 1);
    for (Move cell = 0; cell < DIALECT_CELLS; cell++) {
        cells[cell] = phrase_for(learner, spelling_of(learner, cell), SIDE_CLIENT);
        host_cells[cell] = phrase_for(learner, spelling_of(learner, cell), SIDE_HOST);
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Dialect) valid = dialect_changed(learner->base, &changes, &error);
    g_autofree char *text = dialect_text(learner->base, &changes);
    for (guint i = 0; !error && i < learner->transcripts->len; i++) {
        if (dialect_fits(valid, learner->transcripts->pdata[i], &error))
            continue;
        g_prefix_error(&error, "no file was written: ");
        give_up(learner, NULL, error->message,
                "a dialect has the same messages in every match. If your client sends more than "
                "names, moves and answers, use noughts-check between --save-dialect");
        return;
    }
    if (valid && g_file_set_contents(path, text, -1, &error)) {
        g_autofree char *done = g_strdup_printf("wrote %s; use it with --dialect", path);
        report_pass(learner->checker->report, CHECK_SAVED, done);
        return;
    }
    checker_prompt(learner->checker, "This is what was learnt:\n%s", text);
    give_up(learner, NULL, error->message, "save the text above by hand, and correct it there");
}

static void learner_clear(DialectLearner *learner)
{
    for (Move cell = 0; cell < DIALECT_CELLS; cell++)
        g_free(learner->clicked[cell]);
    filter_numberings(learner, 0, NULL);
    g_free(learner->answers[0]);
    g_free(learner->answers[1]);
    g_free(learner->name);
    dialect_unref(learner->base);
    g_ptr_array_unref(learner->transcripts);
}

void learn_dialect(const Checker *checker, const char *path)
{
    DialectLearner learner = {.checker = checker,
                              .name = g_strdup(""),
                              .base = dialect_ref(checker->dialect),
                              .transcripts =
                                  g_ptr_array_new_with_free_func((GDestroyNotify)transcript_free)};
    LearnStep step = LEARN_CONTINUE;
    /* Each restart follows a click that was new, so there are few. */
    while ((step = take_connection(&learner)) == LEARN_RESTART)
        checker_prompt(checker, "The checker does not yet know how to write a move of its own. "
                                "Restart your client, and connect again.");
    if (step == LEARN_DONE)
        save(&learner, path);
    learner_clear(&learner);
}
