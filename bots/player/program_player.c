/* Outside programs. Keeps a process up to date, times it, and judges what it prints.
 * Output is judged only on the bot's own turn, so a result does not depend on scheduling. */
#include "bots/player/player_private.h"

#include "base/text.h"
#include "bots/player/bot_output.h"

#include <string.h>

#define LOAD_CHECK_MS 20

typedef struct {
    BotPlayer player;
    const BotProtocol *protocol;
    char *command;
    char *directory;
    ProgramOptions options;
    gboolean enforces_deadline;
    BotProcessSettings process_settings;

    BotProcess *process;     /* NULL after a forfeit, or where it could not start. */
    char *start_error;       /* In the latter case. */
    gboolean is_new_process; /* The process has made no move yet. */
    gboolean is_loading;     /* A new submission that has not read its turn, so its time stands. */
    int failed_loads;        /* In a row. */
    gboolean may_exit;       /* It has been told of a match's end. */
    int n_told;              /* Moves of this match that it has heard of. */
    gboolean is_input_full;  /* It has left a whole pipe unread. */
    gboolean has_moved;      /* In this match. */
    Match match;
    Seat seat;
    ProtocolContext context;

    /* A bot that knows only the empty board is led through the moves of a match that it joins late.
     * Meanwhile `match` is behind this board. */
    Board real_board;
    int next_ply;       /* Of the first turn of ours that the process has not answered. */
    gboolean is_forced; /* It chose differently, so it is offered only the move that was made. */

    gboolean is_thinking;
    gint64 deadline_ms;
    gint64 limit_ms;   /* For this move, as the bot knows it. */
    gint64 allowed_ms; /* With the time for starting up. */
    gint64 start_ms;
    gint64 asked_at_ms;
    gint64 asked_at_us;
    BotOutput output;
    size_t early_bytes; /* Printed before it was asked. */
    gboolean awaits_status;
    Timer timer;
} ProgramPlayer;

static void stop_process(ProgramPlayer *self)
{
    g_clear_pointer(&self->process, bot_process_free);
}

/* Gives it a moment to finish. It is killed in any case, since some spin at the end of input. */
static void dismiss_process(ProgramPlayer *self)
{
    if (self->process && self->protocol->end_command) {
        g_autoptr(GString) command = g_string_new(self->protocol->end_command);
        bot_process_send(self->process, command);
    }
    if (self->process && !self->is_thinking && !self->protocol->plays_one_match)
        bot_process_close_input(self->process);
    stop_process(self);
}

static gboolean start_process(ProgramPlayer *self, GError **error)
{
    stop_process(self);
    self->is_new_process = TRUE;
    self->may_exit = FALSE;
    self->is_input_full = FALSE;
    self->output.is_ready = FALSE;
    self->process = bot_process_start(&self->process_settings, error);
    return self->process != NULL;
}

/* From here on it forfeits each match at once. */
static void give_up_starting(ProgramPlayer *self, const char *problem)
{
    stop_process(self);
    self->player.start_problem = g_strdup(problem);
    stderr_log_note(self->player.log, problem);
}

static void restart_process(ProgramPlayer *self)
{
    g_autoptr(GError) error = NULL;
    if (!self->player.start_problem && !start_process(self, &error)) {
        g_free(self->start_error);
        self->start_error = g_strdup(error->message);
    }
}

/* Sends the moves that the bot has not heard of, and then the event, in one write. */
static void send_event(ProgramPlayer *self, PeerEvent event)
{
    g_autoptr(GString) text = g_string_new(NULL);
    self->context.memory_bytes = self->process ? self->process->memory_bytes : 0;
    if (event.kind == EVENT_START)
        self->n_told = 0;
    while (event.kind != EVENT_START && self->n_told < self->match.board.n_moves) {
        PeerEvent moved = {.kind = EVENT_MOVED, .match = &self->match, .ply = self->n_told++};
        self->protocol->write_event(text, &moved, &self->context);
    }
    event.match = &self->match;
    event.seat = self->seat;
    self->protocol->write_event(text, &event, &self->context);
    if (self->process && text->len > 0 && !bot_process_send(self->process, text))
        self->is_input_full = TRUE;
}

/* 0 if only someone else's clock limits this move. */
static gint64 own_limit_ms(const ProgramPlayer *self)
{
    const BotProtocol *protocol = self->protocol;
    gint64 usual_ms = self->has_moved ? 0 : protocol->first_turn_ms;
    if (self->player.turn_time_ms)
        return MAX(self->player.turn_time_ms, usual_ms);
    usual_ms = usual_ms ?: protocol->turn_ms;
    return usual_ms || self->deadline_ms ? usual_ms : LIMIT_BOT_TURN_MS;
}

