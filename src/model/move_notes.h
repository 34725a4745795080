/* How long each move of an arena's match took, and what its bot said of it. A match holds them as
 * one text, which is stored as it is: a line for each move, with the milliseconds and, after a
 * space, any comment. The line of a move that no bot made, such as an opening's, is empty. */
#pragma once

#include "model/match.h"

typedef struct {
    gint64 time_ms;      /* -1 if no bot made the move. */
    const char *comment; /* Or NULL. */
} MoveNote;

typedef struct {
    MoveNote by_ply[GAME_MAX_MOVES];
    char text[]; /* Holds the comments. */
} MoveNotes;

/* Notes a move that comes after all that have a note. The comment is one line, or NULL. */
void match_add_note(Match *match, int ply, MoveNote note);

/* Freed with g_free(). */
MoveNotes *match_read_notes(const Match *match);

/* Such as "12 ms: depth 7". NULL for a move without a note. */
char *move_note_text(MoveNote note);

/* Cells for an export, such as "0 0 12 9" and "3: depth 7 | 4: depth 6". Empty without notes. */
char *match_times_text(const Match *match);
char *match_comments_text(const Match *match);
