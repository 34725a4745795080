/* Passes bytes between two connected sockets: each read becomes one write, at once, and a close
 * becomes a half-close. It runs in the default main context. */
#pragma once

#include "tools/check/transcript.h"

typedef struct Relay Relay;

/* Called after each read has been passed on. No bytes mean that the side has closed. */
typedef void (*RelayObserver)(LabSide side, const char *bytes, size_t length, void *data);

/* Takes the descriptors. */
Relay *relay_new(int client_fd, int host_fd, RelayObserver observer, void *data);
void relay_free(Relay *relay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Relay, relay_free)

gboolean relay_has_closed(const Relay *relay, LabSide side);

/* Both sides have closed, or one has gone while the other still sends. */
gboolean relay_is_done(const Relay *relay);