static gboolean is_catching_up(const ProgramPlayer *self)
{
    return self->protocol->plays_one_match && self->next_ply < self->real_board.n_moves;
}

static void ask(ProgramPlayer *self)
{
    self->match.board =
        is_catching_up(self) ? board_rewound(&self->real_board, self->next_ply) : self->real_board;
    const char *only_move = is_catching_up(self) && self->is_forced
                                ? board_move_name(&self->real_board, self->next_ply)
                                : NULL;
    gint64 own_ms = own_limit_ms(self);
    gint64 deadline_ms = self->deadline_ms;
    self->limit_ms = own_ms && deadline_ms ? MIN(own_ms, deadline_ms) : MAX(own_ms, deadline_ms);
    /* Whoever keeps a clock judges it: there, our timer is only for a host that fails to. */
    self->allowed_ms = self->enforces_deadline ? self->limit_ms
                       : own_ms                ? own_ms
                                               : deadline_ms + LIMIT_RECORDING_MS;
    self->start_ms = self->options.start_time_ms == START_TIME_USUAL ? LIMIT_BOT_START_UP_MS
                                                                     : self->options.start_time_ms;
    if (!self->is_new_process)
        self->start_ms = 0;
    self->allowed_ms += self->start_ms;

    self->early_bytes = self->process ? self->process->output->len : 0;
    send_event(self, (PeerEvent){.kind = EVENT_TURN, .time_ms = self->limit_ms, .text = only_move});
    self->is_thinking = TRUE;
    self->awaits_status = FALSE;
    bot_output_reset(&self->output);
    self->asked_at_ms = timers_now_ms(self->timer.timers);
    self->asked_at_us = g_get_monotonic_time();
    self->is_loading = self->is_new_process && self->protocol->is_folder &&
                       self->options.start_time_ms == START_TIME_USUAL;
    timer_start(&self->timer,
                self->is_loading ? LOAD_CHECK_MS : self->allowed_ms + self->options.margin_ms);
    if (!self->process || self->is_input_full || self->early_bytes > 0 ||
        self->process->has_closed_output || self->process->has_ended)
        player_wake(&self->player);
}

/* The reactor's clock leaves out our stalls, but was last read before we asked. */
static gint64 elapsed_ms(const ProgramPlayer *self)
{
    return MIN(timers_now_ms(self->timer.timers) - self->asked_at_ms,
               (g_get_monotonic_time() - self->asked_at_us) / 1000);
}

/* The player may be gone after this. */
static void answer(ProgramPlayer *self, const PlayerAnswer *given)
{
    self->is_thinking = FALSE;
    timer_stop(&self->timer);
    self->player.answered(self->player.data, given);
}

G_GNUC_PRINTF(3, 4)
static void forfeit(ProgramPlayer *self, Reason reason, const char *format, ...)
{
    g_autoptr(GString) detail = g_string_new(NULL);
    va_list arguments;
    va_start(arguments, format);
    g_string_vprintf(detail, format, arguments);
    va_end(arguments);
    if (self->output.complaint)
        g_string_append_printf(detail, "; it had said %s", self->output.complaint);
    if (reason != REASON_CRASHED && self->process->has_ended) {
        g_autofree char *end = bot_process_describe_end(self->process);
        g_string_append_printf(detail, "; it %s", end);
    }
    stop_process(self);
    stderr_log_note(self->player.log, detail->str);
    g_autofree char *tail = stderr_log_tail(self->player.log);
    answer(self,
           &(PlayerAnswer){
               .move = MOVE_NONE, .forfeit = reason, .detail = detail->str, .stderr_tail = tail});
}

static void catch_up(ProgramPlayer *self, Move move)
{
    if (move == self->real_board.moves[self->next_ply]) {
        self->next_ply += 2;
    } else if (self->is_forced) {
        forfeit(self, REASON_ILLEGAL_MOVE,
                "was started again because the host lost some moves, and would not repeat move "
                "%d although that was the only one offered",
                self->next_ply + 1);
        return;
    } else {
        restart_process(self);
        self->is_forced = TRUE;
        self->has_moved = FALSE;
        self->next_ply = self->seat;
    }
    ask(self);
}

