/* The host's own moves need spellings before their cells have been clicked. Where cells are
 * numbered, two clicks give them all. Otherwise the host can only play cells that it has seen, and
 * the client must be restarted whenever it has none. */
#include "tools/check/learn.h"

#include "tools/check/dialect_text.h"
#include "tools/check/talk.h"

#include <string.h>

#define N_SYMMETRIES 8
#define N_NUMBERINGS (2 * N_SYMMETRIES) /* From 0 and from 1. */

/* A corner shows what the cells count from, and the centre, our reply, is then the same however
 * the board is turned. An edge shows how it is turned. Our replies make a line soon. */
static const Move asking_order[DIALECT_CELLS] = {0, 1, 3, 5, 7, 8, 6, 2, 4};
static const Move playing_order[DIALECT_CELLS] = {4, 2, 6, 0, 1, 3, 5, 7, 8};

typedef struct {
    const Visit *visit;
    char *clicked[DIALECT_CELLS];
    GStrv numberings[N_NUMBERINGS]; /* Those that fit every click so far; the rest are NULL. */
    char *answers[2];               /* For `again` and `quit`. */
    char *name;
    Dialect *base;        /* With the terminator, if the client has shown one. */
    gboolean is_guessing; /* Our latest move had a spelling that no click has shown. */
} Lesson;

typedef enum {
    TURN_ON,
    TURN_RESTART,
    TURN_DONE,
    TURN_FAILED,
} Turn;

static Move turned(Move cell, int symmetry)
{
    int row = symmetry & 1 ? 2 - cell / 3 : cell / 3;
    int column = symmetry & 2 ? 2 - cell % 3 : cell % 3;
    return (Move)(symmetry & 4 ? column * 3 + row : row * 3 + column);
}

static void suppose_numberings(Lesson *lesson, const char *move)
{
    Form form;
    if (!form_learn(&form, move, strlen(move), lesson->name))
        return;
    for (int i = 0; i < N_NUMBERINGS; i++) {
        g_auto(GStrv) cells = dialect_cells_in_form(form, i / N_SYMMETRIES);
        if (!cells)
            return;
        lesson->numberings[i] = g_new0(char *, DIALECT_CELLS + 1);
        for (Move cell = 0; cell < DIALECT_CELLS; cell++)
            lesson->numberings[i][cell] = g_strdup(cells[turned(cell, i % N_SYMMETRIES)]);
    }
}

/* A NULL spelling drops them all. */
static void sift_numberings(Lesson *lesson, Move cell, const char *spelling)
{
    for (int i = 0; i < N_NUMBERINGS; i++) {
        if (lesson->numberings[i] && g_strcmp0(lesson->numberings[i][cell], spelling) != 0)
            g_clear_pointer(&lesson->numberings[i], g_strfreev);
    }
}

/* As clicked, or as every numbering that is left has it; else NULL. */
static const char *spelling_of(const Lesson *lesson, Move cell)
{
    const char *agreed = NULL;
    for (int i = 0; i < N_NUMBERINGS && !lesson->clicked[cell]; i++) {
        if (!lesson->numberings[i])
            continue;
        if (agreed && !g_str_equal(agreed, lesson->numberings[i][cell]))
            return NULL;
        agreed = lesson->numberings[i][cell];
    }
    return lesson->clicked[cell] ?: agreed;
}

static gboolean knows_all_cells(const Lesson *lesson)
{
    for (Move cell = 0; cell < DIALECT_CELLS; cell++) {
        if (!spelling_of(lesson, cell))
            return FALSE;
    }
    return TRUE;
}

/* With the mover's name as a mark, and for the host with its x as an o. */
static char *phrase_for(const Lesson *lesson, const char *spelling, Side side)
{
    GString *text = g_string_new(spelling);
    if (strlen(lesson->name) >= FORM_TELLING_NAME_BYTES)
        g_string_replace(text, lesson->name,
                         side == SIDE_HOST ? DIALECT_HOST_MARK : DIALECT_NAME_MARK, 0);
    Form form;
    if (side == SIDE_HOST && form_learn(&form, text->str, text->len, ""))
        memcpy(text->str, form_for_reply(&form).text, text->len);
    return g_string_free(text, FALSE);
}

static Turn give_up(Lesson *lesson, const Talk *talk, const char *text, const char *hint)
{
    report_trouble(lesson->visit->report, CHECK_SAVED, STATUS_FAIL, talk ? &talk->wire : NULL, hint,
                   "%s", text);
    return TURN_FAILED;
}

