/* Browsers' sockets, on their way from the web thread to the game loop. */
#include "server/server_private.h"

#include "base/thread_queue.h"

#include <unistd.h>

typedef struct {
    GSource source; /* Must be the first member. It is ready when sockets wait. */
    ThreadQueue sockets;
    Server *server;
} BrowserQueue;

static void close_unclaimed(void *socket)
{
    close(((BrowserSocket *)socket)->fd);
    g_free(socket);
}

static gboolean admit_waiting(GSource *source, GSourceFunc unused, void *unused_data)
{
    BrowserQueue *queue = (BrowserQueue *)source;
    g_source_set_ready_time(source, -1);
    for (BrowserSocket *socket; (socket = thread_queue_try_pop(&queue->sockets)); g_free(socket))
        admission_take_browser(queue->server, socket);
    return G_SOURCE_CONTINUE;
}

static void finalize(GSource *source)
{
    thread_queue_clear(&((BrowserQueue *)source)->sockets, close_unclaimed);
}

GSource *browser_queue_new(Server *server)
{
    static GSourceFuncs funcs = {.dispatch = admit_waiting, .finalize = finalize};
    BrowserQueue *queue = (BrowserQueue *)g_source_new(&funcs, sizeof(BrowserQueue));
    thread_queue_init(&queue->sockets);
    queue->server = server;
    g_source_attach(&queue->source, server->context);
    return &queue->source;
}

void browser_queue_push(void *source, const BrowserSocket *socket)
{
    thread_queue_push(&((BrowserQueue *)source)->sockets, g_memdup2(socket, sizeof *socket));
    g_source_set_ready_time(source, 0);
}