static void judge_line(ProgramPlayer *self, GString *line)
{
    g_autofree char *quoted = text_quote(line->str, (gssize)line->len);
    Move move = MOVE_NONE;
    const char *rest = "";
    const char *refusal = memchr(line->str, '\0', line->len)
                              ? "that is not text"
                              : self->protocol->read_answer(line->str, &self->match, &move, &rest);
    if (refusal) {
        gboolean is_extra = self->has_moved && self->output.skipped_bytes <= self->early_bytes;
        forfeit(self, REASON_ILLEGAL_MOVE, "answered %s, but %s%s", quoted, refusal,
                is_extra ? " (that line came before this turn: print one line a turn)" : "");
        return;
    }
    self->is_new_process = FALSE;
    self->failed_loads = 0;
    self->has_moved = TRUE;
    if (is_catching_up(self)) {
        catch_up(self, move);
        return;
    }
    self->next_ply += 2;
    self->context.n_moves_known = self->match.board.n_moves + 1;
    gint64 time_ms = self->is_loading ? MIN(elapsed_ms(self), LOAD_CHECK_MS) : elapsed_ms(self);
    g_autofree char *comment = bot_output_comment(&self->output, rest);
    answer(self, &(PlayerAnswer){.move = move,
                                 .overrun_ms =
                                     CLAMP(time_ms - self->allowed_ms, 0, self->options.margin_ms),
                                 .time_ms = time_ms,
                                 .charged_ms = MAX(time_ms - self->start_ms, 0),
                                 .comment = comment});
}

static void judge_end(ProgramPlayer *self)
{
    /* A bot may exit after `over`, and be gone only when the next match has begun. */
    if (self->process->status == 0 && self->may_exit && !self->has_moved) {
        restart_process(self);
        send_event(self, (PeerEvent){.kind = EVENT_START});
        ask(self);
        return;
    }
    g_autofree char *end = bot_process_describe_end(self->process);
    forfeit(self, REASON_CRASHED, "%s", end);
}

/* Returns whether it gave the answer, after which the player may be gone. */
static gboolean judge(ProgramPlayer *self)
{
    if (!self->process) {
        forfeit(self, REASON_CRASHED, "%s", self->player.start_problem ?: self->start_error ?: "is gone");
        return TRUE;
    }
    if (self->output.skipped_bytes + self->process->output->len > LIMIT_BOT_TURN_OUTPUT_BYTES) {
        forfeit(self, REASON_ILLEGAL_MOVE, "flooded its output: more than %d KiB for one move",
                LIMIT_BOT_TURN_OUTPUT_BYTES / KIB_BYTES);
        return TRUE;
    }
    g_autoptr(GString) line = bot_output_take_answer(&self->output, self->protocol, self->process);
    if (self->is_input_full)
        forfeit(self, REASON_TIMEOUT, "has stopped reading its input");
    else if (line)
        judge_line(self, line);
    else if (self->process->has_ended)
        judge_end(self);
    else
        return FALSE;
    return TRUE;
}

static void on_changed(void *data)
{
    ProgramPlayer *self = data;
    if (!self->is_thinking || judge(self))
        return;
    /* A dying process closes its pipes a moment before there is an exit status to tell. */
    if (self->process->has_closed_output && !self->awaits_status) {
        self->awaits_status = TRUE;
        timer_start(&self->timer, LIMIT_BOT_EXIT_MS);
    }
}

/* Waiting only until it reads is patient with slow imports, yet quick with an endless search. */
static void check_loading(ProgramPlayer *self)
{
    if (!bot_process_has_unread_input(self->process)) {
        self->is_loading = FALSE;
        self->asked_at_ms = timers_now_ms(self->timer.timers);
        self->asked_at_us = g_get_monotonic_time();
    } else if (elapsed_ms(self) >= LIMIT_SUBMISSION_LOAD_MS) {
        if (++self->failed_loads == LIMIT_SUBMISSION_FAILED_LOADS)
            self->player.start_problem = g_strdup("cannot start: it never reads its input");
        forfeit(self, REASON_TIMEOUT, "did not read its input within %d s of its first turn",
                LIMIT_SUBMISSION_LOAD_MS / SECOND_MS);
        return;
    }
    timer_start(&self->timer, LOAD_CHECK_MS);
}

static void on_time_up(void *data)
{
    ProgramPlayer *self = data;
    if (self->process)
        bot_process_refresh(self->process);
    if (judge(self))
        return;
    if (self->is_loading && !self->awaits_status) {
        check_loading(self);
        return;
    }
    gint64 left_ms = self->allowed_ms + self->options.margin_ms - elapsed_ms(self);
    const GString *output = self->process->output;
    g_autofree char *limit =
        self->limit_ms % SECOND_MS
            ? g_strdup_printf("%" G_GINT64_FORMAT " ms", self->limit_ms)
            : g_strdup_printf("%" G_GINT64_FORMAT " s", self->limit_ms / SECOND_MS);
    g_autofree char *quoted = text_quote(output->str, (gssize)output->len);
    if (self->awaits_status)
        forfeit(self, REASON_CRASHED, "closed its standard output");
    else if (left_ms > 0)
        timer_start(&self->timer, left_ms);
    else if (output->len > 0)
        forfeit(self, REASON_TIMEOUT, "printed %s but no line end within %s", quoted, limit);
    else
        forfeit(self, REASON_TIMEOUT, "made no move within %s%s", limit,
                self->is_new_process ? " (does it flush its output, or is it slow to start?)" : "");
}

