#include "tools/check/between.h"

#include "base/stop_signals.h"
#include "games/board_text.h"
#include "net/socket.h"
#include "tools/check/relay.h"
#include "tools/check/saving.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    const Checker *checker;
    const BetweenOptions *options;
    Transcript *transcript;
    Relay *relay;
    guint show_timer, stall_timer, timeout_timer;
    guint n_shown;         /* Entries of the transcript. */
    guint n_shown_matches; /* Finished ones. */
    BoardText shown_board;
    GHashTable *shown_hints;
    gboolean is_stopped;
} Between;

static void analyse(const Between *between, Analysis *analysis, gboolean has_ended)
{
    Dialect *stated = between->checker->dialect;
    analysis_run(analysis, between->transcript, stated->is_auto ? NULL : stated,
                 between->options->host_name, has_ended);
}

static void show_board(Between *between, const Board *board)
{
    BoardText drawn = board_text(board, "    ");
    /* Free cells are drawn with our numbers, which need not be theirs. */
    g_strdelimit(drawn.text, "123456789", ' ');
    if (board->n_moves > 0 && !g_str_equal(drawn.text, between->shown_board.text))
        checker_prompt(between->checker, "\n%s", drawn.text);
    between->shown_board = drawn;
}

static void show_progress(Between *between, const Analysis *analysis)
{
    for (; between->n_shown < between->transcript->entries->len; between->n_shown++) {
        const TranscriptEntry *entry = transcript_entry(between->transcript, between->n_shown);
        g_autofree char *line = transcript_line(entry->side, entry->bytes->str, entry->bytes->len);
        checker_prompt(between->checker, "%s", line);
    }
    const Replay *replay = &analysis->replay;
    if (!analysis->is_followed)
        return;
    /* A finished board may yet turn out to be an open one that counts from the other number. */
    gboolean is_sure = analysis->is_stated || analysis->inference.numbering.is_settled;
    guint n_sure = replay->matches->len - (!is_sure && replay->script.stage == STAGE_ANSWER);
    while (between->n_shown_matches < n_sure) {
        const Board *board = &g_array_index(replay->matches, Board, between->n_shown_matches++);
        show_board(between, board);
        checker_prompt(between->checker, "Match %u is over: %s.", between->n_shown_matches,
                       verdict_outcome(&replay->script, board->outcome));
    }
    show_board(between, &replay->script.board);
}

/* Drawing waits for a lull, so that it never holds up a message. */
static gboolean on_lull(void *data)
{
    Between *between = data;
    between->show_timer = 0;
    g_auto(Analysis) analysis;
    analyse(between, &analysis, FALSE);
    show_progress(between, &analysis);
    return G_SOURCE_REMOVE;
}

static gboolean on_stall(void *data)
{
    Between *between = data;
    between->stall_timer = 0;
    g_auto(Analysis) analysis;
    analyse(between, &analysis, FALSE);
    show_progress(between, &analysis);
    g_auto(Verdict) verdict = verdict_on_rules(&analysis);
    if (verdict.hint) {
        gboolean is_waiting = !analysis.replay.fault && analysis.is_followed;
        checker_prompt(between->checker, "%s: %s.",
                       is_waiting ? "Nothing is being sent" : "Problem", verdict.text);
    }
    /* People think before most moves, so a hint that they have read is not repeated. */
    if (verdict.hint && g_hash_table_add(between->shown_hints, g_strdup(verdict.hint)))
        checker_prompt(between->checker, "  hint: %s", verdict.hint);
    for (LabSide side = 0; side < N_SIDES; side++) {
        if (relay_has_closed(between->relay, side_opposite(side)))
            checker_prompt(between->checker, "The %s is still connected: close it.",
                           side_name(side));
    }
    checker_prompt(between->checker, "If you are stuck, Ctrl-C gives the report.");
    return G_SOURCE_REMOVE;
}

static gboolean on_stop(void *data)
{
    ((Between *)data)->is_stopped = TRUE;
    return G_SOURCE_CONTINUE;
}

static void stop_timers(Between *between)
{
    g_clear_handle_id(&between->show_timer, g_source_remove);
    g_clear_handle_id(&between->stall_timer, g_source_remove);
    g_clear_handle_id(&between->timeout_timer, g_source_remove);
}

static void restart_timers(Between *between)
{
    const Checker *checker = between->checker;
    stop_timers(between);
    between->show_timer = g_timeout_add(LIMIT_CHECK_LULL_MS, on_lull, between);
    between->stall_timer =
        g_timeout_add((guint)(checker->silence_ms ?: LIMIT_CHECK_STALL_MS), on_stall, between);
    if (between->options->has_timeout)
        between->timeout_timer = g_timeout_add((guint)checker->timeout_ms, on_stop, between);
}

