/* The folder of --bots, in which each folder is one entrant. */
#pragma once

#include "base/name.h"

/* A strategy of this prefix and a path is the exec: bot in that folder. */
#define FOLDER_PREFIX "folder:"

typedef struct {
    char name[NAME_SIZE]; /* Well formed, not reserved, and unlike the others in any case. */
    char *title;          /* The folder's own name, safe to show. */
    char *strategy;       /* For PlayerSettings. It holds the folder's absolute path. */
} Submission;

/* The Submissions, in the order of their folders' names. Hidden folders, __MACOSX and files are
 * left out; `notes`, if given, gains a sentence for each thing that the user should know of. Fails
 * if there is no entrant. Whether one can start is for player_start_problem() to say. */
GPtrArray *submissions_list(const char *directory, GPtrArray *notes, GError **error);

/* The sorted names in a directory, without hidden ones and what archivers and interpreters add. */
GStrv submissions_read_directory(const char *directory, GError **error);
