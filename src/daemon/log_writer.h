/* Writes the process's log from a thread of its own, so that a reader who stalls holds up nobody:
 * to the journal when standard error leads there, else as lines on standard error. */
#pragma once

typedef struct LogWriter LogWriter;

/* Once in a process. The writer lasts as long: GLib has no way to give one back. */
LogWriter *log_writer_start(void);

/* Before exiting. Waits at most LIMIT_LOG_FLUSH_MS for the reader. */
void log_writer_finish(LogWriter *writer);
