/* What keys and clicks mean, question by question. */
#include "tui/screen/board_cursor.h"
#include "tui/screen/screen_private.h"

#include <curses.h>
#include <string.h>

#define STILL_OPEN ((Answer){.kind = ANSWER_NONE})
#define CONTROL(letter) ((letter)&0x1f)

static Answer reject_input(Screen *screen, const char *clause)
{
    g_free(screen->input_error);
    screen->input_error = sentence_from(clause);
    return STILL_OPEN;
}

static gboolean is_character(int key)
{
    return key >= ' ' && key <= '~';
}

static gboolean is_backspace(int key)
{
    return key == KEY_BACKSPACE || key == '\b' || key == 0x7f;
}

static gboolean is_playing(const Screen *screen)
{
    const UiState *state = &screen->ui.state;
    return state->has_match && state->seat != SEAT_NONE && state->match.reason == REASON_NONE;
}

gboolean screen_can_look_back(const Screen *screen)
{
    const UiState *state = &screen->ui.state;
    return state->has_match && state->match.board.n_moves > 0 &&
           (state->match.reason != REASON_NONE || screen->question.kind == ASK_BROWSE);
}

static void look_back(Screen *screen, int steps)
{
    if (screen_can_look_back(screen))
        screen->moves_back =
            CLAMP(screen->moves_back + steps, 0, screen->ui.state.match.board.n_moves);
}

static Answer try_move(Screen *screen, Move move)
{
    const Board *board = &screen->ui.state.match.board;
    screen->typed[0] = '\0';
    if (move == MOVE_NONE) {
        g_autofree char *clause = g_strdup_printf("a move is %s", board->rules->move_help);
        return reject_input(screen, clause);
    }
    const char *refusal = board_refusal(board, move);
    return refusal ? reject_input(screen, refusal) : (Answer){ANSWER_GIVEN, move};
}

static Answer try_cell(Screen *screen, int cell)
{
    const Board *board = &screen->ui.state.match.board;
    GameView view;
    board_view(board, &view);
    Answer answer = try_move(screen, cursor_move_at(board->rules, &view, cell));
    if (answer.kind == ANSWER_GIVEN)
        screen->cursor = cell;
    return answer;
}

static gboolean starts_longer_move(const GameRules *rules, const char *typed)
{
    size_t length = strlen(typed);
    for (int move = 0; move < rules->n_move_names; move++) {
        const char *name = rules->move_names[move];
        if (strlen(name) > length && g_ascii_strncasecmp(name, typed, length) == 0)
            return TRUE;
    }
    return FALSE;
}

/* A move is played as soon as its name is complete. */
static Answer type_move(Screen *screen, int key)
{
    const GameRules *rules = screen->ui.state.match.board.rules;
    g_strlcat(screen->typed, (const char[]){(char)key, '\0'}, sizeof screen->typed);
    if (starts_longer_move(rules, screen->typed))
        return STILL_OPEN;
    return try_move(screen, game_find_move(rules, screen->typed));
}

static Answer press_for_move(Screen *screen, int key)
{
    const Board *board = &screen->ui.state.match.board;
    if (key == '\n' || key == ' ')
        return *screen->typed ? try_move(screen, game_find_move(board->rules, screen->typed))
                              : try_cell(screen, screen->cursor);
    if (is_character(key))
        return type_move(screen, key);
    GameView view;
    board_view(board, &view);
    screen->typed[0] = '\0';
    screen->cursor = cursor_step(&view, screen->cursor, (key == KEY_DOWN) - (key == KEY_UP),
                                 (key == KEY_RIGHT) - (key == KEY_LEFT));
    return STILL_OPEN;
}

static Answer press_while_waiting(Screen *screen, int key)
{
    look_back(screen, (key == KEY_UP) - (key == KEY_DOWN));
    if (is_playing(screen) && is_character(key))
        return reject_input(screen, "it is not your turn");
    return STILL_OPEN;
}

static Answer press_for_yes_no(Screen *screen, int key)
{
    if (key == '\n' || key == ' ')
        key = screen->focus == 0 ? 'y' : 'n';
    if (key == 'y' || key == 'n')
        return (Answer){.kind = key == 'y' ? ANSWER_YES : ANSWER_NO};
    if (key == KEY_LEFT || key == KEY_RIGHT)
        screen->focus = key == KEY_RIGHT;
    if (key == '\t' || key == KEY_BTAB)
        screen->focus = !screen->focus;
    look_back(screen, (key == KEY_UP) - (key == KEY_DOWN));
    return STILL_OPEN;
}

static void set_focus(Screen *screen, int index)
{
    int count = screen->question.count;
    screen->focus = (index + count) % count;
    screen->is_field_selected = TRUE;
}

static void step_focus(Screen *screen, int key)
{
    if (key == KEY_DOWN || key == '\t')
        set_focus(screen, screen->focus + 1);
    if (key == KEY_UP || key == KEY_BTAB)
        set_focus(screen, screen->focus - 1);
}

