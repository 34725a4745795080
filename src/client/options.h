/* The command-line options that all client programs share (CLIENT-FLAGS in the manual). */
#pragma once

#include "base/address.h"
#include "base/cli.h"
#include "model/seek.h"

typedef struct Dialect Dialect;

typedef struct {
    Address address;
    char name[NAME_SIZE];
    gboolean is_name_given;
    char *token;      /* From --token-file, or NULL. Owned. */
    char *ca_file;    /* Or NULL, to trust what this machine trusts. Owned. */
    Seek seek;        /* Its rules are NULL unless --game was given: the host then chooses. */
    Dialect *dialect; /* Speak the lab level; NULL for the full level. Owns a reference. */
    char tournament[NAME_SIZE]; /* To join instead of seeking a match; or empty. */
    gboolean trace;
    gint64 reconnect_ms;    /* How long to try, after the connection breaks. */
    gboolean outlasts_host; /* Reconnect even after a `bye` that does not announce a restart. */
    /* If the host loses the series, a rematch asks for the same opponent and terms afresh. */
    gboolean renews_series;
} ClientOptions;

/* Use as shared_options in a program whose settings have a ClientOptions as their first member. */
extern const CliOption client_flags[];

/* This machine's default port, the user's login name, and the house in either seat. */
ClientOptions client_options_default(void);
ClientOptions client_options_copy(const ClientOptions *options);
void client_options_clear(ClientOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClientOptions, client_options_clear)

/* After cli_parse(): reads ADDR, which may be NULL, and refuses flags that contradict each other.
 * A failure is a usage error. */
gboolean client_options_finish(ClientOptions *options, const char *address, GError **error);

/* The text's first letters and digits, or the fallback if it has none. */
void client_name_from(const char *text, const char *fallback, char name[NAME_SIZE]);
