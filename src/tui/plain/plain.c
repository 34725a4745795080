#include "tui/plain/plain.h"

#include "base/text.h"
#include "games/board_text.h"
#include "tui/plain/board_words.h"
#include "tui/plain/line_reader.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Ui ui;
    LineReader input;
    gboolean is_terminal; /* Input comes from a terminal. */
    char *open_prompt;    /* The cursor stands after it; or NULL. */
    char *last_wait;      /* The last "waiting" line, until something changes; or NULL. */
    gboolean wants_words; /* For each board, in place of its drawing. */
    gboolean has_shown_board;
    gboolean has_explained;
} PlainUi;

static void flush(PlainUi *plain)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return;
    /* That nobody reads us any more, as after `| head`, is no failure. */
    if (errno != EPIPE && !plain->ui.is_stopping) {
        g_autofree char *why = g_strdup_printf("cannot write the output: %s", g_strerror(errno));
        ui_fail(&plain->ui, why);
    }
    plain->ui.is_stopping = TRUE;
}

static void close_prompt(PlainUi *plain)
{
    if (plain->open_prompt)
        putchar('\n');
    g_clear_pointer(&plain->open_prompt, g_free);
}

G_GNUC_PRINTF(2, 3) static void say(PlainUi *plain, const char *format, ...)
{
    close_prompt(plain);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    flush(plain);
}

/* Frees the text, and says nothing for NULL. */
static void say_owned(PlainUi *plain, char *text)
{
    if (text)
        say(plain, "%s", text);
    g_free(text);
}

static void show_board(PlainUi *plain, const Board *board)
{
    if (plain->wants_words)
        say_owned(plain, board_words(board));
    else
        say(plain, "\n%s", board_text(board, "  ").text);
    plain->has_shown_board = TRUE;
    const UiState *state = &plain->ui.state;
    g_autofree char *first = ui_state_clock(state, SEAT_FIRST);
    g_autofree char *second = ui_state_clock(state, SEAT_SECOND);
    if (first)
        say(plain, "Clocks: %s %s, %s %s.", state->match.names[SEAT_FIRST], first,
            state->match.names[SEAT_SECOND], second);
}

static void announce_match(PlainUi *plain)
{
    const UiState *state = &plain->ui.state;
    const Match *match = &state->match;
    g_autofree char *number = g_strdup_printf(", match %" G_GUINT64_FORMAT, match->id);
    say(plain, "%s%s: %s (X) against %s (O).", match->board.rules->title,
        state->has_public_id ? number : "", match->names[SEAT_FIRST], match->names[SEAT_SECOND]);
}

static void update(Ui *ui, UiChange change)
{
    PlainUi *plain = (PlainUi *)ui;
    const UiState *state = &ui->state;
    if (change != CHANGE_NOTE)
        g_clear_pointer(&plain->last_wait, g_free);
    if (change == CHANGE_START || change == CHANGE_MOVE || change == CHANGE_REWIND)
        plain->has_shown_board = FALSE;

    switch (change) {
    case CHANGE_PAGE:
        say_owned(plain, g_strjoin("\n", state->title, state->body, NULL));
        break;
    case CHANGE_NOTE:
        say(plain, "%s", state->note);
        break;
    case CHANGE_START:
        announce_match(plain);
        break;
    case CHANGE_MOVE:
        say_owned(plain, ui_state_describe_move(state, state->match.board.n_moves - 1));
        break;
    case CHANGE_REWIND:
        break;
    case CHANGE_OVER:
        if (!plain->has_shown_board)
            show_board(plain, &state->match.board);
        say_owned(plain, ui_state_headline(state));
        say_owned(plain, ui_state_review_summary(state));
        break;
    }
}

gboolean plain_is_quit(const char *line)
{
    return g_ascii_strcasecmp(line, "q") == 0 || g_ascii_strcasecmp(line, "quit") == 0;
}

char *plain_prompt(Ui *ui, const char *prompt)
{
    PlainUi *plain = (PlainUi *)ui;
    if (g_strcmp0(plain->open_prompt, prompt) != 0) {
        close_prompt(plain);
        plain->open_prompt = g_strdup(prompt);
        fputs(prompt, stdout);
        flush(plain);
    }
    char *line = NULL;
    while (!(line = line_reader_take(&plain->input))) {
        ui->is_stopping |= line_reader_at_eof(&plain->input);
        if (!ui_sleep(ui, TRUE))
            return NULL;
    }
    g_clear_pointer(&plain->open_prompt, g_free);
    g_clear_pointer(&plain->last_wait, g_free);
    /* No terminal has echoed it, and the output should still read as a conversation. */
    if (!plain->is_terminal)
        say_owned(plain, text_escape(line, -1));
    return line;
}

