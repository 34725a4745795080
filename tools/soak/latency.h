/* Percentiles of any number of delays, in fixed memory and to within 2%. */
#pragma once

#include <glib.h>

#define LATENCY_BUCKETS 1024

typedef struct {
    guint64 counts[LATENCY_BUCKETS];
    guint64 total;
} LatencyHistogram;

void latency_add(LatencyHistogram *latency, gint64 us);

/* The delay that this share of them did not exceed; 0 if there are none. */
double latency_percentile_ms(const LatencyHistogram *latency, double percent);
