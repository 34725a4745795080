/* A request's parameters, checked. No I/O. */
#pragma once

#include "store/reader.h"

typedef enum {
    PARAMETER_FORMAT = 1 << 0,
    PARAMETER_LIMIT = 1 << 1, /* Marks a list, which also comes as CSV. */
    PARAMETER_STATE = 1 << 2,
    PARAMETER_PLAYER = 1 << 3,
    PARAMETER_GAME = 1 << 4,
    PARAMETER_SINCE = 1 << 5,
    PARAMETER_UNTIL = 1 << 6,
    PARAMETER_BEFORE = 1 << 7,
    PARAMETER_AFTER = 1 << 8,
    PARAMETER_AFTER_RANK = 1 << 9,
    PARAMETER_MATCH = 1 << 10,
    PARAMETER_OTHERS = 1 << 11, /* Those not allowed are ignored, not refused. */
    PARAMETER_ORDER = 1 << 12,
    PARAMETER_ROUND = 1 << 13, /* Marks a tournament, whose standings also come as CSV. */
    PARAMETER_AFTER_TOURNAMENT = 1 << 14,
    PARAMETER_SEARCH = 1 << 15,
} Parameter;

typedef enum {
    FORMAT_DEFAULT,
    FORMAT_JSON,
    FORMAT_TEXT,
    FORMAT_CSV,
} Format;

typedef enum {
    STATE_ANY,
    STATE_LIVE,
    STATE_FINISHED,
} StateFilter;

/* May be copied by assignment. What was not given is zero, except for the limit. */
typedef struct {
    Format format;
    guint64 limit;
    StateFilter state;
    gboolean last_ended_first;
    char player[NAME_SIZE];
    const GameRules *game;
    gint64 since_ms;
    gint64 until_ms;
    guint64 before;
    char after[NAME_SIZE];
    guint64 after_rank;
    guint64 match;
    guint64 round;
    char after_tournament[NAME_SIZE];
    char search[NAME_SIZE + 1]; /* In lower case. Longer text is cut, and is still in no name. */
} Query;

/* `text` is what follows the "?", and `allowed` a set of Parameter. The error names the bad one. */
gboolean query_parse(const char *text, guint allowed, Query *query, GError **error);

/* Sets one parameter, from a value that is known to be good. */
void query_set(Query *query, const char *name, const char *value);

/* The text of a query that parsed, with this parameter in place of any that it had. */
char *query_text_with(const char *text, const char *name, const char *value);

/* Points into the query. */
MatchFilter query_filter(const Query *query);
