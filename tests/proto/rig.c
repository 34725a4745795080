#include "tests/proto/rig.h"

#include "games/registry.h"
#include "proto/lab/dialect.h"

static guint64 take_match_id(void *rig)
{
    return ++((Rig *)rig)->last_match_id;
}

static gint64 wall_clock_ms(void *rig)
{
    return timers_now_ms(((Rig *)rig)->timers);
}

static Secret make_secret(void *rig)
{
    Secret secret;
    g_snprintf(secret.text, sizeof secret.text, "r%u", ++((Rig *)rig)->last_secret);
    return secret;
}

static gboolean look_up_name(void *rig, const char *name)
{
    g_queue_push_tail(&((Rig *)rig)->lookups, g_strdup(name));
    return TRUE;
}

static void match_changed(void *rig, const Match *match, MatchChange change)
{
    if (change == MATCH_ENDED)
        g_queue_push_tail(&((Rig *)rig)->unsaved, match_copy(match));
}

static void health_changed(void *data)
{
    Rig *rig = data;
    g_string_append(rig->log, hub_is_healthy(rig->hub) ? "healthy\n" : "unhealthy\n");
}

static void series_ended(void *rig, const SeriesStats *stats)
{
    const Tally *tally = &stats->tally;
    g_string_append_printf(
        ((Rig *)rig)->log, "series %s %s last=%s played=%d wins=%d losses=%d ties=%d\n",
        stats->names[SEAT_FIRST], stats->names[SEAT_SECOND], series_stats_last_mover(stats, "none"),
        (int)tally->played, (int)tally->wins, (int)tally->losses, (int)tally->ties);
}

static void start_search(void *rig, const Match *match, gint64 budget_ms, guint64 seed,
                         guint client)
{
    g_queue_push_tail(&((Rig *)rig)->searches, match_copy(match));
}

static void cancel_search(void *data, guint64 match_id)
{
    Rig *rig = data;
    for (GList *link = rig->searches.head; link; link = link->next) {
        if (((Match *)link->data)->id == match_id) {
            match_free(link->data);
            g_queue_delete_link(&rig->searches, link);
            return;
        }
    }
}

static const HubDriver hub_driver = {
    .take_match_id = take_match_id,
    .wall_clock_ms = wall_clock_ms,
    .make_secret = make_secret,
    .look_up_name = look_up_name,
    .match_changed = match_changed,
    .health_changed = health_changed,
    .series_ended = series_ended,
    .start_search = start_search,
    .cancel_search = cancel_search,
};

static void send_bytes(void *caller, const char *bytes, size_t length)
{
    g_string_append_len(((Caller *)caller)->output, bytes, (gssize)length);
}

static void close_caller(void *caller)
{
    ((Caller *)caller)->is_closing = TRUE;
}

static void set_paused(void *caller, gboolean paused)
{
    ((Caller *)caller)->is_paused = paused;
}

static void note(void *caller, const char *event, const char *text)
{
    g_string_append_printf(((Caller *)caller)->rig->log, "%s\n", text);
}

static void trace(void *caller, gboolean is_sent, const char *text)
{
    g_string_append_printf(((Caller *)caller)->rig->log, "%s %s\n", is_sent ? "<" : ">", text);
}

static void refused(void *caller, Refusal refusal)
{
    g_string_append_printf(((Caller *)caller)->rig->log, "refused %s\n", refusal_name(refusal));
}

static const SessionDriver session_driver = {
    .send = send_bytes,
    .close = close_caller,
    .set_paused = set_paused,
    .note = note,
    .trace = trace,
    .refused = refused,
};

void rig_hang_up(Caller *caller)
{
    g_clear_pointer(&caller->session, session_free);
}

static void free_caller(void *data)
{
    Caller *caller = data;
    g_string_free(caller->output, TRUE);
    g_string_free(caller->backlog, TRUE);
    g_free(caller);
}

Rig *rig_new(void)
{
    Rig *rig = g_new0(Rig, 1);
    HubSettings settings = {
        .house_level = LEVEL_BEST, .turn_time_ms = 10 * MINUTE_MS, .grace_ms = 30 * SECOND_MS};
    rig->timers = timers_new();
    rig->hub = hub_new(&settings, rig->timers, 1, &hub_driver, rig);
    rig->session_settings = (SessionSettings){
        .dialect = dialect_built_in("auto"), .default_game = &tictactoe_rules, .trace = TRUE};
    rig->session_settings.notices = &rig->notices;
    rig->callers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_caller);
    rig->stored = g_ptr_array_new_with_free_func((GDestroyNotify)match_free);
    rig->log = g_string_new(NULL);
    return rig;
}

/* As in a crash, nothing more is stored. */
static void stop_hub(Rig *rig)
{
    g_autoptr(GList) callers = g_hash_table_get_values(rig->callers);
    for (GList *link = callers; link; link = link->next)
        rig_hang_up(link->data);
    hub_free(rig->hub);
    g_hash_table_remove_all(rig->callers);
    g_queue_clear_full(&rig->unsaved, (GDestroyNotify)match_free);
}

