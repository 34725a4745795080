/* How a submission starts, judged from its files. See SUBMISSIONS in noughts-bot(1). */
#pragma once

#include <glib.h>

typedef struct {
    char *directory; /* The real path, below any folders that hold nothing else. */
    GStrv build;     /* Writes the program to its standard output; or NULL. */
    GStrv command;   /* The built program's path, if there is one, goes after it. */
} Recipe;

/* The error is for the submission's author. Clear the recipe in either case. */
gboolean recipe_find(Recipe *recipe, const char *folder, GError **error);
void recipe_clear(Recipe *recipe);
