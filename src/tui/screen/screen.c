/* Taking the terminal, reading it, and giving it back. */
#include "tui/screen/screen.h"

#include "tui/screen/board_cursor.h"
#include "tui/screen/screen_private.h"

#include <curses.h>
#include <glib-unix.h>
#include <sys/ioctl.h>
#include <term.h>

/* Under a GLib main loop, ncurses would notice a resize only with the next key. Asking before
 * every picture also catches one that happened while we were suspended. */
static void follow_size(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0 &&
        is_term_resized(size.ws_row, size.ws_col)) {
        resizeterm(size.ws_row, size.ws_col);
        clearok(curscr, TRUE);
    }
}

/* Waking the main loop is enough: it draws before it sleeps again. */
static gboolean wake_to_draw(void *data)
{
    return G_SOURCE_CONTINUE;
}

static void update(Ui *ui, UiChange change)
{
    Screen *screen = (Screen *)ui;
    g_clear_pointer(&screen->input_error, g_free);
    if (change == CHANGE_NOTE)
        return;
    g_clear_pointer(&screen->question_key, g_free);
    screen->typed[0] = '\0';
    screen->moves_back = 0;
    if (change != CHANGE_MOVE)
        screen->is_resigning = FALSE;
    if (change == CHANGE_START)
        screen->cursor = NO_CELL;
}

static void begin_question(Screen *screen, const Question *question)
{
    screen->question = *question;
    g_autofree char *question_key =
        g_strdup_printf("%d %s", question->kind, question->text ? question->text : "");
    if (g_strcmp0(question_key, screen->question_key) == 0)
        return;
    g_free(screen->question_key);
    screen->question_key = g_steal_pointer(&question_key);
    screen->focus = 0;
    screen->is_field_selected = TRUE;

    const Board *board = &screen->ui.state.match.board;
    if (question->kind == ASK_BROWSE)
        screen->moves_back = board->n_moves;
    if (question->kind == ASK_MOVE) {
        GameView view;
        board_view(board, &view);
        screen->cursor = cursor_nearest_playable(&view, screen->cursor);
    }
}

static Answer take_mouse(Screen *screen)
{
    /* A press and its release come as one click, or as two events with the newest first. */
    MEVENT press = {0};
    for (MEVENT event; getmouse(&event) == OK;) {
        if (event.bstate & (BUTTON1_PRESSED | BUTTON1_CLICKED))
            press = event;
    }
    if (!press.bstate)
        return (Answer){.kind = ANSWER_NONE};
    return screen_click(screen, canvas_click_at(&screen->canvas, press.y, press.x));
}

/* Whether an Escape opened the sequence of a key that ncurses does not know. It drops the rest,
 * whose digits would otherwise be played as moves. */
static gboolean skip_unknown_sequence(void)
{
    int next = getch();
    if (next != '[' && next != 'O') {
        if (next != ERR)
            ungetch(next);
        return FALSE;
    }
    do
        next = getch();
    while (next != ERR && next < '@');
    return TRUE;
}

static Answer take_key(Screen *screen, int key)
{
    static const int redraw_key = 'L' & 0x1f;
    if (key == redraw_key)
        clearok(curscr, TRUE);
    if (key == redraw_key || key == KEY_RESIZE || (key == ESCAPE_KEY && skip_unknown_sequence()))
        return (Answer){.kind = ANSWER_NONE};
    if (key == KEY_MOUSE)
        return take_mouse(screen);
    return screen_press(screen, key == '\r' || key == KEY_ENTER ? '\n' : key);
}

static Answer ask(Ui *ui, const Question *question)
{
    Screen *screen = (Screen *)ui;
    begin_question(screen, question);
    Answer answer = {.kind = ANSWER_NONE};
    while (answer.kind == ANSWER_NONE) {
        follow_size();
        screen_draw(screen);
        int key = getch();
        if (key != ERR)
            answer = take_key(screen, key);
        else if (!ui_sleep(ui, TRUE))
            return answer;
    }
    g_clear_pointer(&screen->question_key, g_free);
    return answer;
}

static void close_screen(Ui *ui)
{
    Screen *screen = (Screen *)ui;
    g_source_remove(screen->resize_source);
    g_source_remove(screen->tick_source);
    canvas_clear(&screen->canvas);
    endwin();
    delscreen(screen->terminal);
    g_clear_pointer(&screen->stderr_capture, stderr_capture_end);
    g_clear_pointer(&screen->suspend_handler, suspend_handler_free);
    g_free(screen->question_key);
    g_free(screen->input_error);
}

/* Asked first, because a newterm() that fails leaks. */
static gboolean can_move_cursor(void)
{
    int status = 0;
    if (setupterm(NULL, STDOUT_FILENO, &status) != OK)
        return FALSE;
    gboolean can = tigetstr("cup") != NULL;
    del_curterm(cur_term);
    return can;
}

/* Terminals that claim to be an xterm do not all send what its description says. */
static void define_usual_keys(void)
{
    static const struct {
        const char *sequence;
        int key;
    } keys[] = {
        {"\033[A", KEY_UP},    {"\033[B", KEY_DOWN}, {"\033[C", KEY_RIGHT}, {"\033[D", KEY_LEFT},
        {"\033[H", KEY_HOME},  {"\033[F", KEY_END},  {"\033OH", KEY_HOME},  {"\033OF", KEY_END},
        {"\033[1~", KEY_HOME}, {"\033[4~", KEY_END},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (key_defined(keys[i].sequence) == 0)
            define_key(keys[i].sequence, keys[i].key);
    }
}

Ui *screen_open(gboolean is_tracing)
{
    static const UiBackend backend = {.update = update, .ask = ask, .close = close_screen};
    SuspendHandler *suspend_handler = suspend_handler_new();
    SCREEN *terminal = can_move_cursor() ? newterm(NULL, stdout, stdin) : NULL;
    if (!terminal) {
        g_clear_pointer(&suspend_handler, suspend_handler_free);
        return NULL;
    }
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    set_escdelay(LIMIT_ESCAPE_WAIT_MS);
    mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON1_CLICKED, NULL);
    mouseinterval(0);
    define_usual_keys();
    /* Ctrl-\ would end us with the terminal still in our modes. */
    signal(SIGQUIT, SIG_IGN);

    Screen *screen = g_new0(Screen, 1);
    screen->ui.backend = &backend;
    screen->ui.is_full_screen = TRUE;
    screen->terminal = terminal;
    screen->stderr_capture = stderr_capture_begin();
    screen->suspend_handler = suspend_handler;
    screen->is_tracing = is_tracing;
    screen->cursor = NO_CELL;
    screen->resize_source = g_unix_signal_add(SIGWINCH, wake_to_draw, NULL);
    screen->tick_source = g_timeout_add(LIMIT_REDRAW_WAIT_MS, wake_to_draw, NULL);
    canvas_init(&screen->canvas);
    return &screen->ui;
}
