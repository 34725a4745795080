#include "bots/arena/scores.h"

#include <string.h>

#define OVERRUNS_PREFIX "late moves by seat: "

Scores *scores_new(const Plan *plan)
{
    gsize n_records = (gsize)plan->n_bots * plan->n_bots;
    Scores *scores = g_new0(Scores, 1);
    scores->plan = plan;
    scores->records = g_new0(Record, n_records);
    scores->awaiting_return = g_new0(Result, n_records);
    scores->matches_seen = distinct_new(LIMIT_ARENA_DISTINCT_BYTES / sizeof(guint64));
    return scores;
}

void scores_free(Scores *scores)
{
    distinct_free(scores->matches_seen);
    g_free(scores->awaiting_return);
    g_free(scores->records);
    g_free(scores);
}

char *detail_compose(const guint overruns[2], const char *forfeit)
{
    if (!overruns[SEAT_FIRST] && !overruns[SEAT_SECOND])
        return g_strdup(forfeit);
    return g_strdup_printf(OVERRUNS_PREFIX "%u %u%s%s", overruns[SEAT_FIRST], overruns[SEAT_SECOND],
                           forfeit ? "; " : "", forfeit ? forfeit : "");
}

static guint64 overruns_in(const char *detail, Seat seat)
{
    if (!detail || !g_str_has_prefix(detail, OVERRUNS_PREFIX))
        return 0;
    char *rest = NULL;
    guint64 of_first = g_ascii_strtoull(detail + strlen(OVERRUNS_PREFIX), &rest, 10);
    return seat == SEAT_FIRST ? of_first : g_ascii_strtoull(rest, NULL, 10);
}

static guint64 hash_match(const Fixture *fixture, const Board *board)
{
    guint64 hash = hash_extend(fixture->bots[SEAT_FIRST], fixture->bots[SEAT_SECOND]);
    for (int ply = 0; ply < board->n_moves; ply++)
        hash = hash_extend(hash, board->moves[ply]);
    return hash;
}

static gsize half_points(Result result)
{
    return result == RESULT_WIN ? 2 : result == RESULT_TIE;
}

static guint index_of(const Scores *scores, guint bot, guint opponent)
{
    return bot * scores->plan->n_bots + opponent;
}

static void add_for_seat(Scores *scores, guint index, const Match *match, Seat seat)
{
    Record *record = &scores->records[index];
    Result *earlier = &scores->awaiting_return[index];
    Result result = match_result_for(match, seat);
    tally_add(&record->tally, result);
    record->forfeits[match->reason] += result == RESULT_LOSS && match->reason != REASON_RULES;
    record->overruns += overruns_in(match->detail, seat);
    if (*earlier != RESULT_NONE)
        record->pairs.counts[half_points(*earlier) + half_points(result)]++;
    *earlier = *earlier == RESULT_NONE ? result : RESULT_NONE;
}

void scores_add(Scores *scores, const Match *match)
{
    const Plan *plan = scores->plan;
    Fixture fixture = plan_fixture(plan, scores->played++);
    guint64 novelty = distinct_add(scores->matches_seen, hash_match(&fixture, &match->board));
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        guint index = index_of(scores, fixture.bots[seat], fixture.bots[seat_other(seat)]);
        add_for_seat(scores, index, match, seat);
        scores->records[index].distinct += novelty;
    }
    tally_add(&scores->first_seat, match_result_for(match, SEAT_FIRST));
    if (plan->has_sprt && fixture.pairing == 0 && fixture.round % 2 == 1) {
        scores->llr = sprt_llr(&plan->sprt, &scores->records[index_of(scores, 0, 1)].pairs);
        scores->verdict = sprt_verdict(scores->llr);
    }
}

gboolean scores_are_final(const Scores *scores)
{
    return scores->played >= plan_total(scores->plan) || scores->verdict != SPRT_INCONCLUSIVE;
}

Record scores_between(const Scores *scores, guint bot, guint opponent)
{
    Record record = scores->records[index_of(scores, bot, opponent)];
    Result lone = scores->awaiting_return[index_of(scores, bot, opponent)];
    if (lone != RESULT_NONE)
        record.pairs.counts[2 * half_points(lone)] += 0.5;
    record.distinct = MIN(record.distinct, record.tally.played); /* An estimate may overshoot. */
    return record;
}

Record scores_of(const Scores *scores, guint bot)
{
    Record sum = {0};
    for (guint opponent = 0; opponent < scores->plan->n_bots; opponent++) {
        Record record = scores_between(scores, bot, opponent);
        sum.tally.played += record.tally.played;
        sum.tally.wins += record.tally.wins;
        sum.tally.losses += record.tally.losses;
        sum.tally.ties += record.tally.ties;
        sum.distinct += record.distinct;
        sum.overruns += record.overruns;
        for (int i = 0; i < PAIR_SCORES; i++)
            sum.pairs.counts[i] += record.pairs.counts[i];
        for (int i = 0; i < N_REASONS; i++)
            sum.forfeits[i] += record.forfeits[i];
    }
    return sum;
}

guint64 scores_distinct(const Scores *scores)
{
    guint64 from_both_sides = 0;
    for (guint bot = 0; bot < scores->plan->n_bots; bot++)
        from_both_sides += scores_of(scores, bot).distinct;
    return from_both_sides / 2;
}

void scores_rank(const Scores *scores, guint ranking[LIMIT_ARENA_BOTS])
{
    double shares[LIMIT_ARENA_BOTS];
    for (guint bot = 0; bot < scores->plan->n_bots; bot++) {
        Record record = scores_of(scores, bot);
        shares[bot] = tally_score(&record.tally);
        guint place = bot;
        for (; place > 0 && shares[ranking[place - 1]] < shares[bot]; place--)
            ranking[place] = ranking[place - 1];
        ranking[place] = bot;
    }
}

double tally_score(const Tally *tally)
{
    if (!tally->played)
        return 0.5;
    return ((double)tally->wins + (double)tally->ties / 2) / (double)tally->played;
}

guint64 record_forfeits(const Record *record)
{
    guint64 sum = 0;
    for (int i = 0; i < N_REASONS; i++)
        sum += record->forfeits[i];
    return sum;
}

gboolean record_is_mostly_repeats(const Record *record)
{
    return record->distinct * 2 <= record->tally.played && record->tally.played > 0;
}
