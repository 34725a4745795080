/* Cuts a transcript in an unknown dialect into messages, and finds the moves among them. A move is
 * whatever shape of text, digits aside, a side sends in most of its turns. */
#pragma once

#include "tools/check/transcript.h"

typedef struct {
    LabSide side;
    char *text; /* Without the terminator. */
    gboolean is_move;
} Message;

typedef struct {
    GArray *messages;
    char *terminator;
    gboolean has_word_cells; /* See cell_words.h. */
    gboolean is_binary;      /* Some bytes are not text. There are then no messages. */
} Segments;

void segments_find(Segments *segments, const Transcript *transcript);
void segments_clear(Segments *segments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Segments, segments_clear)

const Message *segments_at(const Segments *segments, guint index);

/* Whether the byte at this offset is the digit of a seat's name. */
gboolean is_seat_digit(const char *text, size_t offset);
