/* The values of the early positions, which take too long to solve during a match. */
#pragma once

#include "ai/connect4/position.h"
#include "ai/engine.h"

#define C4_BOOK_LAST_PLY 12 /* A longer match does not fit an entry. */

/* The file is the entries, little-endian and in rising order. */
typedef struct {
    const uint32_t *entries;
    size_t n_entries;
} C4Book;

C4Book c4_book_built_in(void);

/* A position and its mirror image have the same entry. */
uint32_t c4_book_entry(const C4Position *position, Value value);

Value c4_book_value(const C4Book *book, const C4Position *position);
