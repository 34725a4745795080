#include "ai/connect4/book.h"

#include "base/embed.h"

#include <stdlib.h>

#define VALUE_BITS 2

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);
EMBED_FILE(connect4_book_file, "src/ai/connect4/book.bin");

C4Book c4_book_built_in(void)
{
    size_t bytes = (uintptr_t)connect4_book_file_end - (uintptr_t)connect4_book_file;
    return (C4Book){(const uint32_t *)connect4_book_file, bytes / sizeof(uint32_t)};
}

/* In base 3: a 1 or a 2 for each disc, column by column, and a 0 between columns. */
static uint32_t number_of(Cells mover, Cells other)
{
    uint32_t number = 0;
    for (int column = 0; column < C4_COLUMNS; column++) {
        number *= 3;
        for (Cells cell = UINT64_C(1) << column * 8; cell & (mover | other); cell <<= 1)
            number = number * 3 + (cell & mover ? 1 : 2);
    }
    return number;
}

uint32_t c4_book_entry(const C4Position *position, Value value)
{
    uint32_t number = number_of(position->mover, position->other);
    uint32_t mirrored = number_of(c4_mirrored(position->mover), c4_mirrored(position->other));
    return MIN(number, mirrored) << VALUE_BITS | value;
}

static int compare_positions(const void *one, const void *other)
{
    return (int)(*(const uint32_t *)one >> VALUE_BITS) -
           (int)(*(const uint32_t *)other >> VALUE_BITS);
}

Value c4_book_value(const C4Book *book, const C4Position *position)
{
    if (position->ply > C4_BOOK_LAST_PLY || !book->n_entries)
        return VALUE_UNKNOWN;
    uint32_t wanted = c4_book_entry(position, 0);
    const uint32_t *entry =
        bsearch(&wanted, book->entries, book->n_entries, sizeof wanted, compare_positions);
    return entry ? *entry % (1 << VALUE_BITS) : VALUE_UNKNOWN;
}
