/* Keeps the record of a lab client's series, and reports it whenever it has changed. */
#include "proto/lab/lab.h"

/* The student looks on their own page, and not on that of the guest that they played as. */
static char *file_under_claimed_name(const LabHandler *lab, LabSeries *series)
{
    g_autofree char *why = lab_explain_missing_code(lab);
    gboolean has_more = series->detail && !g_str_equal(series->detail, why);
    g_strlcpy(series->name, lab->record.claimed_name, sizeof series->name);
    series->complete = FALSE;
    series->detail = g_strconcat(why, has_more ? ". Also: " : NULL, series->detail, NULL);
    return series->detail;
}

static void report(LabHandler *lab, Ending ending)
{
    if (!*lab->name)
        return;
    g_autofree char *dialect = g_path_get_basename(lab->script.dialect->name);
    LabSeries series = {
        .registered = lab->record.is_registered,
        .tally = lab->record.tally,
        .ending = ending,
        .complete = ending == ENDING_QUIT && lab->record.n_on_board >= COMPLETE_SERIES_MATCHES,
        .dialect = dialect,
        .detail = lab->record.problem,
    };
    g_strlcpy(series.name, lab->name, sizeof series.name);
    char *detail = *lab->record.claimed_name ? file_under_claimed_name(lab, &series) : NULL;
    session_report_series(lab->session, &series);
    g_free(detail);
}

static void keep_problem(LabHandler *lab, const char *detail)
{
    g_free(lab->record.problem);
    lab->record.problem = g_strdup(detail);
}

void lab_set_problem(LabHandler *lab, const char *detail)
{
    if (g_strcmp0(detail, lab->record.problem) == 0)
        return;
    keep_problem(lab, detail);
    if (lab->record.ending == ENDING_NONE)
        report(lab, ENDING_NONE);
}

void lab_end_series(LabHandler *lab, Ending ending, const char *problem)
{
    if (lab->record.ending != ENDING_NONE)
        return;
    lab->record.ending = ending;
    if (problem)
        keep_problem(lab, problem);
}

void lab_count_matches(LabHandler *lab)
{
    const Match *last = peer_match(lab->peer);
    lab->record.tally = peer_stats(lab->peer).tally;
    /* A forfeit ends the series, so only its last match can be one. */
    gboolean is_forfeit = last && match_counts(last) && last->reason != REASON_RULES;
    lab->record.n_on_board = lab->record.tally.played - is_forfeit;
}

void lab_save_progress(LabHandler *lab)
{
    lab_count_matches(lab);
    if (lab->record.is_registered)
        report(lab, ENDING_NONE);
}

static const char *explain_closing(const LabHandler *lab)
{
    if (lab->record.problem)
        return NULL;
    if (!lab->record.has_sent_more_than_name)
        return "the client sent its name and then closed the connection, without a move";
    return "the client closed the connection without sending the words for quitting, such as "
           "\"Fun Times\"";
}

void lab_finish_series(LabHandler *lab)
{
    lab_end_series(lab, ENDING_CLOSED, explain_closing(lab));
    report(lab, lab->record.ending);
    g_clear_pointer(&lab->record.problem, g_free);
}
