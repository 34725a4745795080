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
    Front front;
    LineReader input;
    gboolean is_typed;    /* Input comes from a terminal. */
    char *open_prompt;    /* The cursor stands after it; or NULL. */
    char *last_wait;      /* What we said that we wait for, with no news since; or NULL. */
    gboolean wants_words; /* For each board, in place of its drawing. */
    gboolean has_shown_board;
    gboolean has_explained;
} Plain;

static void flush(Plain *plain)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return;
    /* That nobody reads us any more, as after `| head`, is no failure. */
    if (errno != EPIPE && !plain->front.is_stopping) {
        g_autofree char *why = g_strdup_printf("cannot write the output: %s", g_strerror(errno));
        front_fail(&plain->front, why);
    }
    plain->front.is_stopping = TRUE;
}

static void close_prompt(Plain *plain)
{
    if (plain->open_prompt)
        putchar('\n');
    g_clear_pointer(&plain->open_prompt, g_free);
}

G_GNUC_PRINTF(2, 3) static void say(Plain *plain, const char *format, ...)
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
static void say_owned(Plain *plain, char *text)
{
    if (text)
        say(plain, "%s", text);
    g_free(text);
}

static void show_board(Plain *plain, const Board *board)
{
    if (plain->wants_words)
        say_owned(plain, board_words(board));
    else
        say(plain, "\n%s", board_text(board, "  ").text);
    plain->has_shown_board = TRUE;
}

static void announce_match(Plain *plain)
{
    const Scene *scene = &plain->front.scene;
    const Match *match = &scene->match;
    g_autofree char *number = g_strdup_printf(", match %" G_GUINT64_FORMAT, match->id);
    say(plain, "%s%s: %s (X) against %s (O).", match->board.rules->title,
        scene->has_public_id ? number : "", match->names[SEAT_FIRST], match->names[SEAT_SECOND]);
}

static void tell(Front *front, News news)
{
    Plain *plain = (Plain *)front;
    const Scene *scene = &front->scene;
    if (news != NEWS_NOTE)
        g_clear_pointer(&plain->last_wait, g_free);
    if (news == NEWS_START || news == NEWS_MOVE)
        plain->has_shown_board = FALSE;

    switch (news) {
    case NEWS_PAGE:
        say_owned(plain, g_strjoin("\n", scene->title, scene->body, NULL));
        break;
    case NEWS_NOTE:
        say(plain, "%s", scene->note);
        break;
    case NEWS_START:
        announce_match(plain);
        break;
    case NEWS_MOVE:
        say_owned(plain, scene_describe_move(scene, scene->match.board.n_moves - 1));
        break;
    case NEWS_OVER:
        if (!plain->has_shown_board)
            show_board(plain, &scene->match.board);
        say_owned(plain, scene_headline(scene));
        say_owned(plain, scene_review_summary(scene));
        break;
    }
}

gboolean plain_is_quit(const char *line)
{
    return g_ascii_strcasecmp(line, "q") == 0 || g_ascii_strcasecmp(line, "quit") == 0;
}

char *plain_prompt(Front *front, const char *prompt)
{
    Plain *plain = (Plain *)front;
    if (g_strcmp0(plain->open_prompt, prompt) != 0) {
        close_prompt(plain);
        plain->open_prompt = g_strdup(prompt);
        fputs(prompt, stdout);
        flush(plain);
    }
    char *line = NULL;
    while (!(line = line_reader_take(&plain->input))) {
        front->is_stopping |= line_reader_is_spent(&plain->input);
        if (!front_sleep(front, TRUE))
            return NULL;
    }
    g_clear_pointer(&plain->open_prompt, g_free);
    g_clear_pointer(&plain->last_wait, g_free);
    /* No terminal has echoed it, and the output should still read as a conversation. */
    if (!plain->is_typed)
        say_owned(plain, text_escape(line, -1));
    return line;
}

/* Returns the line in lower case; or NULL, with what to answer instead. */
static char *prompt_for_word(Plain *plain, const char *prompt, Answer *instead)
{
    g_autofree char *line = plain_prompt(&plain->front, prompt);
    *instead = (Answer){.kind = line ? ANSWER_QUIT : ANSWER_NONE};
    return line && !plain_is_quit(line) ? g_ascii_strdown(line, -1) : NULL;
}

static void explain_moves(Plain *plain, const Question *question)
{
    const GameRules *rules = plain->front.scene.match.board.rules;
    say(plain, "%s\nA move is %s.", rules->summary, rules->move_help);
    say(plain, "You can also type board (to hear it in words), help%s or quit.",
        question->may_resign ? ", resign" : "");
    plain->has_explained = TRUE;
}

/* Whether the line was board or help. */
static gboolean inform(Plain *plain, const Question *question, const char *line)
{
    if (g_ascii_strcasecmp(line, "board") == 0)
        say_owned(plain, board_words(&plain->front.scene.match.board));
    else if (g_ascii_strcasecmp(line, "help") == 0)
        explain_moves(plain, question);
    else
        return FALSE;
    return TRUE;
}

/* A person may give commands while waiting. Any other line answers a question still to come. */
static AnswerKind listen_while_waiting(Plain *plain, const Question *question, gboolean is_live)
{
    gboolean listens = plain->is_typed || question->ends_with_input;
    gboolean obeys = plain->is_typed && is_live;
    while (TRUE) {
        g_autofree char *next = listens ? line_reader_peek(&plain->input) : NULL;
        if (next && plain_is_quit(next))
            return ANSWER_QUIT;
        if (listens && line_reader_is_spent(&plain->input)) {
            if (!plain->is_typed)
                say(plain, "The input has ended, so there is nobody here to play.");
            return ANSWER_QUIT;
        }
        gboolean resigns = next && question->may_resign && g_ascii_strcasecmp(next, "resign") == 0;
        if (obeys && next && (resigns || !*next || inform(plain, question, next))) {
            g_free(line_reader_take(&plain->input));
            if (resigns)
                return ANSWER_RESIGN;
        } else if (!front_sleep(&plain->front, listens && !next)) {
            return ANSWER_NONE;
        }
    }
}

