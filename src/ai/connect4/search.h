/* The exact search. It only asks whether the mover can reach a goal, a win or at least a tie, which
 * takes far fewer positions than asking how soon. */
#pragma once

#include "ai/connect4/book.h"
#include "ai/connect4/table.h"

typedef struct C4Search C4Search;

typedef struct {
    C4Position position; /* After the move. */
    Cells cell;
    C4Slot slot;
    int promise; /* Higher ones are tried first. */
} C4Move;

struct C4Search {
    C4Table table;
    C4Book book;

    uint64_t positions; /* Searched so far. */
    uint64_t max_positions;
    StopCheck *stop;
    bool is_stopped; /* Once it is set, answers mean nothing. */
    bool (*prove)(C4Search *search, const C4Move *move, Value goal);
};

/* With the built-in book, and a table of 2^table_bits entries of 8 bytes. */
C4Search *c4_search_new(int table_bits);
void c4_search_free(C4Search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(C4Search, c4_search_free)

/* Keeps to the instructions that every processor has. The answers and the work are the same. */
void c4_search_make_portable(C4Search *search);

/* Allows this many more positions. `stop` may be NULL. */
void c4_search_allow(C4Search *search, uint64_t positions, StopCheck *stop);

/* The mover cannot win at once. Lists the safe moves. */
int c4_search_moves(C4Search *search, const C4Position *position, C4Move moves[C4_COLUMNS]);

/* Whether the player who made a move of that list reaches the goal by it. */
bool c4_search_reaches(C4Search *search, const C4Move *move, Value goal);
