#include "tools/soak/report.h"

#include "base/json_writer.h"
#include "base/table.h"
#include "games/registry.h"

#include <stdio.h>

#define LABEL_WIDTH 12

static const struct {
    const char *name;
    double percent;
} percentiles[] = {{"p50", 50}, {"p90", 90}, {"p99", 99}, {"p999", 99.9}, {"max", 100}};

typedef struct {
    const char *label;
    const char *key;
} PartGroup;

/* Something that a run may test, and how often it did. */
typedef struct {
    const PartGroup *group;
    const char *name;
    guint64 count;
} Part;

static void add_part(GArray *parts, const PartGroup *group, const char *name, guint64 count)
{
    Part part = {.group = group, .name = name, .count = count};
    g_array_append_val(parts, part);
}

static GArray *list_parts(const Soak *soak)
{
    static const PartGroup games = {.label = "games", .key = "by_game"};
    static const PartGroup chaos = {.label = "chaos", .key = "chaos"};
    static const PartGroup connections = {.label = "connections", .key = "connections"};
    static const PartGroup tournaments = {.label = "tournaments", .key = "tournaments"};
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));
    for (size_t i = 0; i < games_count(); i++)
        add_part(parts, &games, games_at(i)->name, soak->played_by_game[i]);
    for (ChaosFault fault = 0; fault < N_FAULTS; fault++)
        add_part(parts, &chaos, soak_fault_name(fault), soak->faults[fault]);
    for (SoakTransport transport = 0; transport < N_TRANSPORTS; transport++)
        add_part(parts, &connections, soak_transport_names[transport],
                 soak->connections[transport]);
    for (int i = 0; i < N_SOAK_FORMATS; i++)
        add_part(parts, &tournaments, tournament_format_name(soak_formats[i]),
                 soak->tournaments.finished[i]);
    add_part(parts, &tournaments, "interrupted", soak->tournaments.interrupted);
    add_part(parts, &tournaments, "matches", soak->tournaments.matches);
    return parts;
}

static gboolean begins_group(const GArray *parts, guint i)
{
    return i == 0 || g_array_index(parts, Part, i).group != g_array_index(parts, Part, i - 1).group;
}

/* The parts that never happened. A group of which none did is named as a whole. */
static GStrv list_untested(const Soak *soak)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GArray) parts = list_parts(soak);
    for (guint i = 0; i < parts->len; i++) {
        const Part *part = &g_array_index(parts, Part, i);
        guint64 in_group = 0;
        for (const Part *other = (Part *)parts->data; other < (Part *)parts->data + parts->len;
             other++)
            in_group += other->group == part->group ? other->count : 0;
        if (in_group ? part->count == 0 : begins_group(parts, i))
            g_strv_builder_add(names, in_group ? part->name : part->group->label);
    }
    if (soak->played_at_lab_level == 0)
        g_strv_builder_add(names, "lab clients");
    if (soak->outages.matches_resumed == 0)
        g_strv_builder_add(names, "resuming after a kill");
    return g_strv_builder_end(names);
}

static void add_latency_row(Table *table, const char *name, const LatencyHistogram *latency)
{
    table_add(table, "%s", name);
    for (size_t i = 0; i < G_N_ELEMENTS(percentiles); i++)
        table_add(table, "%.2f", latency_percentile_ms(latency, percentiles[i].percent));
}

static void print_outages(const Soak *soak)
{
    printf("\nkills        %u: %" G_GUINT64_FORMAT " matches resumed (%" G_GUINT64_FORMAT
           " went back), %" G_GUINT64_FORMAT " too new to have been saved, %" G_GUINT64_FORMAT
           " results announced late; the oldest loss was %.0f ms old",
           soak->kill_times_us->len, soak->outages.matches_resumed, soak->outages.matches_rewound,
           soak->outages.matches_too_young, soak->outages.results_replayed,
           (double)soak->outages.oldest_loss_us / 1000);
}

static void put_outages(JsonWriter *json, const Soak *soak)
{
    json_open_object(json, "kills");
    json_put_int(json, "count", soak->kill_times_us->len);
    json_put_int(json, "results_checked", (gint64)soak->outages.results_checked);
    json_put_int(json, "results_replayed", (gint64)soak->outages.results_replayed);
    json_put_int(json, "matches_resumed", (gint64)soak->outages.matches_resumed);
    json_put_int(json, "matches_rewound", (gint64)soak->outages.matches_rewound);
    json_put_int(json, "matches_too_young", (gint64)soak->outages.matches_too_young);
    json_put_int(json, "oldest_loss_ms", soak->outages.oldest_loss_us / 1000);
    json_close(json);
}

