#include "tools/check/report.h"

#include "base/json_writer.h"
#include "base/limits.h"

#include <stdio.h>

static const char *const check_names[N_CHECKS] = {
    [CHECK_CONNECTION] = "connection",
    [CHECK_NAMES] = "name-exchange",
    [CHECK_FIRST_MOVE] = "first-move",
    [CHECK_LEGAL_MOVES] = "legal-moves",
    [CHECK_STOPS_AT_WIN] = "stops-at-win",
    [CHECK_STOPS_AT_LOSS] = "stops-at-loss",
    [CHECK_STOPS_AT_TIE] = "stops-at-tie",
    [CHECK_REMATCH] = "rematch",
    [CHECK_QUIT] = "quit",
    [CHECK_RULES] = "rules",
    [CHECK_WORDING] = "wording",
    [CHECK_LINE_ENDS] = "line-ends",
    [CHECK_GLUED] = "glued-messages",
    [CHECK_DISCONNECT] = "disconnect",
    [CHECK_SAVED] = "save-dialect",
};

static const char *const status_names[] = {
    [STATUS_SKIP] = "skip",
    [STATUS_PASS] = "pass",
    [STATUS_WARN] = "warn",
    [STATUS_FAIL] = "fail",
};

static void finding_clear(CheckFinding *finding)
{
    g_free(finding->text);
    g_free(finding->hint);
    g_strfreev(finding->transcript);
}

void report_clear(CheckReport *report)
{
    for (Check check = 0; check < N_CHECKS; check++)
        finding_clear(&report->findings[check]);
}

void report_add(CheckReport *report, Check check, CheckFinding finding)
{
    if (report->is_strict && finding.status == STATUS_WARN)
        finding.status = STATUS_FAIL;
    CheckFinding *kept = &report->findings[check];
    if (kept->text && kept->status >= finding.status) {
        finding_clear(&finding);
        return;
    }
    finding_clear(kept);
    *kept = finding;
}

void report_pass(CheckReport *report, Check check, const char *text)
{
    report_add(report, check, (CheckFinding){.status = STATUS_PASS, .text = g_strdup(text)});
}

void report_skip(CheckReport *report, Check check, const char *text)
{
    report_add(report, check, (CheckFinding){.status = STATUS_SKIP, .text = g_strdup(text)});
}

void report_problem(CheckReport *report, Check check, CheckStatus status, const LoggedSocket *sock,
                    const char *hint, const char *format, ...)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    for (const GList *link = sock ? sock->transcript.head : NULL; link; link = link->next)
        g_strv_builder_add(lines, link->data);
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    report_add(
        report, check,
        (CheckFinding){status, text, g_strdup(hint), .transcript = g_strv_builder_end(lines)});
}

static gboolean is_shown(const CheckReport *report, Check check)
{
    if (report->is_between || check == CHECK_RULES)
        return report->findings[check].text != NULL;
    return check == CHECK_CONNECTION || (check == CHECK_SAVED) == report->is_learning;
}

gboolean report_has(const CheckReport *report, Check check, CheckStatus status)
{
    return report->findings[check].status == status;
}

static int report_count(const CheckReport *report, CheckStatus status)
{
    int count = 0;
    for (Check check = 0; check < N_CHECKS; check++)
        count += is_shown(report, check) && report_has(report, check, status);
    return count;
}

gboolean report_is_failure(const CheckReport *report)
{
    return report_count(report, STATUS_FAIL) > 0 || (report->is_strict && report->cut_short);
}

static const char *text_of(const CheckFinding *finding)
{
    return finding->text ?: "not judged, because the test ended early";
}

static void print_problem(Check check, const CheckFinding *finding)
{
    printf("\n%s %s: %s\n", status_names[finding->status], check_names[check], finding->text);
    guint count = g_strv_length(finding->transcript);
    guint first = count - MIN(count, LIMIT_CHECK_SHOWN_LINES);
    if (first > 0)
        printf("    ... (--trace shows every message)\n");
    for (guint i = first; i < count; i++)
        printf("    %s\n", finding->transcript[i]);
    printf("  hint: %s\n", finding->hint);
}

void report_print_text(const CheckReport *report)
{
    for (Check check = 0; check < N_CHECKS; check++) {
        const CheckFinding *finding = &report->findings[check];
        if (is_shown(report, check))
            printf("%s  %-14s  %s\n", status_names[finding->status], check_names[check],
                   text_of(finding));
    }
    /* Failures come last, where they stay on the screen. */
    for (CheckStatus status = STATUS_WARN; status <= STATUS_FAIL; status++) {
        for (Check check = 0; check < N_CHECKS; check++) {
            if (is_shown(report, check) && report_has(report, check, status))
                print_problem(check, &report->findings[check]);
        }
    }
    if (report->cut_short)
        printf("\nThe test was cut short: %s.%s\n", report->cut_short,
               report->is_strict ? " With --strict, that is a failure." : "");
    printf("\n%d passed, %d failed, %d warned, %d skipped\n", report_count(report, STATUS_PASS),
           report_count(report, STATUS_FAIL), report_count(report, STATUS_WARN),
           report_count(report, STATUS_SKIP));
}

static void put_finding(JsonWriter *json, Check check, const CheckFinding *finding)
{
    json_open_object(json, NULL);
    json_put_text(json, "name", check_names[check]);
    json_put_text(json, "status", status_names[finding->status]);
    json_put_text(json, "text", text_of(finding));
    json_put_text(json, "hint", finding->hint);
    json_put_text(json, "side", finding->side);
    json_open_array(json, "transcript");
    for (char **line = finding->transcript; line && *line; line++)
        json_put_text(json, NULL, *line);
    json_close(json);
    json_close(json);
}

void report_print_json(const CheckReport *report)
{
    g_autoptr(JsonWriter) json = json_begin(NULL);
    json_open_array(json, "checks");
    for (Check check = 0; check < N_CHECKS; check++) {
        if (is_shown(report, check))
            put_finding(json, check, &report->findings[check]);
    }
    json_close(json);
    json_put_bool(json, "complete", !report->cut_short);
    json_put_text(json, "cut_short", report->cut_short);
    json_print(json);
}
