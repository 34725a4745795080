#include "web/live/mailbox.h"

#include <pthread.h>

/* With no feed waiting, the bell rings when this share of the capacity is used. */
#define LAZY_SHARE 16
#define NEVER_RING G_MAXUINT

typedef struct {
    Letter letter;
    gboolean is_unseen; /* The web thread has had no letter about this match. */
} Spilled;

struct Mailbox {
    pthread_mutex_t lock; /* ThreadSanitizer cannot see a GMutex. */
    GSource *bell;
    guint capacity;
    guint ring_at;
    GArray *letters;
    GArray *spare;       /* The web thread's own, swapped with the letters. */
    GHashTable *spilled; /* Spilled by match id; NULL until the letters are full. */
    guint64 lost_matches;
    Vitals vitals;
};

static void clear_letter(void *letter)
{
    g_free(((Letter *)letter)->match.detail);
}

static void free_spilled(void *spilled)
{
    clear_letter(spilled);
    g_free(spilled);
}

static GArray *new_letters(guint capacity)
{
    GArray *letters = g_array_sized_new(FALSE, FALSE, sizeof(Letter), capacity);
    g_array_set_clear_func(letters, clear_letter);
    return letters;
}

Mailbox *mailbox_new(GSource *bell, guint capacity)
{
    Mailbox *mailbox = g_new0(Mailbox, 1);
    pthread_mutex_init(&mailbox->lock, NULL);
    mailbox->bell = bell;
    mailbox->capacity = capacity;
    mailbox->letters = new_letters(capacity);
    mailbox->spare = new_letters(capacity);
    mailbox->vitals.healthy = TRUE;
    mailbox_listen(mailbox, FALSE);
    return mailbox;
}

void mailbox_free(Mailbox *mailbox)
{
    g_array_unref(mailbox->letters);
    g_array_unref(mailbox->spare);
    g_clear_pointer(&mailbox->spilled, g_hash_table_unref);
    pthread_mutex_destroy(&mailbox->lock);
    g_free(mailbox);
}

static void spill(Mailbox *mailbox, const Letter *letter)
{
    if (!mailbox->spilled)
        mailbox->spilled = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_spilled);
    const Spilled *earlier = g_hash_table_lookup(mailbox->spilled, &letter->match.id);
    Spilled *latest = g_new(Spilled, 1);
    latest->letter = *letter;
    latest->is_unseen = earlier ? earlier->is_unseen : letter->change == MATCH_STARTED;
    g_hash_table_replace(mailbox->spilled, &latest->letter.match.id, latest);

    if (letter->change != MATCH_RECORDED) {
        latest->letter.change = MATCH_CORRECTED;
    } else if (latest->is_unseen && g_hash_table_size(mailbox->spilled) > mailbox->capacity) {
        g_hash_table_remove(mailbox->spilled, &letter->match.id);
        mailbox->lost_matches++;
    }
}

/* Ringing costs a system call, so it happens outside the lock, and once. */
static void unlock_and_ring(Mailbox *mailbox)
{
    gboolean rings = mailbox->letters->len >= mailbox->ring_at;
    if (rings)
        mailbox->ring_at = NEVER_RING;
    pthread_mutex_unlock(&mailbox->lock);
    if (rings)
        g_source_set_ready_time(mailbox->bell, 0);
}

void mailbox_post(Mailbox *mailbox, const Match *match, MatchChange change)
{
    Letter letter = {.match = *match, .change = change};
    letter.match.detail = g_strdup(match->detail);
    pthread_mutex_lock(&mailbox->lock);
    if (mailbox->letters->len < mailbox->capacity)
        g_array_append_val(mailbox->letters, letter);
    else
        spill(mailbox, &letter);
    unlock_and_ring(mailbox);
}

void mailbox_listen(Mailbox *mailbox, gboolean eagerly)
{
    pthread_mutex_lock(&mailbox->lock);
    mailbox->ring_at = eagerly ? 1 : MAX(mailbox->capacity / LAZY_SHARE, 1);
    unlock_and_ring(mailbox);
}

static int compare_ids(gconstpointer a, gconstpointer b)
{
    guint64 one = ((const Letter *)a)->match.id;
    guint64 other = ((const Letter *)b)->match.id;
    return (one > other) - (one < other);
}

guint mailbox_collect(Mailbox *mailbox, LetterFunc func, void *data)
{
    pthread_mutex_lock(&mailbox->lock);
    GArray *letters = mailbox->letters;
    mailbox->letters = mailbox->spare;
    g_autoptr(GHashTable) spilled = g_steal_pointer(&mailbox->spilled);
    pthread_mutex_unlock(&mailbox->lock);

    guint count = letters->len;
    for (guint i = 0; i < letters->len; i++)
        func(data, &g_array_index(letters, Letter, i));
    mailbox->spare = g_array_set_size(letters, 0);

    g_autoptr(GList) latest =
        spilled ? g_list_sort(g_hash_table_get_values(spilled), compare_ids) : NULL;
    for (const GList *item = latest; item; item = item->next, count++)
        func(data, item->data);
    return count;
}

void mailbox_set_vitals(Mailbox *mailbox, const Vitals *vitals)
{
    pthread_mutex_lock(&mailbox->lock);
    mailbox->vitals = *vitals;
    pthread_mutex_unlock(&mailbox->lock);
}

Vitals mailbox_vitals(Mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    Vitals vitals = mailbox->vitals;
    pthread_mutex_unlock(&mailbox->lock);
    return vitals;
}

guint64 mailbox_lost_matches(Mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    guint64 count = mailbox->lost_matches;
    pthread_mutex_unlock(&mailbox->lock);
    return count;
}
