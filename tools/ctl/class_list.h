/* Reads the students out of a course system's export, or a spreadsheet's CSV. */
#pragma once

#include "tools/ctl/line_notes.h"

typedef struct {
    guint line;
    char *id;
    char *display; /* May be empty. */
} ListedStudent;

typedef struct {
    GArray *students;   /* Of ListedStudent: at least one, and no id twice, in any case. */
    char *columns_used; /* In words. */
    LineNotes notes;    /* The rows that were skipped. */
} ClassList;

/* The path must outlive the list, and a heading may be NULL. The error starts with the path, and
 * names each bad row. */
ClassList *class_list_parse(const char *path, const char *text, const char *id_heading,
                            const char *display_heading, GError **error);
void class_list_free(ClassList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClassList, class_list_free)
