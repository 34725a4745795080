#include "tools/check/between_report.h"

#include "base/json_writer.h"

#include <stdio.h>

static const char *const check_names[N_BETWEEN_CHECKS] = {
    [BETWEEN_CONNECTION] = "connection", [BETWEEN_RULES] = "rules",
    [BETWEEN_WORDING] = "wording",       [BETWEEN_GLUED] = "glued-messages",
    [BETWEEN_SAVED] = "save-dialect",
};

static const char *const status_names[] = {"skip", "pass", "warn", "fail"};

void between_report_clear(BetweenReport *report)
{
    for (BetweenCheck check = 0; check < N_BETWEEN_CHECKS; check++)
        verdict_clear(&report->verdicts[check]);
}

int between_report_count(const BetweenReport *report, CheckStatus status)
{
    int count = 0;
    for (BetweenCheck check = 0; check < N_BETWEEN_CHECKS; check++)
        count += report->verdicts[check].text && report->verdicts[check].status == status;
    return count;
}

/* The last lines before a broken rule. */
static GStrv lines_for(const BetweenReport *report, BetweenCheck check, guint most)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    guint end = check == BETWEEN_RULES && report->verdicts[check].hint ? report->n_entries : 0;
    for (guint i = end - MIN(end, most); i < end; i++) {
        const TranscriptEntry *entry = transcript_entry(report->transcript, i);
        g_autofree char *line = transcript_line(entry->side, entry->bytes->str, entry->bytes->len);
        g_strv_builder_add(lines, line);
    }
    return g_strv_builder_end(lines);
}

static void print_problem(const BetweenReport *report, BetweenCheck check)
{
    const Verdict *verdict = &report->verdicts[check];
    printf("\n%s %s: %s\n", status_names[verdict->status], check_names[check], verdict->text);
    g_auto(GStrv) lines = lines_for(report, check, LIMIT_CHECK_SHOWN_LINES);
    for (char **line = lines; *line; line++)
        printf("    %s\n", *line);
    printf("  hint: %s\n", verdict->hint);
}

void between_report_print_text(const BetweenReport *report)
{
    putchar('\n');
    for (BetweenCheck check = 0; check < N_BETWEEN_CHECKS; check++) {
        const Verdict *verdict = &report->verdicts[check];
        if (verdict->text)
            printf("%s  %-14s  %s\n", status_names[verdict->status], check_names[check],
                   verdict->text);
    }
    for (CheckStatus status = STATUS_WARN; status <= STATUS_FAIL; status++) {
        for (BetweenCheck check = 0; check < N_BETWEEN_CHECKS; check++) {
            if (report->verdicts[check].status == status)
                print_problem(report, check);
        }
    }
    printf("\n%d passed, %d failed, %d warned, %d skipped\n",
           between_report_count(report, STATUS_PASS), between_report_count(report, STATUS_FAIL),
           between_report_count(report, STATUS_WARN), between_report_count(report, STATUS_SKIP));
}

void between_report_print_json(const BetweenReport *report)
{
    g_autoptr(JsonWriter) json = json_begin(NULL);
    json_open_array(json, "checks");
    for (BetweenCheck check = 0; check < N_BETWEEN_CHECKS; check++) {
        const Verdict *verdict = &report->verdicts[check];
        if (!verdict->text)
            continue;
        json_open_object(json, NULL);
        json_put_text(json, "name", check_names[check]);
        json_put_text(json, "status", status_names[verdict->status]);
        json_put_text(json, "side", verdict->culprit);
        json_put_text(json, "text", verdict->text);
        json_put_text(json, "hint", verdict->hint);
        json_open_array(json, "transcript");
        g_auto(GStrv) lines = lines_for(report, check, LIMIT_CHECK_TRANSCRIPT_LINES);
        for (char **line = lines; *line; line++)
            json_put_text(json, NULL, *line);
        json_close(json);
        json_close(json);
    }
    json_close(json);
    json_put_int(json, "matches", report->n_matches);
    json_put_bool(json, "complete", report->is_complete);
    json_print(json);
}
