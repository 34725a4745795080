/* Matches of the Ultimate engine against itself, which give the positions that it learns from. */
#pragma once

#include "ai/ultimate/search.h"

/* A position as the side to move sees it. Chances run from 0 to G_MAXUINT16. */
typedef struct {
    uint16_t patterns[NINE];
    uint16_t forced;
    uint16_t searched; /* The chance that the search gave it. */
    uint16_t target;   /* That, blended with how the match went on. */
} Sample;

/* Plays one match, and appends its samples. */
void self_play(UltimateSearch *search, guint64 effort, Rng *rng, GArray *samples);
