#include "tournament/matching.h"

typedef struct {
    guint parent; /* Where the search came from, by an edge that is not a pair. */
    guint base;   /* Of the odd cycle (blossom) that it is shrunk into; at first itself. */
    gboolean is_queued;
    gboolean is_marked;
} Vertex;

/* A breadth-first search for a path between two unmatched vertices whose edges are, in turn, not a
 * pair and a pair. Exchanging the two kinds along it makes one pair more. */
typedef struct {
    guint *mates;
    guint n_vertices;
    MayPairFunc may_pair;
    const void *data;
    Vertex *vertices;
    guint *queue;
    guint n_queued;
} PathSearch;

static void enqueue(PathSearch *search, guint vertex)
{
    if (!search->vertices[vertex].is_queued)
        search->queue[search->n_queued++] = vertex;
    search->vertices[vertex].is_queued = TRUE;
}

static void clear_marks(const PathSearch *search)
{
    for (guint i = 0; i < search->n_vertices; i++)
        search->vertices[i].is_marked = FALSE;
}

/* Where the two vertices' paths back to the root meet. */
static guint common_base(const PathSearch *search, guint one, guint other)
{
    Vertex *vertices = search->vertices;
    clear_marks(search);
    for (;; one = vertices[search->mates[one]].parent) {
        one = vertices[one].base;
        vertices[one].is_marked = TRUE;
        if (search->mates[one] == UNMATCHED)
            break;
    }
    for (other = vertices[other].base; !vertices[other].is_marked;)
        other = vertices[vertices[search->mates[other]].parent].base;
    return other;
}

/* Marks one side of a cycle, and lets a path go round it from the other side too. */
static void mark_side(const PathSearch *search, guint vertex, guint base, guint from)
{
    Vertex *vertices = search->vertices;
    while (vertices[vertex].base != base) {
        guint mate = search->mates[vertex];
        vertices[vertices[vertex].base].is_marked = vertices[vertices[mate].base].is_marked = TRUE;
        vertices[vertex].parent = from;
        from = mate;
        vertex = vertices[mate].parent;
    }
}

static void shrink_cycle(PathSearch *search, guint one, guint other)
{
    guint base = common_base(search, one, other);
    clear_marks(search);
    mark_side(search, one, base, other);
    mark_side(search, other, base, one);
    for (guint i = 0; i < search->n_vertices; i++) {
        if (search->vertices[search->vertices[i].base].is_marked) {
            search->vertices[i].base = base;
            enqueue(search, i);
        }
    }
}

static void exchange_along_path(const PathSearch *search, guint end)
{
    while (end != UNMATCHED) {
        guint parent = search->vertices[end].parent;
        guint next = search->mates[parent];
        search->mates[end] = parent;
        search->mates[parent] = end;
        end = next;
    }
}

static void add_pair_from(PathSearch *search, guint root)
{
    Vertex *vertices = search->vertices;
    for (guint i = 0; i < search->n_vertices; i++)
        vertices[i] = (Vertex){.parent = UNMATCHED, .base = i};
    search->n_queued = 0;
    enqueue(search, root);
    for (guint head = 0; head < search->n_queued; head++) {
        guint from = search->queue[head];
        for (guint to = search->n_vertices; to-- > 0;) {
            if (vertices[from].base == vertices[to].base || search->mates[from] == to ||
                !search->may_pair(search->data, from, to))
                continue;
            if (vertices[to].is_queued) {
                shrink_cycle(search, from, to);
            } else if (vertices[to].parent == UNMATCHED) {
                vertices[to].parent = from;
                if (search->mates[to] == UNMATCHED) {
                    exchange_along_path(search, to);
                    return;
                }
                enqueue(search, search->mates[to]);
            }
        }
    }
}

guint matching_maximise(guint *mates, guint n_vertices, MayPairFunc may_pair, const void *data)
{
    g_autofree Vertex *vertices = g_new(Vertex, n_vertices);
    g_autofree guint *queue = g_new(guint, n_vertices);
    PathSearch search = {.mates = mates,
                         .n_vertices = n_vertices,
                         .may_pair = may_pair,
                         .data = data,
                         .vertices = vertices,
                         .queue = queue};
    for (guint root = n_vertices; root-- > 0;) {
        if (mates[root] == UNMATCHED)
            add_pair_from(&search, root);
    }
    guint n_matched = 0;
    for (guint i = 0; i < n_vertices; i++)
        n_matched += mates[i] != UNMATCHED;
    return n_matched / 2;
}