static Turn lose_client(Lesson *lesson, const Talk *talk, HearingKind kind)
{
    if (lesson->is_guessing) {
        /* Its cells only looked numbered, as A1 does. */
        sift_numberings(lesson, 0, NULL);
        return TURN_RESTART;
    }
    return give_up(lesson, talk,
                   kind == HEARING_SILENCE  ? "it sent nothing in time"
                   : kind == HEARING_CLOSED ? "it closed the connection"
                                            : "it sent a message that the checker cannot place",
                   "if it needs a greeting or other messages, put those in a file with any cells, "
                   "and give that as --dialect: see noughts-dialect(5)");
}

/* NULL, with the outcome in `turn`, unless a message of text comes. */
static char *hear_text(Lesson *lesson, Talk *talk, const char *prompt, Turn *turn)
{
    HearingKind kind = talk_hear_any(talk, prompt);
    GString *input = talk->wire.input;
    if (kind != HEARING_MESSAGE) {
        *turn = lose_client(lesson, talk, kind);
        return NULL;
    }
    if (!g_utf8_validate_len(input->str, input->len, NULL)) {
        *turn = give_up(lesson, talk, "it sent bytes that are not text",
                        "send plain text, with str.encode()");
        return NULL;
    }
    /* Whatever it adds to a move arrives with it, and is left for the script. */
    g_autofree char *text = g_strndup(input->str, talk_message_length(talk));
    const char *added = dialect_phrases(talk->script.dialect, PHRASE_AFTER_MOVE)[0];
    char *rest = added ? strstr(text, added) : NULL;
    g_string_erase(input, 0, rest ? rest - text : -1);
    if (rest)
        *rest = '\0';
    lesson->is_guessing = FALSE;
    return g_steal_pointer(&text);
}

static Move cell_to_ask_for(const Lesson *lesson, const Board *board)
{
    Move fallback = MOVE_NONE;
    for (int i = 0; i < DIALECT_CELLS; i++) {
        Move cell = asking_order[i];
        if (board_refusal(board, cell))
            continue;
        if (!lesson->clicked[cell])
            return cell;
        fallback = fallback == MOVE_NONE ? cell : fallback;
    }
    return fallback;
}

static Turn hear_click(Lesson *lesson, Talk *talk)
{
    Move cell = cell_to_ask_for(lesson, &talk->script.board);
    gboolean is_first_guess =
        lesson->is_guessing && talk->script.board.n_moves == 2 && !lesson->answers[0];
    g_autofree char *prompt = g_strdup_printf(
        "Click the %s cell.%s", visit_cell_name(cell),
        is_first_guess ? " If the centre shows no move, close your client instead." : "");
    Turn turn = TURN_ON;
    g_autofree char *text = hear_text(lesson, talk, prompt, &turn);
    if (!text)
        return turn;
    for (Move other = 0; other < DIALECT_CELLS; other++) {
        if (lesson->clicked[other] && g_str_equal(lesson->clicked[other], text) != (other == cell))
            return give_up(lesson, talk, "its spelling of the cells is not fixed",
                           "click exactly the cell asked for; a move must name one cell, in the "
                           "same words each time");
    }
    if (!lesson->clicked[asking_order[0]])
        suppose_numberings(lesson, text);
    sift_numberings(lesson, cell, text);
    g_free(lesson->clicked[cell]);
    lesson->clicked[cell] = g_steal_pointer(&text);
    script_advance(&talk->script, cell);
    return TURN_ON;
}

static Turn reply(Lesson *lesson, Talk *talk)
{
    for (int i = 0; i < DIALECT_CELLS; i++) {
        Move cell = playing_order[i];
        if (board_refusal(&talk->script.board, cell) || !spelling_of(lesson, cell))
            continue;
        g_autofree char *phrase = phrase_for(lesson, spelling_of(lesson, cell), SIDE_HOST);
        g_autofree char *filled = script_fill(&talk->script, phrase);
        g_autofree char *message = g_strconcat(filled, dialect_terminator(lesson->base), NULL);
        talk_send(talk, message);
        script_advance(&talk->script, cell);
        lesson->is_guessing = !lesson->clicked[cell];
        return TURN_ON;
    }
    return TURN_RESTART;
}

static Turn hear_answer(Lesson *lesson, Talk *talk)
{
    gboolean quits = lesson->answers[0] && knows_all_cells(lesson);
    Turn turn = TURN_ON;
    char *text = hear_text(lesson, talk,
                           quits ? "The match is over. Choose not to play again."
                                 : "The match is over. Choose to play again.",
                           &turn);
    if (!text)
        return turn;
    g_free(lesson->answers[quits]);
    lesson->answers[quits] = text;
    script_advance(&talk->script, quits ? CHOICE_QUIT : CHOICE_AGAIN);
    return quits ? TURN_DONE : TURN_ON;
}