/* A field that fails its check gets the focus and an explanation. */
static gboolean accept_field(Screen *screen, int index)
{
    FormField *field = &screen->question.fields[index];
    g_autoptr(GError) error = NULL;
    if (field->check(g_strstrip(field->text), &error))
        return TRUE;
    set_focus(screen, index);
    reject_input(screen, error->message);
    return FALSE;
}

static Answer submit_fields(Screen *screen)
{
    for (int i = 0; i < screen->question.count; i++) {
        if (!accept_field(screen, i))
            return STILL_OPEN;
    }
    return (Answer){.kind = ANSWER_GIVEN};
}

static void edit_field(Screen *screen, int key)
{
    char *text = screen->question.fields[screen->focus].text;
    /* Dropping the bytes of other alphabets would turn a name into another one, unexplained. */
    gboolean is_non_ascii = key > 0x7f && key <= 0xff;
    gboolean is_typing = is_character(key) || is_non_ascii;
    if (key == CONTROL('U') || (is_typing && screen->is_field_selected))
        text[0] = '\0';
    if (is_backspace(key) && *text)
        text[strlen(text) - 1] = '\0';
    gboolean continues_character = screen->canvas.has_unicode && is_non_ascii && key < 0xc0;
    if (is_typing && !continues_character)
        g_strlcat(text, (const char[]){(char)(is_non_ascii ? '?' : key), '\0'}, FIELD_SIZE);
    screen->is_field_selected = FALSE;
}

static Answer press_for_fields(Screen *screen, int key)
{
    if (key == ESCAPE_KEY)
        return (Answer){.kind = ANSWER_QUIT};
    if (key == KEY_SEND || (key == '\n' && screen->focus + 1 == screen->question.count))
        return submit_fields(screen);
    if (key == '\n') {
        if (accept_field(screen, screen->focus))
            set_focus(screen, screen->focus + 1);
        return STILL_OPEN;
    }
    edit_field(screen, key);
    step_focus(screen, key);
    return STILL_OPEN;
}

static Answer press_for_choice(Screen *screen, int key)
{
    if (key == '\n' || key == ' ')
        return (Answer){ANSWER_GIVEN, screen->focus};
    if (key >= '1' && key <= '9' && key - '1' < screen->question.count)
        return (Answer){ANSWER_GIVEN, key - '1'};
    step_focus(screen, key);
    return STILL_OPEN;
}

static Answer press_to_browse(Screen *screen, int key)
{
    if (key == KEY_HOME || key == KEY_END)
        look_back(screen, key == KEY_HOME ? GAME_MAX_MOVES : -GAME_MAX_MOVES);
    if (key == KEY_LEFT || key == KEY_UP || is_backspace(key))
        look_back(screen, 1);
    if (key == KEY_RIGHT || key == KEY_DOWN || key == ' ' || key == '\n')
        look_back(screen, -1);
    return STILL_OPEN;
}

static Answer press_any_key(Screen *screen, int key)
{
    return (Answer){.kind = ANSWER_GIVEN};
}

Answer screen_press(Screen *screen, int key)
{
    static Answer (*const handlers[])(Screen *, int) = {
        [ASK_NOTHING] = press_while_waiting, [ASK_MOVE] = press_for_move,
        [ASK_YES_NO] = press_for_yes_no,     [ASK_FIELDS] = press_for_fields,
        [ASK_CHOICE] = press_for_choice,     [ASK_BROWSE] = press_to_browse,
        [ASK_ANY_KEY] = press_any_key,
    };
    const Question *question = &screen->question;
    gboolean is_text = question->kind == ASK_FIELDS && !screen->is_too_small;
    gboolean was_resigning = screen->is_resigning;
    screen->is_resigning = FALSE;
    g_clear_pointer(&screen->input_error, g_free);
    if (!is_text && is_character(key))
        key = (guchar)g_ascii_tolower((char)key);

    if (key == QUIT_BUTTON_KEY || (key == 'q' && !is_text))
        return (Answer){.kind = ANSWER_QUIT};
    if (screen->is_too_small)
        return STILL_OPEN;
    if (key == ESCAPE_KEY && question->may_go_back)
        return (Answer){.kind = ANSWER_NO};
    if (key == 'r' && question->may_resign) {
        screen->is_resigning = !was_resigning;
        return (Answer){.kind = was_resigning ? ANSWER_RESIGN : ANSWER_NONE};
    }
    return handlers[question->kind](screen, key);
}

Answer screen_click(Screen *screen, ClickArea click)
{
    QuestionKind asked = screen->question.kind;
    if (click.kind == CLICK_KEY || asked == ASK_ANY_KEY)
        return screen_press(screen, click.value);
    screen->is_resigning = FALSE;
    g_clear_pointer(&screen->input_error, g_free);
    if (click.kind == CLICK_CELL && asked == ASK_MOVE)
        return try_cell(screen, click.value);
    if (click.kind == CLICK_CELL && is_playing(screen))
        return reject_input(screen, "it is not your turn");
    if (click.kind == CLICK_ITEM && asked == ASK_CHOICE)
        return (Answer){ANSWER_GIVEN, click.value};
    if (click.kind == CLICK_ITEM)
        set_focus(screen, click.value);
    return STILL_OPEN;
}
