/* What is checked of a client by its name and address: bans, and connecting in a loop. */
#include "server/server_private.h"

#include "base/budget.h"
#include "base/log.h"
#include "store/bans.h"

struct ClientChecks {
    BanList *bans;
    Budgets *wasted_by_name; /* A class shares an address, so a name has a budget at each. */
    Budgets *wasted_by_address;
};

ClientChecks *client_checks_new(Store *store, GError **error)
{
    g_autoptr(Reader) reader = store_open_reader(store, error);
    BanList *bans = reader ? reader_ban_list(reader, error) : NULL;
    if (!bans)
        return NULL;
    ClientChecks *checks = g_new(ClientChecks, 1);
    checks->bans = bans;
    checks->wasted_by_name =
        budgets_new(LIMIT_WASTED_PER_NAME_CONNECTIONS, LIMIT_WASTED_PER_NAME_PER_SECOND);
    checks->wasted_by_address =
        budgets_new(LIMIT_WASTED_PER_ADDRESS_CONNECTIONS, LIMIT_WASTED_PER_ADDRESS_PER_SECOND);
    return checks;
}

void client_checks_free(ClientChecks *checks)
{
    ban_list_free(checks->bans);
    budgets_free(checks->wasted_by_name);
    budgets_free(checks->wasted_by_address);
    g_free(checks);
}

guint client_checks_enforce_bans(Server *server)
{
    return hub_kick_banned(server->hub, server->checks->bans);
}

guint server_ban(Server *server, const char *target)
{
    ban_list_add(server->checks->bans, target);
    return client_checks_enforce_bans(server);
}

void server_unban(Server *server, const char *target)
{
    ban_list_remove(server->checks->bans, target);
}

gboolean client_check_address(const Server *server, const char *address, GError **error)
{
    return !ban_list_has_address(server->checks->bans, address) ||
           refuse(error, REFUSAL_BANNED, "the operator has banned your address, %s", address);
}

gboolean client_check_name(const Server *server, const PeerIdentity *identity, GError **error)
{
    const BanList *bans = server->checks->bans;
    /* A lab client that sends a registered name plays as a guest, which must not evade a ban. */
    const char *claimed = identity->claimed_name;
    const char *name = claimed && ban_list_has_name(bans, claimed) ? claimed : identity->name;
    return !ban_list_has_name(bans, name) ||
           refuse(error, REFUSAL_BANNED, "the operator has banned the name %s", name);
}

static gint64 now_ms(const Server *server)
{
    return timers_now_ms(hub_timers(server->hub));
}

void client_note_leaving(Server *server, const char *name, const char *address,
                         gboolean has_finished_match)
{
    ClientChecks *checks = server->checks;
    g_autofree char *key = g_strjoin(" ", name, address, NULL);
    if (has_finished_match) {
        budgets_refill(checks->wasted_by_name, key);
        return;
    }
    /* One name in a loop must not use up what its classmates share. */
    if (budgets_can_spend(checks->wasted_by_name, key, now_ms(server)))
        budgets_spend(checks->wasted_by_address, address, now_ms(server));
    budgets_spend(checks->wasted_by_name, key, now_ms(server));
}

gboolean client_is_looping(const Server *server, const char *name, const char *address)
{
    const ClientChecks *checks = server->checks;
    g_autofree char *key = g_strjoin(" ", name, address, NULL);
    gboolean is_name_looping = !budgets_can_spend(checks->wasted_by_name, key, now_ms(server));
    if (!is_name_looping && (hub_name_is_registered(server->hub, name) ||
                             budgets_can_spend(checks->wasted_by_address, address, now_ms(server))))
        return FALSE;
    LogClient client = {.name = is_name_looping ? name : "", .address = address};
    log_client_event(LOG_KIND_WARNING, "looping", client,
                     "%s at %s connects in a loop, too often and without finishing a match, so "
                     "each connection is slowed by %d s; noughtsctl ban %s stops it",
                     is_name_looping ? name : "a client with changing names", address,
                     LIMIT_LOOP_PAUSE_MS / SECOND_MS, is_name_looping ? name : address);
    return TRUE;
}
