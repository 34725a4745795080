/* All that two lab programs sent each other, read by read. */
#pragma once

#include "proto/lab/script.h"

#define N_SIDES 2

typedef struct {
    LabSide side;
    gint64 at_ms;
    GString *bytes; /* Empty where the side closed. */
} TranscriptEntry;

typedef struct {
    GArray *entries;
    size_t n_bytes;
    gboolean is_cut; /* It reached its limit, and what came later is missing. */
} Transcript;

Transcript *transcript_new(void);
void transcript_free(Transcript *transcript);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transcript, transcript_free)

/* As with recv(), no bytes mean that the side has closed. */
void transcript_add(Transcript *transcript, LabSide side, gint64 at_ms, const char *bytes,
                    size_t length);
const TranscriptEntry *transcript_entry(const Transcript *transcript, guint index);

/* An entry in printable ASCII: `client "5"`, or `host   closed`. */
char *transcript_line(LabSide side, const char *bytes, size_t length);

/* "client" or "host". */
const char *side_name(LabSide side);
LabSide side_opposite(LabSide side);
