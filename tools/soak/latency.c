#include "tools/soak/latency.h"

#include <math.h>

/* Each bucket's bound is this many times the last, from 1 us to ten minutes. */
#define GROWTH 1.02

void latency_add(LatencyHistogram *latency, gint64 us)
{
    int bucket = (int)ceil(log((double)MAX(us, 1)) / log(GROWTH));
    latency->counts[MIN(bucket, LATENCY_BUCKETS - 1)]++;
    latency->total++;
}

double latency_percentile_ms(const LatencyHistogram *latency, double percent)
{
    guint64 seen = 0;
    for (int bucket = 0; bucket < LATENCY_BUCKETS && latency->total > 0; bucket++) {
        seen += latency->counts[bucket];
        if ((double)seen >= (double)latency->total * percent / 100)
            return pow(GROWTH, bucket) / 1000;
    }
    return 0;
}
