#include "tests/store/rig.h"

#include "store/files.h"
#include "store/upkeep.h"

#define PATIENCE_MS (60 * SECOND_MS)

static void on_recorded(void *rig, const guint64 *match_ids, guint n_ids, gint64 commit_us)
{
    g_array_append_vals(((Rig *)rig)->recorded, match_ids, n_ids);
}

static void on_failed(void *rig, const char *why)
{
    ((Rig *)rig)->n_failures++;
}

static void open_both(Rig *rig)
{
    static const StoreObserver observer = {.recorded = on_recorded, .failed = on_failed};
    GError *error = NULL;
    rig->store = store_open(rig->dir, &observer, rig, &error);
    g_assert_no_error(error);
    rig->reader = reader_open(rig->dir, &error);
    g_assert_no_error(error);
}

static void close_both(Rig *rig)
{
    GError *error = NULL;
    reader_free(rig->reader);
    if (rig->store)
        store_close(rig->store, PATIENCE_MS, &error);
    CHECK_NO_ERROR(error);
}

Rig *rig_new(void)
{
    Rig *rig = g_new0(Rig, 1);
    rig->dir = temp_dir_new();
    rig->recorded = g_array_new(FALSE, FALSE, sizeof(guint64));
    open_both(rig);
    return rig;
}

void rig_free(Rig *rig)
{
    close_both(rig);
    temp_dir_free(rig->dir);
    g_array_unref(rig->recorded);
    g_free(rig);
}

void rig_reopen(Rig *rig)
{
    close_both(rig);
    rig->n_sent = rig->recorded->len;
    open_both(rig);
}

Match rig_match(const char *first, const char *second, const char *moves)
{
    Match match = {
        .board = board_start(games_find("tictactoe")), .reason = REASON_RULES, .rated = TRUE};
    g_strlcpy(match.names[SEAT_FIRST], first, NAME_SIZE);
    g_strlcpy(match.names[SEAT_SECOND], second, NAME_SIZE);
    g_auto(GStrv) names = g_strsplit(moves, " ", -1);
    for (char **name = names; *name; name++)
        CHECK(!board_try(&match.board, *name));
    match.winner = outcome_winner(match.board.outcome);
    return match;
}

guint64 rig_send(Rig *rig, Match match)
{
    if (!match.id)
        match.id = store_take_match_id(rig->store);
    store_record(rig->store, &match);
    rig->n_sent++;
    return match.id;
}

void rig_wait(Rig *rig)
{
    guint n_failures = rig->n_failures;
    while (rig->recorded->len < rig->n_sent && CHECK_INT(rig->n_failures, n_failures))
        g_main_context_iteration(NULL, TRUE);
}

guint64 rig_play(Rig *rig, const char *first, const char *second, const char *moves)
{
    guint64 id = rig_send(rig, rig_match(first, second, moves));
    rig_wait(rig);
    return id;
}

typedef struct {
    gboolean is_done;
    GError *error;
} Answer;

static void on_done(void *answer, const GError *error)
{
    *(Answer *)answer = (Answer){.is_done = TRUE, .error = error ? g_error_copy(error) : NULL};
}

GError *rig_register(Rig *rig, const char *name, const char *token)
{
    SecretHash hash = secret_hash(token ? token : "");
    Answer answer = {0};
    store_set_registered(rig->store, (const char *[]){name, NULL}, token ? &hash : NULL, on_done,
                         &answer);
    while (!answer.is_done)
        g_main_context_iteration(NULL, TRUE);
    return answer.error;
}

void rig_tamper(Rig *rig, const char *sql)
{
    g_autofree char *path = g_build_filename(rig->dir, STATE_DATABASE_NAME, NULL);
    GError *error = NULL;
    g_autoptr(Db) db = db_open(path, DB_WRITE, &error);
    g_assert_no_error(error);
    db_script(db, sql);
    db_end(db, &error);
    CHECK_NO_ERROR(error);
}

static void ignore_progress(void *data, const char *stage, guint64 done, guint64 total)
{
    CHECK(done <= total);
}

char *rig_problems(Rig *rig)
{
    g_autoptr(Findings) findings = upkeep_verify(rig->reader, ignore_progress, NULL);
    g_ptr_array_add(findings->problems, NULL);
    return g_strjoinv("\n", (char **)findings->problems->pdata);
}
