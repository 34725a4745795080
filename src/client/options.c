#include "client/options.h"

#include "base/error.h"
#include "base/text.h"
#include "client/token_file.h"
#include "games/registry.h"
#include "model/cli_match.h"
#include "net/tls.h"
#include "proto/lab/dialect.h"
#include "tournament/record.h"

#include <stdio.h>
#include <stdlib.h>

static gboolean parse_opponent(const CliOption *option, const char *text, void *opponent_field,
                               GError **error)
{
    return opponent_parse(text, opponent_field, error);
}

static gboolean parse_name(const CliOption *option, const char *text, void *options_field,
                           GError **error)
{
    ClientOptions *options = options_field;
    /* Reserved names are checked later, because lab hosts reserve none. */
    if (!name_is_well_formed(text))
        return name_check(text, error);
    g_strlcpy(options->name, text, sizeof options->name);
    options->is_name_given = TRUE;
    return TRUE;
}

static gboolean parse_seat(const CliOption *option, const char *text, void *seat_field,
                           GError **error)
{
    Seat *seat = seat_field;
    if (seat_from_name(text, seat) && *seat != SEAT_NONE)
        return TRUE;
    g_autofree char *quoted = text_quote(text, -1);
    return fail(error, "%s is not a side: choose first or second", quoted);
}

static gboolean parse_dialect(const CliOption *option, const char *text, void *dialect_field,
                              GError **error)
{
    g_autoptr(Dialect) dialect = dialect_load(text, error);
    if (!dialect)
        return FALSE;
    if (dialect->is_auto)
        return fail(error, "a client cannot work out how the host writes moves: name its dialect, "
                           "such as digits1 for cells 1 to 9");
    Dialect **field = dialect_field;
    g_clear_pointer(field, dialect_unref);
    *field = g_steal_pointer(&dialect);
    return TRUE;
}

static gboolean parse_token_file(const CliOption *option, const char *path, void *options_field,
                                 GError **error)
{
    ClientOptions *options = options_field;
    g_free(options->token);
    options->token = token_file_read(path, options->name, !options->is_name_given, error);
    return options->token != NULL;
}

static gboolean parse_tournament(const CliOption *option, const char *text, void *name_field,
                                 GError **error)
{
    g_strlcpy(name_field, text, NAME_SIZE);
    return tournament_name_check(text, error);
}

static gboolean parse_ca_file(const CliOption *option, const char *path, void *path_field,
                              GError **error)
{
    return cli_text(option, path, path_field, error) && tls_check_ca_file(path, error);
}

/* Options are stored in the table's order, so --token-file knows the name. */
const CliOption client_flags[] = {
    {.name = "name",
     .value_name = "NAME",
     .help = "Play under this name: letters and digits",
     .parse = parse_name},
    {.name = "token-file",
     .value_name = "FILE",
     .help = "Read a registered name's token (password) from this file",
     .parse = parse_token_file},
    {.name = "ca-file",
     .value_name = "FILE",
     .help = "With tls://HOST, trust the certificates in this file",
     .offset = offsetof(ClientOptions, ca_file),
     .parse = parse_ca_file},
    {.name = "game",
     .value_name = "G",
     .help = "The game (default: the host's, usually tictactoe)",
     .offset = offsetof(ClientOptions, seek.rules),
     .parse = cli_game},
    {.name = "vs",
     .value_name = "WHO",
     .help = "The opponent: house (the built-in bot; the default), house:LEVEL, anyone, or a name",
     .offset = offsetof(ClientOptions, seek.opponent),
     .parse = parse_opponent},
    {.name = "seat",
     .value_name = "SEAT",
     .help = "Insist on moving first or second",
     .offset = offsetof(ClientOptions, seek.seat),
     .parse = parse_seat},
    {.name = "clock",
     .value_name = "D+D",
     .help = "Play with a clock: the time for the match + the time a move adds, such as 1m+2s",
     .offset = offsetof(ClientOptions, seek.clock),
     .parse = cli_clock},
    {.name = "tournament",
     .value_name = "NAME",
     .help = "Join this tournament, and play every round",
     .offset = offsetof(ClientOptions, tournament),
     .parse = parse_tournament},
    {.name = "dialect",
     .value_name = "DIALECT",
     .help = "Play as a student's lab client, writing moves this way: a name or a file",
     .offset = offsetof(ClientOptions, dialect),
     .parse = parse_dialect},
    LIST_DIALECTS_OPTION,
    {.name = "reconnect",
     .value_name = "D",
     .help = "How long to keep trying to reconnect (default: 5m)",
     .offset = offsetof(ClientOptions, reconnect_ms),
     .parse = cli_duration,
     .min = 1},
    {.name = "trace",
     .help = "Show every message sent and received",
     .offset = offsetof(ClientOptions, trace),
     .parse = cli_switch},
    {0},
};

