/* The full level's state, and the calls between its files. Private to this folder. */
#pragma once

#include "proto/handler.h"
#include "proto/line.h"
#include "proto/line_writer.h"

typedef struct {
    Session *session;
    Peer *peer; /* NULL before `hello`, and once it is lost. */
    gboolean wants_comments;
    gboolean was_held;
    gboolean is_quitting;
} FullSession;

/* handler.c */
void full_on_event(void *data, const PeerEvent *event);

/* commands.c */
gboolean full_run_command(FullSession *full, Line *line, GError **error);
gboolean full_may_interrupt(Line *line);
void full_list_commands(FullSession *full);

/* replies.c: the lines that programs read. */
void full_send_word(FullSession *full, const char *word);
void full_send_stats(FullSession *full);
void full_send_event(FullSession *full, const PeerEvent *event);

/* hints.c: the `#` lines that people read. A hint is a comment that comments=off silences. */
void full_comment(FullSession *full, const char *format, ...) G_GNUC_PRINTF(2, 3);
void full_hint(FullSession *full, const char *text);
void full_hint_event(FullSession *full, const PeerEvent *event);
void full_hint_opponents_turn(FullSession *full); /* For a player; silent on its own turn. */
void full_show_board(FullSession *full);
void full_show_help(FullSession *full);
void full_show_who(FullSession *full);
