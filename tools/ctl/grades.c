/* grades: a row for every imported student. */
#include "base/csv_table.h"
#include "base/error.h"
#include "base/time_text.h"
#include "store/lab_grade.h"
#include "store/registrations.h"
#include "tools/ctl/ctl.h"

#include <stdio.h>

static gint64 to_ms(GDateTime *time)
{
    return g_date_time_to_unix(time) * 1000 + g_date_time_get_microsecond(time) / 1000;
}

/* A deadline that is misread changes grades, so each bound is said back in full. */
static void say_moment(const char *what, GDateTime *time)
{
    g_autofree char *local = g_date_time_format(time, "%A %F %T %Z");
    fprintf(stderr, "noughtsctl: counting series that %s %s (%s)\n", what, local,
            time_text(to_ms(time)).text);
}

static gboolean choose_period(const Invocation *invocation, Period *period, GError **error)
{
    *period = PERIOD_ALWAYS;
    if (invocation->since) {
        period->since_ms = to_ms(invocation->since);
        say_moment("started from", invocation->since);
    }
    if (invocation->until) {
        period->until_ms = to_ms(invocation->until);
        say_moment("ended by", invocation->until);
    }
    return period->since_ms <= period->until_ms || fail(error, "--since is later than --until");
}

static void print_row(const Registration *student, const LabGrade *grade)
{
    g_autofree char *n_series = g_strdup_printf("%" G_GUINT64_FORMAT, grade->n_series);
    g_autofree char *n_matches = g_strdup_printf("%" G_GUINT64_FORMAT, grade->n_matches);
    TimeText completed_at =
        grade->completed_at_ms ? time_text(grade->completed_at_ms) : (TimeText){0};
    csv_print_row((const char *[]){student->id, student->display, student->name, n_series,
                                   n_matches, grade->completed_at_ms ? "yes" : "no",
                                   completed_at.text, grade->last_problem ?: "", NULL});
}

static void put_student(JsonWriter *json, const Registration *student, const LabGrade *grade)
{
    json_open_object(json, NULL);
    json_put_text(json, "id", student->id);
    json_put_text(json, "display", student->display);
    json_put_text(json, "name", student->name);
    lab_grade_put_json(json, grade);
    json_close(json);
}

static void print_sheet(const Invocation *invocation, Period period, const GArray *students,
                        const GArray *grades)
{
    g_autoptr(JsonWriter) json = json_begin(NULL);
    json_put_text(json, "since", invocation->since ? time_text(period.since_ms).text : NULL);
    json_put_text(json, "until", invocation->until ? time_text(period.until_ms).text : NULL);
    json_open_array(json, "students");
    if (!invocation->json)
        csv_print_row((const char *[]){"id", "display", "name", "series", "matches", "complete",
                                       "completed_at", "last_problem", NULL});
    guint n_complete = 0;
    for (guint i = 0; i < grades->len; i++) {
        const Registration *student = &g_array_index(students, Registration, i);
        const LabGrade *grade = &g_array_index(grades, LabGrade, i);
        n_complete += grade->completed_at_ms != 0;
        if (invocation->json)
            put_student(json, student, grade);
        else
            print_row(student, grade);
    }
    json_close(json);
    if (invocation->json)
        json_print(json);
    fflush(stdout);
    if (grades->len == 0)
        fputs("noughtsctl: there are no students; player import reads a class list\n", stderr);
    else
        fprintf(stderr, "noughtsctl: the lab is complete for %u of %u\n", n_complete, grades->len);
}

/* Nothing is printed until every grade has been read, so that a sheet is never a part of one. */
gboolean ctl_grades(const Invocation *invocation, GError **error)
{
    Period period;
    if (!choose_period(invocation, &period, error))
        return FALSE;
    g_autoptr(Reader) reader = reader_open(invocation->state_dir, error);
    g_autoptr(GArray) registrations = reader ? reader_registrations(reader, error) : NULL;
    if (!registrations)
        return FALSE;
    g_autoptr(GArray) grades = g_array_new(FALSE, FALSE, sizeof(LabGrade));
    g_array_set_clear_func(grades, (GDestroyNotify)lab_grade_clear);
    for (guint i = 0; i < registrations->len; i++) {
        const Registration *student = &g_array_index(registrations, Registration, i);
        if (!student->id)
            break;
        LabGrade grade;
        gboolean is_read = reader_lab_grade(reader, student->name, period, &grade, error);
        g_array_append_val(grades, grade);
        if (!is_read)
            return FALSE;
    }
    print_sheet(invocation, period, registrations, grades);
    return TRUE;
}
