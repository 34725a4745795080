#include "store/lab_grade.h"

#include "base/time_text.h"
#include "model/lab_series.h"
#include "store/db.h"

#define IN_PERIOD " FROM lab_series WHERE name = ?1 AND started_at BETWEEN ?2 AND ?3"

void lab_grade_clear(LabGrade *grade)
{
    g_clear_pointer(&grade->last_problem, g_free);
}

/* A series that went well can still earn nothing, and the student needs to hear why. */
static const char *describe_problem(sqlite3_stmt *row, Period period)
{
    if (!db_is_null(row, 0))
        return db_text(row, 0);
    if (!sqlite3_column_int(row, 2))
        return "the client played without the lab code, so that series earns no credit";
    if (sqlite3_column_int64(row, 1) > period.until_ms)
        return "the series ended after the deadline";
    return "the client quit before " G_STRINGIFY(
        COMPLETE_SERIES_MATCHES) " matches had been played to the end on one connection";
}

gboolean reader_lab_grade(Reader *db, const char *name, Period period, LabGrade *grade,
                          GError **error)
{
    db_begin_reading(db);
    *grade = (LabGrade){.has_code = DB_NUMBER(db,
                                              "SELECT 1 FROM players JOIN lab_codes ON player = id"
                                              " WHERE name = ?",
                                              DB_TEXT(name)) != 0};
    sqlite3_stmt *row =
        DB_QUERY(db,
                 "SELECT sum(repeats), sum(played), min(ended_at) FILTER (WHERE complete AND"
                 " ended_at <= ?3)" IN_PERIOD " AND registered",
                 DB_TEXT(name), DB_INT(period.since_ms), DB_INT(period.until_ms));
    if (db_next(db, row)) {
        grade->n_series = sqlite3_column_int64(row, 0);
        grade->n_matches = sqlite3_column_int64(row, 1);
        grade->completed_at_ms = sqlite3_column_int64(row, 2);
    }
    /* Anyone can send a student's name, which is no problem of one who has completed the lab. */
    row = DB_QUERY(db,
                   "SELECT detail, ended_at, registered" IN_PERIOD " AND (registered OR NOT ?4)"
                   " AND (detail NOT NULL OR NOT ?4 AND ending = 'quit')"
                   " ORDER BY ended_at DESC, id DESC LIMIT 1",
                   DB_TEXT(name), DB_INT(period.since_ms), DB_INT(period.until_ms),
                   DB_INT(grade->completed_at_ms != 0));
    if (db_next(db, row))
        grade->last_problem = g_strdup(describe_problem(row, period));
    return db_end(db, error);
}

void lab_grade_put_json(JsonWriter *json, const LabGrade *grade)
{
    json_put_int(json, "series", (gint64)grade->n_series);
    json_put_int(json, "matches", (gint64)grade->n_matches);
    json_put_bool(json, "complete", grade->completed_at_ms != 0);
    json_put_text(json, "completed_at",
                  grade->completed_at_ms ? time_text(grade->completed_at_ms).text : NULL);
    json_put_text(json, "last_problem", grade->last_problem);
}