static Turn hear_fixed_message(Lesson *lesson, Talk *talk)
{
    gboolean is_name = talk->script.stage == STAGE_NAME;
    Hearing hearing = talk_hear(talk, lesson->visit->timeout_ms,
                                is_name ? "Enter a name, the same one each time." : NULL);
    if (hearing.kind != HEARING_MESSAGE)
        return lose_client(lesson, talk, hearing.kind);
    talk_accept(talk, &hearing);
    if (is_name) {
        g_free(lesson->name);
        lesson->name = g_strdup(talk->script.names[SIDE_CLIENT] ?: "");
        dialect_unref(lesson->base);
        lesson->base = dialect_ref(talk->script.dialect);
    }
    return TURN_ON;
}

static Turn take_turn(Lesson *lesson, Talk *talk)
{
    Stage stage = talk->script.stage;
    if (stage == STAGE_MOVE)
        return talk_is_ours(talk) ? reply(lesson, talk) : hear_click(lesson, talk);
    if (stage == STAGE_ANSWER)
        return hear_answer(lesson, talk);
    if (!talk_is_ours(talk))
        return hear_fixed_message(lesson, talk);
    talk_say(talk, CHOICE_NONE);
    return TURN_ON;
}

static Turn take_connection(Lesson *lesson)
{
    int fd = visit_open_checked(lesson->visit);
    if (fd < 0)
        return TURN_FAILED;
    g_auto(Talk) talk;
    talk_init(&talk, lesson->visit, fd);
    lesson->is_guessing = FALSE;
    Turn turn = TURN_ON;
    while (turn == TURN_ON)
        turn = take_turn(lesson, &talk);
    return turn;
}

static GStrv list_of(char *text)
{
    GStrv list = g_new0(char *, 2);
    list[0] = text;
    return list;
}

static void save(Lesson *lesson, const char *path)
{
    g_auto(Changes) changes = {0};
    changes.phrases[PHRASE_AGAIN] = list_of(phrase_for(lesson, lesson->answers[0], SIDE_CLIENT));
    changes.phrases[PHRASE_QUIT] = list_of(phrase_for(lesson, lesson->answers[1], SIDE_CLIENT));
    GStrv cells = changes.phrases[PHRASE_CELLS] = g_new0(char *, DIALECT_CELLS + 1);
    GStrv host_cells = changes.phrases[PHRASE_HOST_CELLS] = g_new0(char *, DIALECT_CELLS + 1);
    for (Move cell = 0; cell < DIALECT_CELLS; cell++) {
        cells[cell] = phrase_for(lesson, spelling_of(lesson, cell), SIDE_CLIENT);
        host_cells[cell] = phrase_for(lesson, spelling_of(lesson, cell), SIDE_HOST);
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Dialect) valid = dialect_changed(lesson->base, &changes, &error);
    g_autofree char *text = dialect_text(lesson->base, &changes);
    if (valid && g_file_set_contents(path, text, -1, &error)) {
        g_autofree char *done = g_strdup_printf("wrote %s; use it with --dialect", path);
        report_pass(lesson->visit->report, CHECK_SAVED, done);
        return;
    }
    visit_tell(lesson->visit, "This is what was learnt:\n%s", text);
    give_up(lesson, NULL, error->message, "save the text above by hand, and correct it there");
}

static void lesson_clear(Lesson *lesson)
{
    for (Move cell = 0; cell < DIALECT_CELLS; cell++)
        g_free(lesson->clicked[cell]);
    sift_numberings(lesson, 0, NULL);
    g_free(lesson->answers[0]);
    g_free(lesson->answers[1]);
    g_free(lesson->name);
    dialect_unref(lesson->base);
}

void learn_dialect(const Visit *visit, const char *path)
{
    Lesson lesson = {.visit = visit, .name = g_strdup(""), .base = dialect_ref(visit->dialect)};
    Turn turn = TURN_ON;
    /* Each restart follows a click that was new, so there are few. */
    while ((turn = take_connection(&lesson)) == TURN_RESTART)
        visit_tell(visit, "The checker cannot spell a move of its own yet. Restart your client, "
                          "and connect again.");
    if (turn == TURN_DONE)
        save(&lesson, path);
    lesson_clear(&lesson);
}
