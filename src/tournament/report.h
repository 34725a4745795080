/* A tournament as JSON and as text, the same from the HTTP API and from noughtsctl. */
#pragma once

#include "tournament/record.h"

/* What a list says of each. */
typedef struct {
    TournamentTerms terms;
    TournamentState state;
    guint round;
    guint n_rounds;
    guint n_entrants;
    char winner[NAME_SIZE]; /* Empty unless it has finished. */
} TournamentSummary;

void tournament_summary_put_json(JsonWriter *json, const TournamentSummary *summary);
/* Of TournamentSummary. */
void tournament_list_append_text(GString *out, const GPtrArray *summaries);

typedef struct {
    guint pairing;
    guint64 id;
} PairedMatch;

/* The part of a tournament that one reply shows. */
typedef struct {
    const TournamentRecord *record;
    guint round;         /* The one that the text shows. */
    guint first_pairing; /* Those that are listed: whole rounds. */
    guint end_pairing;
    guint most_ids;  /* Of each pairing's ended matches, the latest so many are listed. */
    GArray *matches; /* These two are of PairedMatch, in any order. */
    GArray *live;
} TournamentReport;

/* Lists that round, or with 0 as many around the current one as a reply holds. The record must
 * outlive the report, and the caller adds the matches. */
TournamentReport *tournament_report_new(const TournamentRecord *record, guint round);
void tournament_report_free(TournamentReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TournamentReport, tournament_report_free)

void tournament_report_put_json(JsonWriter *json, const TournamentReport *report);
void tournament_report_append_text(GString *out, const TournamentReport *report);
/* Only the standings. */
void tournament_append_csv(GString *out, const TournamentRecord *record);

/* As in "3" or "2.5". */
typedef struct {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} PointsText;
PointsText points_text(double points);
