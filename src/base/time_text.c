#include "base/time_text.h"

#include <stdio.h>
#include <time.h>

TimeText time_text(gint64 ms)
{
    TimeText out = {0};
    time_t seconds = ms / 1000;
    struct tm parts = {0};
    gmtime_r(&seconds, &parts);
    size_t length = strftime(out.text, sizeof out.text, "%Y-%m-%dT%H:%M:%S", &parts);
    snprintf(out.text + length, sizeof out.text - length, ".%03dZ", (int)(ms % 1000));
    return out;
}