void client_name_from(const char *text, const char *fallback, char name[NAME_SIZE])
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *ascii = g_str_to_ascii(valid, "C");
    size_t length = 0;
    for (const char *c = ascii; *c && length < LIMIT_NAME_BYTES; c++) {
        if (g_ascii_isalnum(*c))
            name[length++] = *c;
    }
    name[length] = '\0';
    if (length == 0)
        g_strlcpy(name, fallback, NAME_SIZE);
}

ClientOptions client_options_default(void)
{
    ClientOptions options = {
        .address = {.host = DEFAULT_HOST, .port = DEFAULT_GAME_PORT},
        .seek = {.opponent = {.kind = OPPONENT_HOUSE}, .seat = SEAT_NONE},
        .reconnect_ms = (gint64)LIMIT_RECONNECT_MS,
    };
    const char *login = g_get_user_name();
    client_name_from(name_is_reserved(login) ? "" : login, "guest", options.name);
    return options;
}

ClientOptions client_options_copy(const ClientOptions *options)
{
    ClientOptions copy = *options;
    copy.token = g_strdup(options->token);
    copy.ca_file = g_strdup(options->ca_file);
    copy.dialect = options->dialect ? dialect_ref(options->dialect) : NULL;
    return copy;
}

void client_options_clear(ClientOptions *options)
{
    g_clear_pointer(&options->token, g_free);
    g_clear_pointer(&options->ca_file, g_free);
    g_clear_pointer(&options->dialect, dialect_unref);
}

/* The flag that asks for something which the lab level cannot say, or NULL. */
static const char *flag_unsupported_in_lab(const ClientOptions *options)
{
    const Seek *seek = &options->seek;
    Seat hosts_seat = options->dialect->host_moves_first ? SEAT_FIRST : SEAT_SECOND;
    if (seek->rules && seek->rules != &tictactoe_rules)
        return "--game";
    if (seek->opponent.kind != OPPONENT_HOUSE)
        return "--vs";
    if (seek->seat == hosts_seat)
        return "--seat";
    if (seek->clock.base_ms)
        return "--clock";
    return options->token ? "--token-file" : NULL;
}

/* The flag that asks for something which a tournament decides, or NULL. */
static const char *flag_unsupported_in_tournament(const ClientOptions *options)
{
    if (options->seek.opponent.kind != OPPONENT_HOUSE)
        return "--vs";
    if (options->seek.seat != SEAT_NONE)
        return "--seat";
    if (options->seek.clock.base_ms)
        return "--clock";
    return options->dialect ? "--dialect" : NULL;
}

gboolean client_options_finish(ClientOptions *options, const char *address, GError **error)
{
    if (address && !address_parse_host(address, DEFAULT_GAME_PORT, &options->address, error))
        return FALSE;
    if (options->ca_file && !options->address.is_tls)
        return fail(error,
                    "--ca-file is for an encrypted connection: write the address as " TLS_PREFIX
                    "HOST");
    const char *fixed = *options->tournament ? flag_unsupported_in_tournament(options) : NULL;
    if (fixed)
        return fail(
            error,
            "%s does not go with --tournament, because the tournament decides that for every match",
            fixed);
    if (!options->dialect)
        return name_check(options->name, error);
    const char *flag = flag_unsupported_in_lab(options);
    return !flag ||
           fail(error,
                "this %s does not go with --dialect: a lab program only plays tic-tac-toe, with no "
                "choice of who starts, no clock and no token; leave one of them out",
                flag);
}
