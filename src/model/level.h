/* The strengths that anyone may ask of the house. */
#pragma once

#include <glib.h>

typedef enum {
    LEVEL_RANDOM,
    LEVEL_EASY,   /* Wins or blocks at once, else random. */
    LEVEL_MEDIUM, /* A match for a casual person. */
    LEVEL_BEST,   /* Perfect where the game is solved, else its engine. */
} Level;

const char *level_name(Level level);

/* Ignores case. */
gboolean level_parse(const char *text, Level *level, GError **error);
