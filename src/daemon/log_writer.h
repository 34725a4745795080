/* Writes the process's log from a thread of its own, so that a reader who stalls holds up nobody:
 * to the journal when standard error leads there, else as lines on standard error. */
#pragma once

typedef struct LogWriter LogWriter;

/* Call it once. The writer lasts until the process exits, because GLib cannot unset one. */
LogWriter *log_writer_start(void);

/* Before exiting. Waits at most LIMIT_LOG_FLUSH_MS for the reader. */
void log_writer_finish(LogWriter *writer);
