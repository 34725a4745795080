/* What every fuzz target stands on. See noughts-fuzz(1). A target is linked either with libFuzzer,
 * or with replay.c, which runs its corpus as a test. */
#pragma once

#include <glib.h>

/* Each target defines this. It must do the same whenever it is given the same bytes. */
void fuzz_one(const char *bytes, size_t size);

/* The message states what should have held. */
#define EXPECT(condition, ...) ((condition) ? (void)0 : fuzz_fail(G_STRLOC, __VA_ARGS__))

G_NORETURN void fuzz_fail(const char *place, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints the bytes, escaped, if NOUGHTS_FUZZ_TRACE is set. A length of -1 means a C string. */
void fuzz_trace(const char *label, const char *bytes, gssize length);

/* UTF-8 with no control character, so no line end either. */
gboolean is_printable(const char *text);

/* That a file reader's error starts with the file's name, and is one line that is safe to show. */
void expect_file_error(const GError *error, const char *path);

/* libFuzzer's entry points. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

/* A target may define the first two. libFuzzer supplies the third, which only they call. */
size_t LLVMFuzzerCustomMutator(guint8 *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const guint8 *data, size_t size, const guint8 *other,
                                 size_t other_size, guint8 *out, size_t most, unsigned seed);
__attribute__((weak)) size_t LLVMFuzzerMutate(guint8 *data, size_t size, size_t most);
