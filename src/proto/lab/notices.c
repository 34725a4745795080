#include "proto/lab/notices.h"

gboolean notices_admit(LabNotices *notices, Notice notice, gint64 now_ms)
{
    guint *count = &notices->counts[notice];
    if (*count == 0 || now_ms - notices->period_start_ms[notice] >= LIMIT_LAB_NOTICE_PERIOD_MS) {
        notices->period_start_ms[notice] = now_ms;
        *count = 0;
    }
    /* The remark on guessing is the same for every client. */
    if (*count >= (notice == NOTICE_GUESSING ? 1 : LIMIT_LAB_NOTICES))
        return FALSE;
    ++*count;
    return TRUE;
}
