/* The bound of every buffer, queue and wait, each named with its unit. */
#pragma once

#define SECOND_MS 1000
#define MINUTE_MS (60 * SECOND_MS)
#define HOUR_MS (60 * MINUTE_MS)
#define KIB_BYTES 1024

/* What users type. */
#define LIMIT_NAME_BYTES 32
#define LIMIT_DURATION_MS (24 * HOUR_MS)
#define LIMIT_USER_FILE_BYTES (64 * KIB_BYTES)
#define LIMIT_JSON_DEPTH_LEVELS 16

/* One player's connection. */
#define LIMIT_LINE_BYTES 1024
#define LIMIT_READ_BYTES (4 * KIB_BYTES)
#define LIMIT_HELD_INPUT_BYTES (4 * KIB_BYTES)
#define LIMIT_OUTPUT_BYTES (256 * KIB_BYTES)
#define LIMIT_MESSAGES_PER_TURN 32
#define LIMIT_PREFIX_WAIT_MS 250
#define LIMIT_NAMELESS_MS (5 * MINUTE_MS)
#define LIMIT_IDLE_MS (30 * MINUTE_MS)
#define LIMIT_LINGER_MS (2 * SECOND_MS)
#define LIMIT_WHO_LINES 50

/* The hub. */
#define LIMIT_RECORDING_MS (5 * SECOND_MS)
#define LIMIT_RESUME_MS (5 * MINUTE_MS)
#define LIMIT_RESUMABLE_PEERS 10000
#define LIMIT_HOUSE_SEARCH_MS 500
#define LIMIT_HOUSE_WAIT_MS (3 * SECOND_MS)

/* The reactor and its listeners. */
#define LIMIT_SLEEP_MS 100
#define LIMIT_STALL_CHARGE_MS 150
#define LIMIT_ACCEPTS_PER_TURN 64
#define LIMIT_ACCEPT_BACKOFF_MS 100
#define LIMIT_CONNECT_MS (10 * SECOND_MS)
#define LIMIT_PER_ADDRESS_CONNECTIONS 512
#define LIMIT_RESERVED_DESCRIPTORS 64
#define LIMIT_TURNED_AWAY_CONNECTIONS 16
#define LIMIT_FAREWELL_MS 300
#define LIMIT_SHUTDOWN_MS (8 * SECOND_MS)

/* HTTP. */
#define LIMIT_HTTP_CONNECTIONS 1536
#define LIMIT_HTTP_REQUEST_MS (10 * SECOND_MS)
#define LIMIT_PAGE_DEFAULT_ROWS 50
#define LIMIT_PAGE_ROWS 200
#define LIMIT_STATUS_LIVE_MATCHES 20
#define LIMIT_HTTP_HEAD_BYTES (16 * KIB_BYTES)
#define LIMIT_HTTP_STALL_MS (60 * SECOND_MS)
#define LIMIT_HTTP_PIECE_BYTES (64 * KIB_BYTES)
#define LIMIT_HTTP_KERNEL_BYTES (512 * KIB_BYTES)
#define LIMIT_HEARTBEAT_MS (10 * SECOND_MS)
#define LIMIT_CSV_PIECE_ROWS 200
/* So that the snapshots of the largest boards stay well within a feed's buffer. */
#define LIMIT_FEED_SNAPSHOT_MATCHES 100
#define LIMIT_RATING_POINTS 200
#define LIMIT_MAILBOX_LETTERS 16384
#define LIMIT_REMEMBERED_MATCHES 10000
/* While moves keep coming, feeds get them in batches this far apart, and the game loop makes no
 * system call for them. */
#define LIMIT_FEED_BATCH_MS 10

/* The log. */
#define LIMIT_LOG_BURST_LINES 300
#define LIMIT_LOG_LINES_PER_SECOND 10
#define LIMIT_LOG_QUEUE_LINES 4096
#define LIMIT_LOG_FLUSH_MS SECOND_MS