static void print_counts(const Soak *soak, double seconds)
{
    printf("%" G_GUINT64_FORMAT " pairs for %.1f s, seed %" G_GUINT64_FORMAT "\n",
           soak->settings->pairs, seconds, soak->settings->seed);
    printf("moves        %" G_GUINT64_FORMAT " (%.0f a second)\n", soak->moves,
           (double)soak->moves / seconds);
    printf("matches      %" G_GUINT64_FORMAT " (%.0f a second), %" G_GUINT64_FORMAT
           " by lab clients\n",
           soak->tally.played, (double)soak->tally.played / seconds, soak->played_at_lab_level);
    g_autoptr(GArray) parts = list_parts(soak);
    for (guint i = 0; i < parts->len; i++) {
        const Part *part = &g_array_index(parts, Part, i);
        if (begins_group(parts, i))
            printf("%s%-*s", i ? "\n" : "", LABEL_WIDTH, part->group->label);
        printf(" %s=%" G_GUINT64_FORMAT, part->name, part->count);
    }
    if (soak->settings->kills)
        print_outages(soak);
    puts("\n");
}

void report_text(const Soak *soak, double seconds, gboolean were_totals_compared)
{
    print_counts(soak, seconds);
    g_autoptr(Table) table =
        table_new("latency, ms", ">p50", ">p90", ">p99", ">p99.9", ">max", NULL);
    add_latency_row(table, "move", &soak->move_latency);
    add_latency_row(table, "result", &soak->result_latency);
    table_print(table);
    putchar('\n');

    g_auto(GStrv) untested = list_untested(soak);
    g_autofree char *names = g_strjoinv(", ", untested);
    if (*names)
        printf("This run did not test: %s.\n", names);
    for (guint i = 0; i < soak->mismatches->len; i++)
        printf("mismatch: %s\n", (const char *)soak->mismatches->pdata[i]);
    if (soak->n_mismatches > 0)
        printf("FAILED: %" G_GUINT64_FORMAT " in all.\n", soak->n_mismatches);
    else if (were_totals_compared)
        puts("Every reply was right, and the server's totals equal those counted here.");
    else
        puts("Every reply was right. The totals were not compared: give --http for that.");
}

static void put_latency(JsonWriter *json, const char *key, const LatencyHistogram *latency)
{
    json_open_object(json, key);
    for (size_t i = 0; i < G_N_ELEMENTS(percentiles); i++)
        json_put_real(json, percentiles[i].name,
                      latency_percentile_ms(latency, percentiles[i].percent), 3);
    json_close(json);
}

static void put_counts(JsonWriter *json, const Soak *soak)
{
    json_put_int(json, "played", (gint64)soak->tally.played);
    json_put_int(json, "first_wins", (gint64)soak->tally.wins);
    json_put_int(json, "second_wins", (gint64)soak->tally.losses);
    json_put_int(json, "ties", (gint64)soak->tally.ties);
    json_put_int(json, "moves", (gint64)soak->moves);
    json_put_int(json, "lab_played", (gint64)soak->played_at_lab_level);
    g_autoptr(GArray) parts = list_parts(soak);
    for (guint i = 0; i < parts->len; i++) {
        const Part *part = &g_array_index(parts, Part, i);
        if (begins_group(parts, i))
            json_open_object(json, part->group->key);
        json_put_int(json, part->name, (gint64)part->count);
        if (i + 1 == parts->len || begins_group(parts, i + 1))
            json_close(json);
    }
    g_auto(GStrv) untested = list_untested(soak);
    json_open_array(json, "untested");
    for (char **name = untested; *name; name++)
        json_put_text(json, NULL, *name);
    json_close(json);
}

void report_json(const Soak *soak, double seconds, gboolean were_totals_compared)
{
    g_autoptr(JsonWriter) json = json_begin(NULL);
    json_put_int(json, "pairs", (gint64)soak->settings->pairs);
    json_put_int(json, "seed", (gint64)soak->settings->seed);
    json_put_real(json, "duration_s", seconds, 2);
    put_counts(json, soak);
    if (soak->settings->kills)
        put_outages(json, soak);
    json_put_real(json, "matches_per_s", (double)soak->tally.played / seconds, 0);
    json_put_real(json, "moves_per_s", (double)soak->moves / seconds, 0);
    put_latency(json, "move_latency_ms", &soak->move_latency);
    put_latency(json, "result_latency_ms", &soak->result_latency);
    json_put_bool(json, "totals_compared", were_totals_compared);
    json_put_int(json, "mismatches", (gint64)soak->n_mismatches);
    json_open_array(json, "findings");
    for (guint i = 0; i < soak->mismatches->len; i++)
        json_put_text(json, NULL, soak->mismatches->pdata[i]);
    json_close(json);
    json_print(json);
}
