/* Finds a class list's headings, and the columns that say who each student is. */
#pragma once

#include "base/csv_table.h"

#define NO_COLUMN (-1)

typedef struct {
    guint heading_row; /* Its index; what stands above it is a title. */
    int id;
    int display;   /* The whole name, or else the given name; or NO_COLUMN. */
    int last_name; /* Follows the display column; or NO_COLUMN. */
} ClassColumns;

/* There must be a row. A heading that the user asked for may be NULL. The error lists the
 * headings. */
gboolean class_columns_find(const GArray *rows, const char *id_heading, const char *display_heading,
                            ClassColumns *columns, GError **error);

/* Whether course systems and spreadsheets use these words above a column of students. */
gboolean class_columns_is_heading(const char *text);
