#include "tui/activities/join.h"

#include "base/error.h"
#include "base/text.h"
#include "tui/activities/last_join.h"

#include <string.h>

enum {
    HOST_FIELD,
    PORT_FIELD,
    NAME_FIELD,
    N_FIELDS
};

static gboolean check_host(const char *text, GError **error)
{
    Address address;
    if (address_parse_host(text, 0, &address, NULL) && *address.host)
        return address.port == 0 || fail(error, "give the host alone: the port comes next");
    return fail(error, "a host is a name such as localhost, or an address such as 192.168.1.5");
}

static gboolean check_port(const char *text, GError **error)
{
    guint64 port = 0;
    return text_to_number(text, 1, G_MAXUINT16, &port, NULL) ||
           fail(error, "a port is a number from 1 to %d, usually %d", G_MAXUINT16,
                DEFAULT_GAME_PORT);
}

/* A lab host reserves no names. */
static gboolean check_lab_name(const char *text, GError **error)
{
    return name_is_well_formed(text) || name_check(text, error);
}

static gboolean ask_for_details(Ui *ui, ClientOptions *options, gboolean asks_address,
                                gboolean asks_name)
{
    FormField fields[N_FIELDS] = {
        [HOST_FIELD] = {.label = "Host", .check = check_host},
        [PORT_FIELD] = {.label = "Port", .check = check_port},
        [NAME_FIELD] = {.label = "Name", .check = options->dialect ? check_lab_name : name_check},
    };
    Address *address = &options->address;
    g_snprintf(fields[HOST_FIELD].text, FIELD_SIZE, "%s%s", address->is_tls ? TLS_PREFIX : "",
               *address->host ? address->host : DEFAULT_HOST);
    g_snprintf(fields[PORT_FIELD].text, FIELD_SIZE, "%u", address->port);
    g_strlcpy(fields[NAME_FIELD].text, options->name, FIELD_SIZE);

    int first = asks_address ? HOST_FIELD : NAME_FIELD;
    int end = asks_name ? N_FIELDS : NAME_FIELD;
    if (first == end)
        return TRUE;
    ui_show_page(ui, "Connect to a host", NULL);
    Question form = {.kind = ASK_FIELDS, .fields = fields + first, .count = end - first};
    if (ui_ask_until_answered(ui, &form).kind != ANSWER_GIVEN)
        return FALSE;
    guint16 port = (guint16)g_ascii_strtoull(fields[PORT_FIELD].text, NULL, 10);
    address_parse_host(fields[HOST_FIELD].text, 0, address, NULL);
    address->port = port;
    g_strlcpy(options->name, fields[NAME_FIELD].text, sizeof options->name);
    return TRUE;
}

char *join_command(const Address *address)
{
    g_autofree char *text = address_format(address);
    /* A shell would take the brackets around an IPv6 address for a pattern. */
    const char *quote = strchr(text, '[') ? "'" : "";
    return g_strdup_printf("noughts play %s%s%s", quote, text, quote);
}

static void explain_lab_host(const HostConnection *conn, const ClientOptions *options)
{
    g_autofree char *command = join_command(&options->address);
    const char *advice =
        g_strrstr(conn->close_reason, "; "); /* The library's, which ours replaces. */
    g_autofree char *message = g_strdup_printf(
        "%.*s.\nThis looks like a lab host. To play it, start it afresh and run:\n"
        "  %s --name %s --dialect digits1\n"
        "If it does not number the cells 1 to 9, see noughts-dialect(5) for other dialects.",
        (int)(advice ? (size_t)(advice - conn->close_reason) : strlen(conn->close_reason)),
        conn->close_reason, command, options->name);
    ui_fail(conn->ui, message);
}

static gboolean wants_another_try(const HostConnection *conn)
{
    g_autofree char *cause = sentence_from(conn->close_reason);
    ui_show_page(conn->ui, "The connection failed", cause);
    if (ui_confirm(conn->ui, "Try again?"))
        return TRUE;
    ui_fail(conn->ui, conn->close_reason);
    return FALSE;
}

gboolean join_host(HostConnection *conn, ActivityArgs *args, JoinPurpose purpose)
{
    Ui *ui = conn->ui;
    ClientOptions *options = &args->client;
    gboolean asks_address = args->lacks_address;
    /* A token file may have supplied the name. If that is wrong, the host will say so. */
    gboolean asks_name = purpose == JOIN_TO_PLAY && !options->is_name_given && !options->token;
    last_join_recall(asks_address ? &options->address : NULL, asks_name ? options->name : NULL);

    while (ask_for_details(ui, options, asks_address, asks_name)) {
        g_autofree char *address = address_format(&options->address);
        g_autofree char *title = g_strdup_printf("Connecting to %s", address);
        if (purpose == JOIN_TO_PLAY)
            last_join_remember(&options->address, options->name);
        ui_show_page(ui, title, NULL);
        if (host_connection_open(conn, options, -1)) {
            ui_set_location(ui, "%s", address);
            return TRUE;
        }
        if (conn->close_reason && conn->end == CLIENT_END_LAB_HOST) {
            explain_lab_host(conn, options);
            return FALSE;
        }
        if (!conn->close_reason || !wants_another_try(conn))
            return FALSE;
        asks_address = TRUE;
        /* A script's next line is not meant for a question that it did not expect. */
        asks_name = conn->end == CLIENT_END_REFUSED ||
                    (purpose == JOIN_TO_PLAY && !options->token && ui->is_interactive);
        host_connection_close(conn);
    }
    return FALSE;
}
