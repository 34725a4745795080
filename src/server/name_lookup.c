#include "server/name_lookup.h"

#include "base/error.h"
#include "base/thread.h"
#include "base/thread_queue.h"

typedef struct {
    char name[NAME_SIZE]; /* Empty to stop the thread. */
    char spelling[NAME_SIZE];
} Request;

struct NameLookup {
    GSource source; /* Must be the first member. It is ready when there are answers. */
    Reader *reader;
    pthread_t thread;
    ThreadQueue requests;
    ThreadQueue answers;
    NameFoundFunc found;
    void *data;
};

static void *run_thread(void *data)
{
    NameLookup *lookup = data;
    for (;;) {
        g_autofree Request *request = thread_queue_pop(&lookup->requests);
        if (!*request->name)
            return NULL;
        g_autofree PlayerRecord *player = reader_player(lookup->reader, request->name, NULL);
        if (player)
            g_strlcpy(request->spelling, player->name, sizeof request->spelling);
        thread_queue_push(&lookup->answers, g_steal_pointer(&request));
        g_source_set_ready_time(&lookup->source, 0);
    }
}

static gboolean deliver_answers(GSource *source, GSourceFunc unused, void *unused_data)
{
    NameLookup *lookup = (NameLookup *)source;
    g_source_set_ready_time(source, -1);
    for (Request *answer = NULL; (answer = thread_queue_try_pop(&lookup->answers)); g_free(answer))
        lookup->found(lookup->data, answer->name, *answer->spelling ? answer->spelling : NULL);
    return G_SOURCE_CONTINUE;
}

static void finalize(GSource *source)
{
    NameLookup *lookup = (NameLookup *)source;
    thread_queue_clear(&lookup->requests, g_free);
    thread_queue_clear(&lookup->answers, g_free);
    reader_free(lookup->reader);
}

NameLookup *name_lookup_new(Reader *reader, NameFoundFunc found, void *data, GError **error)
{
    static GSourceFuncs funcs = {.dispatch = deliver_answers, .finalize = finalize};
    NameLookup *lookup = (NameLookup *)g_source_new(&funcs, sizeof(NameLookup));
    lookup->reader = reader;
    thread_queue_init(&lookup->requests);
    thread_queue_init(&lookup->answers);
    lookup->found = found;
    lookup->data = data;
    int failure = thread_start(&lookup->thread, "names", run_thread, lookup);
    if (failure) {
        g_source_unref(&lookup->source);
        fail(error, "cannot start the thread that looks up names: %s", g_strerror(failure));
        return NULL;
    }
    g_source_attach(&lookup->source, g_main_context_get_thread_default());
    return lookup;
}

void name_lookup_free(NameLookup *lookup)
{
    for (Request *unasked = NULL; (unasked = thread_queue_try_pop(&lookup->requests));)
        g_free(unasked);
    thread_queue_push(&lookup->requests, g_new0(Request, 1));
    pthread_join(lookup->thread, NULL);
    g_source_destroy(&lookup->source);
    g_source_unref(&lookup->source);
}

gboolean name_lookup_start(NameLookup *lookup, const char *name)
{
    if (thread_queue_length(&lookup->requests) >= LIMIT_QUEUED_NAME_LOOKUPS)
        return FALSE;
    Request *request = g_new0(Request, 1);
    g_strlcpy(request->name, name, sizeof request->name);
    thread_queue_push(&lookup->requests, request);
    return TRUE;
}
