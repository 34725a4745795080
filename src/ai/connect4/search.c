#include "ai/connect4/search.h"

#include "ai/connect4/move_order.h"
#include "ai/connect4/pairing.h"

#include <sys/mman.h>

#define POSITIONS_PER_STOP_CHECK 512

/* What the opponent must miss for a player to reach this goal. */
C4_INLINE Value opposite(Value goal)
{
    return goal == VALUE_WIN ? VALUE_TIE : VALUE_WIN;
}

/* Whether the move into this position reaches the goal, as can be seen without a search. */
C4_INLINE bool plainly_reaches(const C4Position *next, Value goal)
{
    if (!c4_safe_moves(next))
        return next->ply < C4_CELLS || goal == VALUE_TIE;
    return c4_upper_bound(next) < opposite(goal);
}

C4_INLINE unsigned known_facts(const C4Search *search, const C4Move *move)
{
    static const unsigned of_value[] = {
        [VALUE_LOSS] = C4_MISSES(VALUE_TIE) | C4_MISSES(VALUE_WIN),
        [VALUE_TIE] = C4_REACHES(VALUE_TIE) | C4_MISSES(VALUE_WIN),
        [VALUE_WIN] = C4_REACHES(VALUE_TIE) | C4_REACHES(VALUE_WIN),
        [VALUE_UNKNOWN] = 0,
    };
    unsigned facts = c4_slot_facts(move->slot);
    if (move->position.ply <= C4_BOOK_LAST_PLY)
        facts |= of_value[c4_book_value(&search->book, &move->position)];
    return facts;
}

/* Lists the moves that need a search. Returns -1 if one reaches the goal without any. */
C4_INLINE int open_moves(C4Search *search, const C4Position *position, Value goal, C4Move *moves)
{
    int n_moves = 0;
    for (Cells cells = c4_safe_moves(position); cells; cells &= cells - 1) {
        C4Move *move = &moves[n_moves++];
        move->cell = cells & -cells;
        move->position = c4_after(position, move->cell);
        if (plainly_reaches(&move->position, goal))
            return -1;
        move->slot = c4_table_slot(&search->table, &move->position);
        __builtin_prefetch(move->slot.bucket);
    }
    for (int i = n_moves - 1; i >= 0; i--) {
        unsigned facts = known_facts(search, &moves[i]);
        if (facts & C4_MISSES(opposite(goal)))
            return -1;
        if (facts & C4_REACHES(opposite(goal)))
            moves[i] = moves[--n_moves];
    }
    return n_moves;
}

/* Whether the player who answers this move reaches the goal. */
C4_INLINE bool prove(C4Search *search, const C4Move *last, Value goal)
{
    const C4Position *position = &last->position;
    uint64_t start = search->positions++;
    if (start % POSITIONS_PER_STOP_CHECK == 0)
        search->is_stopped =
            start >= search->max_positions || (search->stop && stop_is_requested(search->stop));

    C4Move moves[C4_COLUMNS];
    int n_moves = open_moves(search, position, goal, moves);
    for (int i = 0; n_moves > 1 && i < n_moves; i++)
        moves[i].promise = c4_promise(&moves[i].position, moves[i].cell);

    bool is_reached = n_moves < 0;
    for (; n_moves > 0 && !is_reached; n_moves--) {
        C4Move *best = moves;
        for (C4Move *move = moves + 1; move < moves + n_moves; move++)
            best = move->promise > best->promise ? move : best;
        is_reached = !search->prove(search, best, opposite(goal));
        if (search->is_stopped)
            return false;
        *best = moves[n_moves - 1];
    }
    c4_slot_record(last->slot, goal, is_reached, search->positions - start);
    return is_reached;
}

static bool prove_portably(C4Search *search, const C4Move *last, Value goal)
{
    return prove(search, last, goal);
}

#ifdef __x86_64__
__attribute__((target("avx2,bmi,bmi2,popcnt"))) static bool
prove_with_avx2(C4Search *search, const C4Move *last, Value goal)
{
    return prove(search, last, goal);
}
#endif

C4Search *c4_search_new(int table_bits)
{
    /* Mapped, so that a short search touches little of it. Large pages make probes faster. */
    size_t bytes = sizeof(uint64_t) << table_bits;
    void *entries = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (entries == MAP_FAILED)
        g_error("out of memory for the Connect Four solver's table");
    madvise(entries, bytes, MADV_HUGEPAGE);

    C4Search *search = g_new(C4Search, 1);
    *search = (C4Search){
        .table = {.entries = entries, .index_bits = table_bits},
        .book = c4_book_built_in(),
        .max_positions = UINT64_MAX,
        .prove = prove_portably,
    };
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        search->prove = prove_with_avx2;
#endif
    return search;
}

void c4_search_free(C4Search *search)
{
    munmap(search->table.entries, sizeof(uint64_t) << search->table.index_bits);
    g_free(search);
}

void c4_search_make_portable(C4Search *search)
{
    search->prove = prove_portably;
}

void c4_search_allow(C4Search *search, uint64_t positions, StopCheck *stop)
{
    search->max_positions = search->positions + MIN(positions, UINT64_MAX - search->positions);
    search->stop = stop;
    search->is_stopped = false;
}

int c4_search_moves(C4Search *search, const C4Position *position, C4Move moves[C4_COLUMNS])
{
    int n_moves = 0;
    for (Cells cells = c4_safe_moves(position); cells; cells &= cells - 1) {
        C4Move *move = &moves[n_moves++];
        move->cell = cells & -cells;
        move->position = c4_after(position, move->cell);
        move->slot = c4_table_slot(&search->table, &move->position);
        move->promise = c4_promise(&move->position, move->cell);
    }
    return n_moves;
}

bool c4_search_reaches(C4Search *search, const C4Move *move, Value goal)
{
    if (plainly_reaches(&move->position, goal))
        return true;
    if (move->position.ply == C4_CELLS)
        return false;
    unsigned facts = known_facts(search, move);
    if (facts & (C4_MISSES(opposite(goal)) | C4_REACHES(opposite(goal))))
        return facts & C4_MISSES(opposite(goal));
    return !search->prove(search, move, opposite(goal));
}
