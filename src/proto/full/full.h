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
} FullSpeaker;

/* speaker.c */
void full_on_event(void *data, const PeerEvent *event);

/* commands.c */
gboolean full_run_command(FullSpeaker *speaker, Line *line, GError **error);
void full_list_commands(FullSpeaker *speaker);

/* replies.c: the lines that programs read. */
void full_send_word(FullSpeaker *speaker, const char *word);
void full_send_welcome(FullSpeaker *speaker);
void full_send_stats(FullSpeaker *speaker);
void full_send_event(FullSpeaker *speaker, const PeerEvent *event);

/* comments.c: the `#` lines that people read. A hint is a comment that comments=off silences. */
void full_comment(FullSpeaker *speaker, const char *format, ...) G_GNUC_PRINTF(2, 3);
void full_hint(FullSpeaker *speaker, const char *text);
void full_hint_event(FullSpeaker *speaker, const PeerEvent *event);
void full_hint_opponents_turn(FullSpeaker *speaker); /* For a player; silent on its own turn. */
void full_show_board(FullSpeaker *speaker);
void full_show_help(FullSpeaker *speaker);
void full_show_who(FullSpeaker *speaker);