static void on_read(LabSide side, const char *bytes, size_t length, void *data)
{
    Between *between = data;
    transcript_add(between->transcript, side, monotonic_ms(), bytes, length);
    restart_timers(between);
}

static void relay_series(Between *between, int client_fd, int host_fd)
{
    g_autoptr(Relay) relay = between->relay = relay_new(client_fd, host_fd, on_read, between);
    g_autoptr(GHashTable) hints = between->shown_hints =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    StopSignals signals = stop_signals_catch(on_stop, between);
    checker_prompt(between->checker, "Connected. Play as usual: two matches or more, then quit.");
    restart_timers(between);
    while (!between->is_stopped && !relay_is_done(relay))
        g_main_context_iteration(NULL, TRUE);
    stop_timers(between);
    stop_signals_release(&signals);
}

/* The host is left alone until the client comes: most take one connection, once. */
static Verdict connect_and_relay(Between *between)
{
    const Checker *checker = between->checker;
    g_autoptr(GError) error = NULL;
    int client_fd = checker_connect(checker, &error);
    /* A host address that leads back here is then refused, and so is a second client. */
    shutdown(checker->listener, SHUT_RDWR);
    if (client_fd < 0)
        return verdict_make(STATUS_FAIL,
                            "give your client the address that the checker listens on, not the "
                            "host's, or raise --timeout",
                            "%s", error->message);
    int host_fd = socket_connect(&between->options->host, &error);
    if (host_fd < 0) {
        close(client_fd);
        return verdict_make(STATUS_FAIL,
                            "start the host first, and give the address and port that it shows",
                            "%s", error->message);
    }
    relay_series(between, client_fd, host_fd);
    return verdict_make(STATUS_PASS, NULL, "connected");
}

static Verdict save(const Between *between, const Inference *inference)
{
    Verdict verdict = verdict_on_learning(inference, between->transcript);
    if (verdict.status == STATUS_FAIL)
        return verdict;
    const char *path = between->options->save_path;
    g_autofree char *text = dialect_text(inference->dialect, &(DialectChanges){0});
    g_autoptr(GError) error = NULL;
    g_auto(Verdict) learnt = verdict;
    if (g_file_set_contents(path, text, -1, &error))
        return verdict_make(learnt.status, learnt.hint, "wrote %s; %s", path, learnt.text);
    checker_prompt(between->checker, "This is what was learnt:\n%s", text);
    return verdict_make(STATUS_FAIL, "save the text above by hand", "%s", error->message);
}

/* Takes the verdict, which comes with this much of the transcript. */
static void put(const Between *between, Check check, Verdict verdict, guint n_entries)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    guint end = verdict.hint ? n_entries : 0;
    for (guint i = end - MIN(end, LIMIT_CHECK_TRANSCRIPT_LINES); i < end; i++) {
        const TranscriptEntry *entry = transcript_entry(between->transcript, i);
        g_autofree char *line = transcript_line(entry->side, entry->bytes->str, entry->bytes->len);
        g_strv_builder_add(lines, line);
    }
    report_add(between->checker->report, check,
               (CheckFinding){verdict.status, verdict.text, verdict.hint, g_strv_builder_end(lines),
                              verdict.culprit});
}

static void judge(Between *between)
{
    g_auto(Analysis) analysis;
    analyse(between, &analysis, TRUE);
    show_progress(between, &analysis);
    checker_prompt(between->checker, "%s", "");
    const Replay *replay = &analysis.replay;
    gboolean is_unseen = between->transcript->is_cut && !replay->fault && analysis.is_followed;
    Verdict rules = is_unseen ? verdict_make(STATUS_WARN, "play a shorter series",
                                             "only the start of the series was checked")
                              : verdict_on_rules(&analysis);
    if (between->transcript->is_cut)
        between->checker->report->cut_short = "the series was too long to record";
    else if (rules.status == STATUS_FAIL)
        between->checker->report->cut_short = "the series could not be followed to its end";
    put(between, CHECK_RULES, rules, analysis.is_followed ? replay->n_entries : between->n_shown);
    put(between, CHECK_WORDING, verdict_on_wording(&analysis), 0);
    put(between, CHECK_GLUED, verdict_on_glue(&analysis), 0);
    if (between->options->save_path)
        put(between, CHECK_SAVED, save(between, &analysis.inference), 0);
}

void between_run(const Checker *checker, const BetweenOptions *options)
{
    g_autoptr(Transcript) transcript = transcript_new();
    Between between = {checker, options, .transcript = transcript};
    put(&between, CHECK_CONNECTION, connect_and_relay(&between), 0);
    if (report_has(checker->report, CHECK_CONNECTION, STATUS_PASS))
        judge(&between);
    else
        checker->report->cut_short = "there was no connection";
}
