/* The file of --csv: a row for each match. It holds only names, moves and our own words, none of
 * which needs quoting. */
#pragma once

#include "model/match.h"

#include <stdio.h>

FILE *match_csv_open(const char *path, GError **error);
void match_csv_add(FILE *file, guint64 number, const Match *match);

/* Fails if any row was not written. */
gboolean match_csv_close(FILE *file, const char *path, GError **error);

/* Their names, with spaces between. */
char *moves_text(const Board *board);
