#include "daemon/store_upgrade.h"

#include "base/log.h"
#include "store/store.h"

#include <systemd/sd-daemon.h>

#define REPORT_INTERVAL_US (2 * G_USEC_PER_SEC)
/* Generous, because nothing is reported while SQLite syncs the upgraded file. */
#define START_EXTENSION_US ((gint64)600 * G_USEC_PER_SEC)

typedef struct {
    const char *state_dir;
    gint64 next_report_us;
} UpgradeLog;

static void report(void *data, guint percent)
{
    UpgradeLog *log = data;
    gint64 now_us = g_get_monotonic_time();
    if (percent < 100 && now_us < log->next_report_us)
        return;
    log->next_report_us = now_us + REPORT_INTERVAL_US;
    sd_notifyf(FALSE, "EXTEND_TIMEOUT_USEC=%" G_GINT64_FORMAT "\nSTATUS=upgrading the store: %u%%",
               START_EXTENSION_US, percent);
    if (percent < 100)
        log_event(LOG_KIND_INFO, "upgrading", "upgrading the store in %s: %u%%", log->state_dir,
                  percent);
    else
        log_event(LOG_KIND_INFO, "upgraded",
                  "upgraded the store in %s; older releases cannot open it", log->state_dir);
}

gboolean daemon_upgrade_store(const char *state_dir, GError **error)
{
    UpgradeLog log = {.state_dir = state_dir};
    return store_upgrade(state_dir, report, &log, error);
}
