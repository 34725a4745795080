/* Solves every Connect Four position of up to eight moves, and those that follow the hardest of
 * them, and writes their values as the solver's book. */
#include "ai/connect4/engine.h"

#include "base/cli.h"

#include <stdlib.h>

#define TABLE_BITS 27
#define EVERY_POSITION_UP_TO_PLY 8
#define HARD_WORK 1000000
#define POSITIONS_PER_REPORT 5000

typedef struct {
    C4Search *search;
    GHashTable *entries; /* By the entry that the position would have as a loss. */
} BookMaker;

static Value add_position(BookMaker *maker, const C4Position *position);

/* Goes on past a win that is not taken, since people do overlook them. */
static Value add_successors(BookMaker *maker, const C4Position *position)
{
    Cells winning = c4_winning_moves(position);
    Value best = winning ? VALUE_WIN : VALUE_LOSS;
    for (Cells cells = c4_playable(position) & ~winning; cells; cells &= cells - 1) {
        C4Position next = c4_after(position, cells & -cells);
        Value value = VALUE_WIN - add_position(maker, &next);
        best = MAX(best, value);
    }
    return best;
}

static Value add_position(BookMaker *maker, const C4Position *position)
{
    void *key = GUINT_TO_POINTER(c4_book_entry(position, VALUE_LOSS));
    void *entry = NULL;
    if (g_hash_table_lookup_extended(maker->entries, key, NULL, &entry))
        return GPOINTER_TO_UINT(entry) - GPOINTER_TO_UINT(key);

    Value value = VALUE_UNKNOWN;
    if (position->ply < EVERY_POSITION_UP_TO_PLY) {
        value = add_successors(maker, position);
    } else {
        uint64_t before = maker->search->positions;
        value = c4_solve(maker->search, position, NULL).value;
        if (maker->search->positions - before > HARD_WORK && position->ply < C4_BOOK_LAST_PLY)
            add_successors(maker, position);
    }
    g_hash_table_insert(maker->entries, key, GUINT_TO_POINTER(c4_book_entry(position, value)));
    if (g_hash_table_size(maker->entries) % POSITIONS_PER_REPORT == 0)
        g_printerr("%u positions solved, %" G_GUINT64_FORMAT " searched\n",
                   g_hash_table_size(maker->entries), maker->search->positions);
    return value;
}

static int compare_entries(const void *one, const void *other)
{
    return (int)*(const uint32_t *)one - (int)*(const uint32_t *)other;
}

int main(int argc, char **argv)
{
    static const CliOption options[] = {{0}};
    static const CliProgram program = {
        .name = "train-connect4",
        .usage = "FILE",
        .summary = "Solves the early positions of Connect Four, and writes their values to FILE.",
        .options = options,
        .max_words = 1,
    };
    g_autoptr(CliArguments) arguments = cli_parse(&program, argc, argv, NULL);
    const char *path = arguments->words[0];
    if (!path)
        return cli_usage_error(&program, "name the file, such as src/ai/connect4/book.bin");
    g_autoptr(C4Search) search = c4_search_new(TABLE_BITS);
    search->book = (C4Book){0};
    g_autoptr(GHashTable) entries = g_hash_table_new(NULL, NULL);
    add_position(&(BookMaker){search, entries}, &(C4Position){0});

    g_autoptr(GArray) book = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GList) values = g_hash_table_get_values(entries);
    for (GList *link = values; link; link = link->next)
        g_array_append_vals(book, &(uint32_t){GPOINTER_TO_UINT(link->data)}, 1);
    g_array_sort(book, compare_entries);
    g_autoptr(GError) error = NULL;
    if (g_file_set_contents(path, book->data, (gssize)(book->len * sizeof(uint32_t)), &error))
        return EXIT_SUCCESS;
    return cli_failure(&program, "%s", error->message);
}
