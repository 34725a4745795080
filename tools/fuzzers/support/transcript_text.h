/* Transcripts written as text, for tests and for the fuzzer. Entries are parted by | or a line end.
 * Each starts with c for the client or h for the host, in capitals if it came at once after the one
 * before. No more means that the side closed, and $ stands for a line end. A lone w is a long wait.
 *
 *     cann|hplayer1|c5|C1|w|h */
#pragma once

#include "tools/check/transcript.h"

Transcript *transcript_from_text(const char *text, size_t length);
