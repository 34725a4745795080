#include "model/lab_series.h"

static const char *const ending_names[] = {
    [ENDING_QUIT] = "quit",       [ENDING_CLOSED] = "closed",   [ENDING_CUT_OFF] = "cut-off",
    [ENDING_TIMEOUT] = "timeout", [ENDING_ABORTED] = "aborted",
};

LabSeries *lab_series_copy(const LabSeries *series)
{
    LabSeries *copy = g_memdup2(series, sizeof *series);
    copy->dialect = g_strdup(series->dialect);
    copy->detail = g_strdup(series->detail);
    return copy;
}

void lab_series_free(LabSeries *series)
{
    g_free(series->dialect);
    g_free(series->detail);
    g_free(series);
}

const char *ending_name(Ending ending)
{
    return ending_names[ending];
}

Ending ending_from_name(const char *name)
{
    for (Ending ending = ENDING_QUIT; ending <= ENDING_ABORTED; ending++) {
        if (g_str_equal(name, ending_names[ending]))
            return ending;
    }
    return ENDING_NONE;
}
