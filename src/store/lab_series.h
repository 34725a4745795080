/* The stored series of lab clients. */
#pragma once

#include "model/lab_series.h"
#include "store/store.h"

/* Queues a copy. It replaces what was saved of the same connection while that was open. */
void store_save_lab_series(Store *store, guint64 connection, const LabSeries *series);

/* Ends, as aborted, the series that a crash left open. */
void store_abort_open_lab_series(Store *store);

/* Of LabSeries, newest first, below `before_id` unless that is 0. One whose client is still
 * connected is listed only while it has a problem. NULL on failure. */
GPtrArray *reader_lab_series(Reader *db, const char *name, guint64 before_id, guint most,
                             GError **error);
