/* The one thing that the game loop and the web thread share. Posting copies, and never waits for
 * more than the swap of two pointers. */
#pragma once

#include "web/web.h"

typedef struct Mailbox Mailbox;

typedef struct {
    Match match;
    MatchChange change;
} Letter;

/* `bell` is made ready when the mail should be collected: once, until mailbox_listen(). */
Mailbox *mailbox_new(GSource *bell, guint capacity);
void mailbox_free(Mailbox *mailbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mailbox, mailbox_free)

/* Past the capacity only each match's latest state is kept, as MATCH_CORRECTED or MATCH_RECORDED.
 * Past twice the capacity, matches that came and went unseen are lost. */
void mailbox_post(Mailbox *mailbox, const Match *match, MatchChange change);
void mailbox_set_vitals(Mailbox *mailbox, const Vitals *vitals);

/* The rest is for the web thread. */
typedef void (*LetterFunc)(void *data, const Letter *letter);

/* Hands over all that was posted, in order, and returns how many letters that was. */
guint mailbox_collect(Mailbox *mailbox, LetterFunc func, void *data);

/* Lets the bell ring again: at the next letter if `eagerly`, or else once many have gathered. */
void mailbox_listen(Mailbox *mailbox, gboolean eagerly);

Vitals mailbox_vitals(Mailbox *mailbox);
guint64 mailbox_lost_matches(Mailbox *mailbox);