void rig_free(Rig *rig)
{
    stop_hub(rig);
    g_hash_table_unref(rig->callers);
    timers_free(rig->timers);
    dialect_unref(rig->session_settings.dialect);
    g_queue_clear_full(&rig->searches, (GDestroyNotify)match_free);
    g_queue_clear_full(&rig->lookups, g_free);
    g_ptr_array_unref(rig->stored);
    g_string_free(rig->log, TRUE);
    g_free(rig);
}

Caller *rig_connect(Rig *rig, const char *label, SessionKind kind, Dialect *dialect)
{
    Caller *caller = g_new0(Caller, 1);
    caller->rig = rig;
    caller->output = g_string_new(NULL);
    caller->backlog = g_string_new(NULL);
    SessionSettings settings = rig->session_settings;
    settings.kind = kind;
    settings.dialect = dialect ? dialect : settings.dialect;
    caller->session = session_new(rig->hub, &settings, &session_driver, caller);
    g_assert(!g_hash_table_contains(rig->callers, label));
    g_hash_table_insert(rig->callers, g_strdup(label), caller);
    return caller;
}

static gboolean feed_backlog(Caller *caller)
{
    size_t length = MIN(caller->backlog->len, LIMIT_READ_BYTES);
    if (length == 0 || caller->is_paused || !caller->session)
        return FALSE;
    session_feed(caller->session, caller->backlog->str, length);
    g_string_erase(caller->backlog, 0, (gssize)length);
    return TRUE;
}

void rig_write(Caller *caller, const char *bytes, size_t length)
{
    g_string_append_len(caller->backlog, bytes, (gssize)length);
    rig_settle(caller->rig);
}

static gboolean save_results(Rig *rig)
{
    if (rig->disk == DISK_FAILS)
        hub_recording_failed(rig->hub);
    if (rig->disk != DISK_WORKS || rig->unsaved.length == 0)
        return FALSE;
    Match *match = g_queue_pop_head(&rig->unsaved);
    g_ptr_array_add(rig->stored, match);
    hub_recorded(rig->hub, match->id);
    return TRUE;
}

static const char *first_spelling(const Rig *rig, const char *name)
{
    for (guint i = 0; i < 2 * rig->stored->len; i++) {
        const Match *match = rig->stored->pdata[i / 2];
        if (name_equal(match->names[i % 2], name))
            return match->names[i % 2];
    }
    return NULL;
}

static gboolean answer_lookup(Rig *rig)
{
    g_autofree char *name = rig->do_lookups_hang ? NULL : g_queue_pop_head(&rig->lookups);
    if (name)
        hub_name_found(rig->hub, name, first_spelling(rig, name));
    return name != NULL;
}

void rig_settle(Rig *rig)
{
    g_autoptr(GList) callers = g_hash_table_get_values(rig->callers);
    for (gboolean is_busy = TRUE; is_busy;) {
        timers_fire_due(rig->timers);
        is_busy = save_results(rig);
        is_busy |= answer_lookup(rig);
        for (GList *link = callers; link; link = link->next) {
            Caller *caller = link->data;
            is_busy |= feed_backlog(caller);
            if (caller->is_closing && caller->session) {
                rig_hang_up(caller);
                is_busy = TRUE;
            }
        }
        is_busy |= timers_next_due_ms(rig->timers) <= timers_now_ms(rig->timers);
    }
}

void rig_wait(Rig *rig, gint64 duration_ms)
{
    gint64 end_ms = timers_now_ms(rig->timers) + duration_ms;
    do {
        rig_settle(rig);
        timers_set_now(rig->timers, MIN(timers_next_due_ms(rig->timers), end_ms));
    } while (timers_now_ms(rig->timers) < end_ms);
    rig_settle(rig);
}

gboolean rig_restart(Rig *rig, gint64 wait_ms)
{
    g_autoptr(GPtrArray) matches = hub_list_matches(rig->hub, G_MAXUINT);
    g_autofree SavedMatch *saved = g_new(SavedMatch, matches->len);
    guint n_saved = 0;
    for (guint i = matches->len; i-- > 0;)
        n_saved += hub_save_match(rig->hub, ((Match *)matches->pdata[i])->id, &saved[n_saved]);

    HubSettings settings = *hub_settings(rig->hub);
    stop_hub(rig);
    rig->hub = hub_new(&settings, rig->timers, 1, &hub_driver, rig);
    gboolean is_whole = TRUE;
    for (guint i = 0; i < n_saved; i++)
        is_whole &= hub_restore_match(rig->hub, &saved[i], wait_ms, NULL);
    return is_whole;
}

gboolean rig_finish_search(Rig *rig, const char *move_name, gboolean is_hurried)
{
    g_autoptr(Match) match = g_queue_pop_head(&rig->searches);
    if (!match)
        return FALSE;
    Move move = game_find_move(match->board.rules, move_name);
    if (board_refusal(&match->board, move))
        return FALSE;
    hub_search_done(rig->hub, match->id, match->board.n_moves, move, is_hurried);
    return TRUE;
}
