#include "tools/soak/soak.h"

#include "base/error.h"
#include "games/registry.h"

static const struct {
    const char *name;
    guint32 one_in;
} faults[N_FAULTS] = {
    [FAULT_SPLIT] = {.name = "split_writes", .one_in = 10},
    [FAULT_GLUED] = {.name = "glued_writes", .one_in = 10},
    [FAULT_GARBAGE] = {.name = "garbage", .one_in = 40},
    [FAULT_ILLEGAL] = {.name = "illegal_moves", .one_in = 40},
    [FAULT_STALE] = {.name = "stale_moves", .one_in = 40},
    [FAULT_SLOW_READ] = {.name = "slow_reads", .one_in = 100},
    [FAULT_DROP] = {.name = "drops", .one_in = 300},
};

const char *const soak_transport_names[N_TRANSPORTS] = {
    [VIA_TCP] = "tcp", [VIA_TLS] = "tls", [VIA_WEBSOCKET] = "websocket"};

const TournamentFormat soak_formats[N_SOAK_FORMATS] = {TOURNAMENT_ROUND_ROBIN, TOURNAMENT_SWISS,
                                                       TOURNAMENT_KNOCKOUT};

static gboolean add_dialect(Soak *soak, const char *name, GError **error)
{
    Dialect *dialect = dialect_load(name, error);
    if (!dialect)
        return FALSE;
    g_ptr_array_add(soak->dialects, dialect);
    if (dialect->is_auto || dialect_host_speaks_first(dialect) || dialect->host_moves_first)
        return fail(
            error,
            "choose a dialect other than auto, in which the client speaks first and moves first");
    return TRUE;
}

Soak *soak_new(const SoakSettings *settings, Reactor *reactor, GError **error)
{
    g_autoptr(Soak) soak = g_new0(Soak, 1);
    soak->settings = settings;
    soak->reactor = reactor;
    soak->rng = rng_from_seed(settings->seed);
    soak->dialects = g_ptr_array_new_with_free_func((GDestroyNotify)dialect_unref);
    soak->played_by_game = g_new0(guint64, games_count());
    soak->kill_times_us = g_array_new(FALSE, FALSE, sizeof(gint64));
    soak->mismatches = g_ptr_array_new_with_free_func(g_free);
    gboolean is_ready = settings->dialect_name ? add_dialect(soak, settings->dialect_name, error)
                                               : add_dialect(soak, "lines", error) &&
                                                     add_dialect(soak, "digits1", error);
    return is_ready ? g_steal_pointer(&soak) : NULL;
}

void soak_free(Soak *soak)
{
    g_ptr_array_unref(soak->dialects);
    g_ptr_array_unref(soak->mismatches);
    g_array_unref(soak->kill_times_us);
    g_free(soak->played_by_game);
    g_free(soak);
}

gboolean soak_inject_fault(Soak *soak, ChaosFault fault)
{
    if (!soak->settings->chaos || rng_below(&soak->rng, faults[fault].one_in) != 0)
        return FALSE;
    soak->faults[fault]++;
    return TRUE;
}

const char *soak_fault_name(ChaosFault fault)
{
    return faults[fault].name;
}

gboolean soak_has_kills_left(const Soak *soak)
{
    return soak->kill_times_us->len < soak->settings->kills;
}

Result soak_result_for(Seat seat, Seat winner)
{
    if (winner == SEAT_NONE)
        return RESULT_TIE;
    return winner == seat ? RESULT_WIN : RESULT_LOSS;
}

void soak_count_match(Soak *soak, const Board *board, Seat winner)
{
    tally_add(&soak->tally, soak_result_for(SEAT_FIRST, winner));
    soak->played_by_game[games_index_of(board->rules)]++;
    soak->moves += board->n_moves;
}

void soak_mismatch(Soak *soak, const char *format, ...)
{
    soak->is_stopping = TRUE;
    if (soak->n_mismatches++ >= LIMIT_SOAK_KEPT_MISMATCHES)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(soak->mismatches, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}
