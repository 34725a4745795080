/* One run: the schedule, the match runner, the scores, the store and the web, wired together. It
 * lives on the global default main context. */
#pragma once

#include "bots/arena/options.h"
#include "bots/arena/scores.h"

typedef struct Arena Arena;

/* Does all that can fail before a match: starts the bots, resumes, and listens. */
Arena *arena_open(ArenaOptions *options, GError **error);

/* Plays until the scores are final, a signal asks it to stop, or something fails. On return no bot
 * is running, and all that the scores count is saved, unless the error says otherwise. */
gboolean arena_play(Arena *arena, GError **error);

/* Serves HTTP until a signal asks it to stop. */
void arena_stay(Arena *arena);

const Scores *arena_scores(const Arena *arena);

void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)