/* Returns the line in lower case; or NULL, with what to answer instead. */
static char *prompt_for_word(PlainUi *plain, const char *prompt, Answer *instead)
{
    g_autofree char *line = plain_prompt(&plain->ui, prompt);
    *instead = (Answer){.kind = line ? ANSWER_QUIT : ANSWER_NONE};
    return line && !plain_is_quit(line) ? g_ascii_strdown(line, -1) : NULL;
}

static void explain_moves(PlainUi *plain, const Question *question)
{
    const GameRules *rules = plain->ui.state.match.board.rules;
    say(plain, "%s\nA move is %s.", rules->summary, rules->move_help);
    say(plain, "You can also type board (to hear it in words), help%s or quit.",
        question->may_resign ? ", resign" : "");
    plain->has_explained = TRUE;
}

/* Whether the line was board or help. */
static gboolean run_info_command(PlainUi *plain, const Question *question, const char *line)
{
    if (g_ascii_strcasecmp(line, "board") == 0)
        say_owned(plain, board_words(&plain->ui.state.match.board));
    else if (g_ascii_strcasecmp(line, "help") == 0)
        explain_moves(plain, question);
    else
        return FALSE;
    return TRUE;
}

/* A person may give commands while waiting. Any other line answers a question still to come. */
static AnswerKind listen_while_waiting(PlainUi *plain, const Question *question, gboolean is_live)
{
    gboolean listens = plain->is_terminal || question->ends_with_input;
    gboolean takes_commands = plain->is_terminal && is_live;
    while (TRUE) {
        g_autofree char *next = listens ? line_reader_peek(&plain->input) : NULL;
        if (next && plain_is_quit(next))
            return ANSWER_QUIT;
        if (listens && line_reader_at_eof(&plain->input)) {
            if (!plain->is_terminal)
                say(plain, "The input has ended, so there is nobody here to play.");
            return ANSWER_QUIT;
        }
        gboolean resigns = next && question->may_resign && g_ascii_strcasecmp(next, "resign") == 0;
        if (takes_commands && next &&
            (resigns || !*next || run_info_command(plain, question, next))) {
            g_free(line_reader_take(&plain->input));
            if (resigns)
                return ANSWER_RESIGN;
        } else if (!ui_sleep(&plain->ui, listens && !next)) {
            return ANSWER_NONE;
        }
    }
}

/* The end of input is no reason to stop: a service or a cron job has none. */
static AnswerKind listen_for_quit(PlainUi *plain)
{
    while (TRUE) {
        g_autofree char *line = line_reader_take(&plain->input);
        if (line && plain_is_quit(line))
            return ANSWER_QUIT;
        /* The next line may have been read with this one. */
        if (line)
            g_main_context_wakeup(NULL);
        if (!ui_sleep(&plain->ui, !line_reader_at_eof(&plain->input)))
            return ANSWER_NONE;
    }
}

static Answer ask_nothing(PlainUi *plain, const Question *question)
{
    const UiState *state = &plain->ui.state;
    gboolean is_live = state->has_match && match_turn(&state->match) != SEAT_NONE;
    if (is_live && state->seat == SEAT_NONE && !plain->has_shown_board)
        show_board(plain, &state->match.board);
    gboolean awaits_move = is_live && match_turn(&state->match) != state->seat;
    g_autofree char *text =
        awaits_move && !question->text ? ui_state_headline(state) : g_strdup(question->text);
    if (text && g_strcmp0(text, plain->last_wait) != 0) {
        say(plain, "%s", text);
        g_free(plain->last_wait);
        plain->last_wait = g_steal_pointer(&text);
    }
    if (question->is_last && !plain->is_terminal)
        return (Answer){.kind = listen_for_quit(plain)};
    return (Answer){.kind = listen_while_waiting(plain, question, is_live)};
}

static Answer ask_move(PlainUi *plain, const Question *question)
{
    const UiState *state = &plain->ui.state;
    const Board *board = &state->match.board;
    if (!plain->has_explained)
        explain_moves(plain, question);
    if (!plain->has_shown_board)
        show_board(plain, board);
    g_autofree char *headline = ui_state_headline(state);
    g_autofree char *time_left = ui_state_time_left(state);
    g_autofree char *prompt = time_left ? g_strdup_printf("%s Move (%s): ", headline, time_left)
                                        : g_strdup_printf("%s Move: ", headline);
    while (TRUE) {
        Answer instead;
        g_autofree char *word = prompt_for_word(plain, prompt, &instead);
        if (!word)
            return instead;
        Move move = game_find_move(board->rules, word);
        const char *refusal = board_refusal(board, move);
        if (!refusal)
            return (Answer){ANSWER_GIVEN, move};
        if (question->may_resign && g_str_equal(word, "resign"))
            return (Answer){.kind = ANSWER_RESIGN};
        if (run_info_command(plain, question, word))
            continue;
        if (move == MOVE_NONE)
            say(plain, "That is not a legal move: a move is %s.", board->rules->move_help);
        else
            say(plain, "That is not a legal move: %s.", refusal);
    }
}

