#include "bots/arena/scores.h"

#include "bots/arena/ratings.h"

Scores *scores_new(const Schedule *schedule)
{
    Scores *scores = g_new0(Scores, 1);
    scores->schedule = schedule;
    scores->contest = contest_new(schedule);
    scores->results = g_new0(BotResults, (gsize)schedule->n_bots * schedule->n_bots);
    scores->matches_seen = distinct_new(LIMIT_ARENA_DISTINCT_BYTES / sizeof(guint64));
    return scores;
}

void scores_free(Scores *scores)
{
    contest_free(scores->contest);
    g_free(scores->matches_seen);
    g_free(scores->results);
    g_free(scores);
}

static guint64 hash_match(const ScheduledMatch *scheduled, const Board *board)
{
    guint64 hash = hash_extend(scheduled->bots[SEAT_FIRST], scheduled->bots[SEAT_SECOND]);
    for (int ply = 0; ply < board->n_moves; ply++)
        hash = hash_extend(hash, board->moves[ply]);
    return hash;
}

static gsize half_points(Result result)
{
    return result == RESULT_WIN ? 2 : result == RESULT_TIE;
}

static BotResults *results_of(const Scores *scores, guint bot, guint opponent)
{
    return &scores->results[bot * scores->schedule->n_bots + opponent];
}

static void add_for_seat(BotResults *results, const Match *match, Seat seat)
{
    Result result = match_result_for(match, seat);
    tally_add(&results->tally, result);
    results->forfeits[match->reason] += result == RESULT_LOSS && match->reason != REASON_RULES;
    results->overruns += match->late_moves[seat];
    if (results->unpaired != RESULT_NONE)
        results->pairs.counts[half_points(results->unpaired) + half_points(result)]++;
    results->unpaired = results->unpaired == RESULT_NONE ? result : RESULT_NONE;
}

void scores_add(Scores *scores, const ScheduledMatch *scheduled, const Match *match)
{
    const Schedule *schedule = scores->schedule;
    scores->played++;
    contest_add_result(scores->contest, scheduled, match);
    guint64 novelty = distinct_add(scores->matches_seen, hash_match(scheduled, &match->board));
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        BotResults *results =
            results_of(scores, scheduled->bots[seat], scheduled->bots[seat_other(seat)]);
        add_for_seat(results, match, seat);
        results->distinct += novelty;
    }
    tally_add(&scores->first_seat, match_result_for(match, SEAT_FIRST));
    guint pair = bot_pair_number(scheduled->bots[SEAT_FIRST], scheduled->bots[SEAT_SECOND]);
    if (schedule->has_sprt && pair == 0 && scheduled->index % 2 == 1) {
        scores->llr = sprt_llr(&schedule->sprt, &results_of(scores, 0, 1)->pairs);
        scores->verdict = sprt_verdict(scores->llr);
    }
}

gboolean scores_are_final(const Scores *scores)
{
    return contest_is_finished(scores->contest) || scores->verdict != SPRT_INCONCLUSIVE;
}

BotResults scores_between(const Scores *scores, guint bot, guint opponent)
{
    BotResults results = *results_of(scores, bot, opponent);
    if (results.unpaired != RESULT_NONE)
        results.pairs.counts[2 * half_points(results.unpaired)] += 0.5;
    results.distinct = MIN(results.distinct, results.tally.played); /* An estimate may overshoot. */
    return results;
}

BotResults scores_of(const Scores *scores, guint bot)
{
    BotResults sum = {0};
    for (guint opponent = 0; opponent < scores->schedule->n_bots; opponent++) {
        BotResults results = scores_between(scores, bot, opponent);
        sum.tally.played += results.tally.played;
        sum.tally.wins += results.tally.wins;
        sum.tally.losses += results.tally.losses;
        sum.tally.ties += results.tally.ties;
        sum.distinct += results.distinct;
        sum.overruns += results.overruns;
        for (int i = 0; i < PAIR_SCORES; i++)
            sum.pairs.counts[i] += results.pairs.counts[i];
        for (int i = 0; i < N_REASONS; i++)
            sum.forfeits[i] += results.forfeits[i];
    }
    return sum;
}

guint64 scores_distinct(const Scores *scores)
{
    guint64 from_both_sides = 0;
    for (guint bot = 0; bot < scores->schedule->n_bots; bot++)
        from_both_sides += scores_of(scores, bot).distinct;
    return from_both_sides / 2;
}

GArray *scores_standings(const Scores *scores)
{
    return tournament_record_standings(contest_record(scores->contest));
}

EloEstimate *scores_ratings(const Scores *scores)
{
    guint n_bots = scores->schedule->n_bots;
    g_autofree PairCounts *pairs = g_new0(PairCounts, (gsize)n_bots * n_bots);
    for (guint at = 0; at < n_bots * n_bots; at++)
        pairs[at] = scores_between(scores, at / n_bots, at % n_bots).pairs;
    if (n_bots > 2)
        return ratings_fit(pairs, n_bots);
    EloEstimate both[] = {pairs_estimate(&pairs[1]), pairs_estimate(&pairs[2])};
    return g_memdup2(both, sizeof both);
}

double tally_score(const Tally *tally)
{
    if (!tally->played)
        return 0.5;
    return ((double)tally->wins + (double)tally->ties / 2) / (double)tally->played;
}

guint64 bot_results_forfeits(const BotResults *results)
{
    guint64 sum = 0;
    for (int i = 0; i < N_REASONS; i++)
        sum += results->forfeits[i];
    return sum;
}

gboolean bot_results_is_mostly_repeats(const BotResults *results)
{
    return results->distinct * 2 <= results->tally.played && results->tally.played > 0;
}
