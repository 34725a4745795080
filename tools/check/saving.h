/* What --save-dialect may write. No file is written that its own transcript contradicts. */
#pragma once

#include "tools/check/verdict.h"

/* Replays the transcript in the dialect. The error gives the first message that does not fit. */
gboolean dialect_fits(Dialect *dialect, const Transcript *transcript, GError **error);

/* Whether the transcript shows all of the inferred dialect, and fits it. If not, the verdict says
 * what to play. A warning names what was taken on trust. */
Verdict verdict_on_learning(const Inference *inference, const Transcript *transcript);
