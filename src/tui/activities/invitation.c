#include "tui/activities/invitation.h"

#include "net/interfaces.h"
#include "tui/activities/join.h"

static void append_command(GString *text, const Address *address, const Dialect *dialect)
{
    g_autofree char *command = join_command(address);
    g_string_append_printf(text, "  %s", command);
    if (dialect_host_speaks_first(dialect))
        g_string_append_printf(text, " --dialect %s", dialect->name);
    g_string_append_c(text, '\n');
}

char *invitation_text(const Address *game, const Address *http, const Dialect *dialect)
{
    g_autoptr(GArray) addresses = reachable_addresses(game);
    const Address *first = &g_array_index(addresses, Address, 0);
    GString *text = g_string_new(address_is_loopback(first) ? "Only this machine can join, with:\n"
                                                            : "A friend joins with:\n");
    for (guint i = 0; i < addresses->len; i++)
        append_command(text, first + i, dialect);
    if (!*game->host && !address_is_loopback(first)) {
        g_string_append(text, "or, on this machine:\n");
        append_command(text, &(Address){.host = DEFAULT_HOST, .port = game->port}, dialect);
    }
    g_string_append_printf(text, "\nA lab program: host %s, port %u, dialect %s", first->host,
                           first->port, dialect->name);
    if (!dialect_host_speaks_first(dialect))
        g_string_append_printf(text, "\nWith netcat: nc %s %u, then type help", first->host,
                               first->port);
    if (http) {
        Address address = first_reachable_address(http);
        g_autofree char *page = address_format(&address);
        g_string_append_printf(text, "\nSpectators open http://%s/", page);
    }
    return g_string_free(text, FALSE);
}
