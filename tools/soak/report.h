/* What a soak prints. */
#pragma once

#include "base/progress.h"
#include "tools/soak/soak.h"

void report_progress(const Soak *soak, Progress *progress, double seconds);
void report_text(const Soak *soak, double seconds, gboolean were_totals_compared);
void report_json(const Soak *soak, double seconds, gboolean were_totals_compared);