static Answer ask_yes_no(PlainUi *plain, const Question *question)
{
    g_autofree char *prompt = g_strdup_printf("%s (y/n): ", question->text);
    while (TRUE) {
        Answer instead;
        g_autofree char *word = prompt_for_word(plain, prompt, &instead);
        if (!word)
            return instead;
        if (g_str_equal(word, "y") || g_str_equal(word, "yes"))
            return (Answer){.kind = ANSWER_YES};
        if (g_str_equal(word, "n") || g_str_equal(word, "no"))
            return (Answer){.kind = ANSWER_NO};
        say(plain, "Please answer y or n.");
    }
}

static gboolean fill_field(PlainUi *plain, FormField *field)
{
    g_autofree char *prompt = *field->text ? g_strdup_printf("%s [%s]: ", field->label, field->text)
                                           : g_strdup_printf("%s: ", field->label);
    while (TRUE) {
        g_autofree char *line = plain_prompt(&plain->ui, prompt);
        g_autoptr(GError) error = NULL;
        if (!line)
            return FALSE;
        if (field->check(*line ? line : field->text, &error)) {
            if (*line)
                g_strlcpy(field->text, line, sizeof field->text);
            return TRUE;
        }
        say_owned(plain, sentence_from(error->message));
    }
}

static Answer ask_fields(PlainUi *plain, const Question *question)
{
    for (int i = 0; i < question->count; i++) {
        if (!fill_field(plain, &question->fields[i]))
            return (Answer){.kind = ANSWER_NONE};
    }
    return (Answer){.kind = ANSWER_GIVEN};
}

static Answer ask_choice(PlainUi *plain, const Question *question)
{
    for (int i = 0; i < question->count; i++) {
        const MenuChoice *choice = &question->choices[i];
        say(plain, "%d. %s%s%s", i + 1, choice->label, choice->detail ? ": " : "",
            choice->detail ? choice->detail : "");
    }
    while (TRUE) {
        Answer instead;
        g_autofree char *word = prompt_for_word(plain, "Your choice [1]: ", &instead);
        guint64 number = 1;
        if (!word)
            return instead;
        if (!*word || text_to_number(word, 1, question->count, &number, NULL))
            return (Answer){ANSWER_GIVEN, (int)number - 1};
        if (question->may_go_back && g_str_equal(word, "back"))
            return (Answer){.kind = ANSWER_NO};
        say(plain, "Please type a number from 1 to %d%s or quit.", question->count,
            question->may_go_back ? ", back" : "");
    }
}

/* A person steps through the match; a pipe gets all of it. */
static Answer ask_browse(PlainUi *plain, const Question *question)
{
    const UiState *state = &plain->ui.state;
    for (int ply = 0; ply < state->match.board.n_moves; ply++) {
        Board board = board_rewound(&state->match.board, ply + 1);
        say_owned(plain, ui_state_describe_move(state, ply));
        say_owned(plain, ui_state_judge_move(state, ply));
        show_board(plain, &board);
        if (!plain->ui.is_interactive || ply + 1 == state->match.board.n_moves)
            continue;
        Answer instead;
        g_autofree char *word =
            prompt_for_word(plain, "Enter for the next move, or back or quit: ", &instead);
        if (!word)
            return instead;
        if (*word == 'b')
            ply = MAX(ply - 2, -1);
    }
    say_owned(plain, ui_state_headline(state));
    say_owned(plain, ui_state_review_summary(state));
    return (Answer){.kind = ANSWER_QUIT};
}

static Answer ask(Ui *ui, const Question *question)
{
    static Answer (*const askers[])(PlainUi *, const Question *) = {
        [ASK_NOTHING] = ask_nothing, [ASK_MOVE] = ask_move,     [ASK_YES_NO] = ask_yes_no,
        [ASK_FIELDS] = ask_fields,   [ASK_CHOICE] = ask_choice, [ASK_BROWSE] = ask_browse,
    };
    g_assert(question->kind != ASK_ANY_KEY);
    return askers[question->kind]((PlainUi *)ui, question);
}

static void close_plain(Ui *ui)
{
    PlainUi *plain = (PlainUi *)ui;
    close_prompt(plain);
    g_free(plain->last_wait);
}

Ui *plain_open(gboolean wants_words)
{
    static const UiBackend backend = {.update = update, .ask = ask, .close = close_plain};
    PlainUi *plain = g_new0(PlainUi, 1);
    plain->ui.backend = &backend;
    plain->wants_words = wants_words;
    plain->input.fd = STDIN_FILENO;
    plain->is_terminal = isatty(STDIN_FILENO);
    return &plain->ui;
}