static void begin(BotPlayer *player, const Match *match, Seat seat, guint64 seed)
{
    ProgramPlayer *self = (ProgramPlayer *)player;
    self->match = *match;
    self->seat = seat;
    self->context = (ProtocolContext){.seed = seed};
    self->next_ply = seat;
    self->has_moved = self->is_forced = FALSE;
    if (self->process && self->may_exit) {
        bot_process_refresh(self->process);
        /* What it said about the last match must not pass for a move in this one. */
        g_string_truncate(self->process->output, 0);
        if (self->process->has_ended || self->process->has_closed_output)
            stop_process(self);
    }
    stderr_log_begin_match(self->player.log, match->id);
    if (!self->process)
        restart_process(self);
    send_event(self, (PeerEvent){.kind = EVENT_START});
}

static void think(BotPlayer *player, const Match *match, gint64 deadline_ms)
{
    ProgramPlayer *self = (ProgramPlayer *)player;
    self->match = *match;
    self->real_board = match->board;
    self->deadline_ms = deadline_ms;
    ask(self);
}

static void end(BotPlayer *player, const Match *match)
{
    ProgramPlayer *self = (ProgramPlayer *)player;
    self->match = *match;
    /* One that is still thinking may hang for good, or send its move into the next match. */
    if (self->is_thinking || self->protocol->plays_one_match || self->protocol->end_command)
        dismiss_process(self);
    self->is_thinking = FALSE;
    self->may_exit = TRUE;
    timer_stop(&self->timer);
    send_event(self, (PeerEvent){.kind = EVENT_OVER, .recorded = TRUE});
}

static gboolean confirm_start(BotPlayer *player, GError **error)
{
    ProgramPlayer *self = (ProgramPlayer *)player;
    if (!self->protocol->is_folder)
        return bot_process_confirm_start(self->process, error);
    g_autoptr(GError) problem = NULL;
    if (self->process && !bot_process_confirm_start(self->process, &problem))
        give_up_starting(self, problem->message);
    return TRUE;
}

static void free_player(BotPlayer *player)
{
    ProgramPlayer *self = (ProgramPlayer *)player;
    dismiss_process(self);
    bot_output_reset(&self->output);
    timer_stop(&self->timer);
    stderr_log_free(self->player.log);
    g_free(self->command);
    g_free(self->directory);
    g_free(self->player.start_problem);
    g_free(self->start_error);
    g_free(self);
}

BotPlayer *program_player_new(Reactor *reactor, const PlayerSettings *settings,
                              const BotProtocol *protocol, const char *command, GError **error)
{
    static const PlayerKind kind = {
        .free = free_player,
        .begin = begin,
        .think = think,
        .end = end,
        .woken = on_changed,
        .confirm_start = confirm_start,
    };
    StderrLog *log = settings->log_sink
                         ? stderr_log_new_forwarded(settings->log_sink, settings->name)
                         : stderr_log_new(settings->log_dir, settings->name, error);
    if (!log)
        return NULL;
    ProgramPlayer *self = g_new0(ProgramPlayer, 1);
    self->player = (BotPlayer){.kind = &kind, .log = log};
    self->protocol = protocol;
    self->options = programs_options(settings->programs);
    self->enforces_deadline = settings->enforces_deadline;
    self->command = g_strdup(command);
    self->directory = g_strdup(settings->directory);
    self->process_settings = (BotProcessSettings){
        .reactor = reactor,
        .programs = settings->programs,
        .command = self->command,
        .is_folder = protocol->is_folder,
        .directory = self->directory,
        .needs_terminal = protocol->needs_terminal,
        .log = log,
        .changed = on_changed,
        .data = self,
    };
    timer_init(&self->timer, reactor_timers(reactor), on_time_up, self);
    g_autoptr(GError) problem = NULL;
    if (start_process(self, protocol->is_folder ? &problem : error))
        return &self->player;
    if (problem) {
        give_up_starting(self, problem->message);
        return &self->player;
    }
    free_player(&self->player);
    return NULL;
}
