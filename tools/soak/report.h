/* What a soak prints at its end. */
#pragma once

#include "tools/soak/soak.h"

void report_text(const Soak *soak, double seconds, gboolean were_totals_compared);
void report_json(const Soak *soak, double seconds, gboolean were_totals_compared);
