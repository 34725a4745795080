/* backup, restore and verify. */
#include "base/error.h"
#include "base/progress.h"
#include "store/backup.h"
#include "store/restore.h"
#include "store/verify.h"
#include "tools/ctl/ctl.h"

#include <stdio.h>
#include <sys/stat.h>

gboolean ctl_backup(const Invocation *invocation, GError **error)
{
    const char *path = invocation->arguments[0];
    if (!backup_store(invocation->state_dir, path, error))
        return FALSE;
    struct stat status;
    gint64 size = stat(path, &status) == 0 ? status.st_size : 0;
    if (invocation->json) {
        g_autoptr(JsonWriter) json = json_begin(NULL);
        json_put_text(json, "file", path);
        json_put_int(json, "bytes", size);
        json_print(json);
    } else {
        printf("backed up %s to %s (%" G_GINT64_FORMAT " bytes)\n", invocation->state_dir, path,
               size);
    }
    return TRUE;
}

static void show_progress(void *progress, const char *stage, guint64 done, guint64 total)
{
    progress_show(progress, done, total, "%s", stage);
}

gboolean ctl_restore(const Invocation *invocation, GError **error)
{
    const char *path = invocation->arguments[0];
    Progress progress = progress_begin(0);
    RestoreReport report;
    gboolean is_restored =
        restore_store(invocation->state_dir, path, show_progress, &progress, &report, error);
    progress_clear(&progress);
    g_autofree char *kept_dir = report.kept_dir;
    if (!is_restored)
        return FALSE;
    if (invocation->json) {
        g_autoptr(JsonWriter) json = json_begin(NULL);
        json_put_text(json, "file", path);
        json_put_int(json, "matches", (gint64)report.n_matches);
        json_put_int(json, "next_match_id", (gint64)report.next_match_id);
        json_put_text(json, "kept", kept_dir);
        json_print(json);
        return TRUE;
    }
    printf("restored %" G_GUINT64_FORMAT " match%s from %s to %s; the next match is number "
           "%" G_GUINT64_FORMAT ", so that no number is used twice\n",
           report.n_matches, report.n_matches == 1 ? "" : "es", path, invocation->state_dir,
           report.next_match_id);
    if (kept_dir)
        printf("the files that it replaced are in %s\n", kept_dir);
    return TRUE;
}

static void print_report_as_json(const VerifyReport *report)
{
    g_autoptr(JsonWriter) json = json_begin(NULL);
    json_put_bool(json, "ok", report->n_problems == 0);
    json_put_int(json, "matches", (gint64)report->n_matches);
    ctl_json_put_totals(json, &report->totals);
    json_put_int(json, "problem_count", (gint64)report->n_problems);
    json_open_array(json, "problems");
    for (guint i = 0; i < report->problems->len; i++)
        json_put_text(json, NULL, report->problems->pdata[i]);
    json_close(json);
    json_print(json);
}

static void print_report(const VerifyReport *report)
{
    for (guint i = 0; i < report->problems->len; i++)
        puts(report->problems->pdata[i]);
    if (report->n_problems > report->problems->len)
        printf("and %" G_GUINT64_FORMAT " more\n", report->n_problems - report->problems->len);
    if (report->n_problems)
        return;
    printf("ok: replayed %" G_GUINT64_FORMAT " match%s, and the totals agree\n", report->n_matches,
           report->n_matches == 1 ? "" : "es");
    ctl_print_totals(&report->totals);
}

gboolean ctl_verify(const Invocation *invocation, GError **error)
{
    g_autoptr(Reader) reader = reader_open(invocation->state_dir, error);
    if (!reader)
        return FALSE;
    Progress progress = progress_begin(0);
    g_autoptr(VerifyReport) report = verify_store(reader, show_progress, &progress);
    progress_clear(&progress);
    if (invocation->json)
        print_report_as_json(report);
    else
        print_report(report);
    if (report->n_problems == 0)
        return TRUE;
    return fail(error, "found %" G_GUINT64_FORMAT " problem%s in %s", report->n_problems,
                report->n_problems == 1 ? "" : "s", invocation->state_dir);
}
