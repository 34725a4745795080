/* Works out the dialect of a transcript. It learns only what two working programs may do, so that
 * a replay in the result still stops at a fault. No I/O and no clock. */
#pragma once

#include "tools/check/dialect_writer.h"
#include "tools/check/numbering.h"

typedef struct {
    Dialect *dialect; /* What was not seen is as in the lab. NULL if no dialect can describe it. */
    Numbering numbering;
    gboolean is_binary;
    gboolean has_moves;  /* The dialect's cells come from moves that were seen. */
    guint unknown_cells; /* A bit for each cell that was not played and cannot be inferred. */
    gboolean has_again;
    gboolean has_quit;
    gboolean has_client_ending; /* Only then would the host have sent `after_last_move`. */
} Inference;

/* `host_name` is the name that becomes {host}. For `has_ended`, see numbering_find(). */
void infer_dialect(Inference *inference, const Transcript *transcript, const char *host_name,
                   gboolean has_ended);
void inference_clear(Inference *inference);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inference, inference_clear)