/* The end of input is no reason to stop: a service or a cron job has none. */
static AnswerKind listen_for_quit(Plain *plain)
{
    while (TRUE) {
        g_autofree char *line = line_reader_take(&plain->input);
        if (line && plain_is_quit(line))
            return ANSWER_QUIT;
        /* The next line may have been read with this one. */
        if (line)
            g_main_context_wakeup(NULL);
        if (!front_sleep(&plain->front, !line_reader_is_spent(&plain->input)))
            return ANSWER_NONE;
    }
}

static Answer ask_nothing(Plain *plain, const Question *question)
{
    const Scene *scene = &plain->front.scene;
    gboolean is_live = scene->has_match && match_turn(&scene->match) != SEAT_NONE;
    if (is_live && scene->seat == SEAT_NONE && !plain->has_shown_board)
        show_board(plain, &scene->match.board);
    gboolean awaits_move = is_live && match_turn(&scene->match) != scene->seat;
    g_autofree char *text =
        awaits_move && !question->text ? scene_headline(scene) : g_strdup(question->text);
    if (text && g_strcmp0(text, plain->last_wait) != 0) {
        say(plain, "%s", text);
        g_free(plain->last_wait);
        plain->last_wait = g_steal_pointer(&text);
    }
    if (question->is_last && !plain->is_typed)
        return (Answer){.kind = listen_for_quit(plain)};
    return (Answer){.kind = listen_while_waiting(plain, question, is_live)};
}

static Answer ask_move(Plain *plain, const Question *question)
{
    const Scene *scene = &plain->front.scene;
    const Board *board = &scene->match.board;
    if (!plain->has_explained)
        explain_moves(plain, question);
    if (!plain->has_shown_board)
        show_board(plain, board);
    g_autofree char *headline = scene_headline(scene);
    g_autofree char *time_left = scene_time_left(scene);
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
        if (inform(plain, question, word))
            continue;
        if (move == MOVE_NONE)
            say(plain, "That is not a legal move: a move is %s.", board->rules->move_help);
        else
            say(plain, "That is not a legal move: %s.", refusal);
    }
}

static Answer ask_yes_no(Plain *plain, const Question *question)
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

static gboolean fill_field(Plain *plain, Field *field)
{
    g_autofree char *prompt = *field->text ? g_strdup_printf("%s [%s]: ", field->label, field->text)
                                           : g_strdup_printf("%s: ", field->label);
    while (TRUE) {
        g_autofree char *line = plain_prompt(&plain->front, prompt);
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

static Answer ask_fields(Plain *plain, const Question *question)
{
    for (int i = 0; i < question->count; i++) {
        if (!fill_field(plain, &question->fields[i]))
            return (Answer){.kind = ANSWER_NONE};
    }
    return (Answer){.kind = ANSWER_GIVEN};
}

static Answer ask_choice(Plain *plain, const Question *question)
{
    for (int i = 0; i < question->count; i++) {
        const Choice *choice = &question->choices[i];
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
static Answer ask_browse(Plain *plain, const Question *question)
{
    const Scene *scene = &plain->front.scene;
    for (int ply = 0; ply < scene->match.board.n_moves; ply++) {
        Board board = board_rewound(&scene->match.board, ply + 1);
        say_owned(plain, scene_describe_move(scene, ply));
        say_owned(plain, scene_judge_move(scene, ply));
        show_board(plain, &board);
        if (!plain->front.is_interactive || ply + 1 == scene->match.board.n_moves)
            continue;
        Answer instead;
        g_autofree char *word =
            prompt_for_word(plain, "Enter for the next move, or back or quit: ", &instead);
        if (!word)
            return instead;
        if (*word == 'b')
            ply = MAX(ply - 2, -1);
    }
    say_owned(plain, scene_headline(scene));
    say_owned(plain, scene_review_summary(scene));
    return (Answer){.kind = ANSWER_QUIT};
}

/* What was printed stays in view by itself. */
static Answer ask_any_key(Plain *plain, const Question *question)
{
    return (Answer){.kind = ANSWER_GIVEN};
}

static Answer ask(Front *front, const Question *question)
{
    static Answer (*const askers[])(Plain *, const Question *) = {
        [ASK_NOTHING] = ask_nothing, [ASK_MOVE] = ask_move,     [ASK_YES_NO] = ask_yes_no,
        [ASK_FIELDS] = ask_fields,   [ASK_CHOICE] = ask_choice, [ASK_BROWSE] = ask_browse,
        [ASK_ANY_KEY] = ask_any_key,
    };
    return askers[question->kind]((Plain *)front, question);
}

static void close_plain(Front *front)
{
    Plain *plain = (Plain *)front;
    close_prompt(plain);
    g_free(plain->last_wait);
}

Front *plain_open(gboolean wants_words)
{
    static const FrontClass class = {.tell = tell, .ask = ask, .close = close_plain};
    Plain *plain = g_new0(Plain, 1);
    plain->front.class = &class;
    plain->wants_words = wants_words;
    plain->input.fd = STDIN_FILENO;
    plain->is_typed = isatty(STDIN_FILENO);
    return &plain->front;
}
