/* What script_read.c needs from script.c. */
#pragma once

#include "proto/lab/script.h"

/* The dialect's spellings for the stage: for a move, the mover's cells; for an answer, `again`. */
const char *const *script_phrases(const Script *script);
