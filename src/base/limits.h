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
#define LIMIT_CSV_ROWS 100000
#define LIMIT_CSV_SAMPLE_ROWS 100 /* These show the separator, and hold the headings. */

/* A course. */
#define LIMIT_CLASS_LIST_BYTES (8 * KIB_BYTES * KIB_BYTES)
#define LIMIT_CLASS_STUDENTS 20000
#define LIMIT_STUDENT_TEXT_BYTES 256 /* An id, or a display name. */
#define LIMIT_WRONG_CODES 10         /* Beyond these, right codes wait as wrong ones do. */
#define LIMIT_WRONG_CODE_MEMORY_MS (6 * SECOND_MS) /* One is forgotten this often. */
#define LIMIT_WRONG_CODE_WAIT_MS SECOND_MS
#define LIMIT_LINE_NOTES 100 /* Faulty or skipped lines that are named. */

/* One player's connection. */
#define LIMIT_LINE_BYTES 1024
#define LIMIT_READ_BYTES (4 * KIB_BYTES)
#define LIMIT_HELD_INPUT_BYTES (4 * KIB_BYTES)
#define LIMIT_OUTPUT_BYTES (256 * KIB_BYTES)
#define LIMIT_SPARE_BUFFERS 256
#define LIMIT_SPARE_BUFFER_BYTES 1024
#define LIMIT_MESSAGES_PER_TURN 32
#define LIMIT_PREFIX_WAIT_MS 250
#define LIMIT_NAMELESS_MS (5 * MINUTE_MS)
#define LIMIT_IDLE_MS (30 * MINUTE_MS)
#define LIMIT_LINGER_MS (2 * SECOND_MS)
#define LIMIT_WHO_LINES 50

/* The lab level. */
#define LIMIT_LAB_QUIET_MS 100 /* A bare name has no end but silence: this much of it. */
#define LIMIT_HALF_PAIR_MS 250 /* A single first digit may be half of a pair. */
#define LIMIT_GLUED_NAME_BYTES (2 * LIMIT_NAME_BYTES) /* Searched for the next message. */
#define LIMIT_LAB_STALL_MS (3 * SECOND_MS)            /* A silence is then explained. */
#define LIMIT_LAB_LONG_STALL_MS (30 * SECOND_MS) /* And then logged, however many were before. */
#define LIMIT_LAB_GAVE_UP_MS SECOND_MS           /* A client that closes after this was waiting. */
#define LIMIT_LAB_NOTICES 5                      /* Of one kind in the log, in each period. */
#define LIMIT_LAB_NOTICE_PERIOD_MS HOUR_MS
#define LIMIT_FORM_BYTES 128
#define LIMIT_DIALECT_MESSAGE_BYTES 512
#define LIMIT_DIALECT_LIST_MESSAGES 16
#define LIMIT_DIALECT_GAP_MS (10 * SECOND_MS)

/* noughts-check. */
#define LIMIT_CHECK_TIMEOUT_MS (2 * MINUTE_MS)
#define LIMIT_CHECK_GLANCE_MS 20 /* For a stray message, before each move of ours. */
#define LIMIT_CHECK_SHORTEST_WATCH_MS 500
#define LIMIT_CHECK_LONGEST_WATCH_MS (5 * SECOND_MS)
#define LIMIT_CHECK_PROBE_MS (2 * SECOND_MS)
#define LIMIT_CHECK_STEERED_MATCHES 6
#define LIMIT_CHECK_MATCHES 12
#define LIMIT_CHECK_TRANSCRIPT_LINES 400
#define LIMIT_CHECK_SHOWN_LINES 24
#define LIMIT_CHECK_RECORDED_READS 8192
#define LIMIT_CHECK_RECORDED_BYTES (64 * KIB_BYTES)
#define LIMIT_CHECK_LULL_MS 60 /* `between` draws the board after this much silence. */
#define LIMIT_CHECK_STALL_MS (3 * SECOND_MS) /* And says who is waiting after this much. */

/* The hub. */
#define LIMIT_RECORDING_MS (5 * SECOND_MS)
/* How long a `ping` or a `resign` waits for the house: longer than it thinks when idle, and shorter
 * than a client takes to decide that the server has gone. */
#define LIMIT_INTERRUPT_MS (2 * SECOND_MS)
#define LIMIT_NAME_LOOKUP_MS SECOND_MS
#define LIMIT_QUEUED_NAME_LOOKUPS 16384
#define LIMIT_RESUME_MS (5 * MINUTE_MS)
#define LIMIT_RESUMABLE_PEERS 10000
/* A change is saved once it is this old, with the next batch. The rest of 250 ms is the disk's. */
#define LIMIT_SAVE_AGE_MS 80
#define LIMIT_SAVE_BATCH_MS 40
#define LIMIT_RESTART_GRACES 3 /* Restored players get the grace time this many times over. */
#define LIMIT_LEAST_RESTART_GRACE_MS (10 * SECOND_MS)
#define LIMIT_UNANSWERED_CHALLENGES 32

/* The reactor and its listeners. */
#define LIMIT_SLEEP_MS 100
#define LIMIT_STALL_CHARGE_MS 150
#define LIMIT_ACCEPTS_PER_TURN 64
#define LIMIT_ACCEPT_BACKOFF_MS 100
#define LIMIT_CONNECT_MS (10 * SECOND_MS)
#define LIMIT_PER_ADDRESS_CONNECTIONS 512
#define LIMIT_RESERVED_DESCRIPTORS 64
#define LIMIT_USEFUL_DESCRIPTORS (1024 * 1024) /* Some containers allow a billion. */
#define LIMIT_TURNED_AWAY_CONNECTIONS 16
#define LIMIT_FAREWELL_MS 300
#define LIMIT_SHUTDOWN_MS (8 * SECOND_MS)

/* Clients that connect in a loop. A connection is wasted if it finishes no match. */
#define LIMIT_WASTED_PER_NAME_CONNECTIONS 100
#define LIMIT_WASTED_PER_NAME_PER_SECOND 1
#define LIMIT_WASTED_PER_ADDRESS_CONNECTIONS 400
#define LIMIT_WASTED_PER_ADDRESS_PER_SECOND 5
#define LIMIT_LOOP_PAUSE_MS SECOND_MS
#define LIMIT_BUDGET_KEYS 16384
#define LIMIT_BANS 2000
#define LIMIT_CLAIM_SEAT_MS (3 * SECOND_MS) /* For one let in only because seats are held. */

/* The store. */
#define LIMIT_GATHER_EACH_US 500 /* For each result that is expected to share a commit. */
#define LIMIT_GATHER_MS 20
#define LIMIT_DATABASE_LOCK_MS (4 * SECOND_MS)
#define LIMIT_LOCK_POLL_MS 10
#define LIMIT_COMMIT_RETRY_MS 250
#define LIMIT_LAST_COMMIT_MS SECOND_MS /* Beyond the patience of whoever closes the store. */
#define LIMIT_RESERVED_IDS 20000       /* Ahead, on disk; and so how many a crash may skip. */
#define LIMIT_CACHED_PLAYERS 8192
#define LIMIT_HISTORY_MATCHES 20000
#define LIMIT_CHECKED_AT_START_BYTES (4096 * KIB_BYTES)
#define LIMIT_VERIFY_PROBLEMS 100
#define LIMIT_LAB_SERIES_PER_NAME 100
#define LIMIT_UNREGISTERED_LAB_SERIES 20000
#define LIMIT_FILE_CHECK_MS 250 /* How often an idle store looks for damage to its files. */
#define LIMIT_CHECKPOINT_PAGES 1000

/* The control socket. */
#define LIMIT_CONTROL_CONNECTIONS 32
#define LIMIT_CONTROL_NAMES 10000
#define LIMIT_CONTROL_LINE_BYTES (LIMIT_CLASS_STUDENTS * KIB_BYTES)
#define LIMIT_CONTROL_REQUEST_MS (10 * SECOND_MS)
#define LIMIT_CONTROL_ANSWER_MS (30 * SECOND_MS)
#define LIMIT_STATUS_PLAYERS 200

/* HTTP. */
#define LIMIT_HTTP_CONNECTIONS 1536
#define LIMIT_HTTP_REFUSED_CONNECTIONS 4 /* Extra ones that wait for their 503. */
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
#define LIMIT_FEED_SNAPSHOT_MATCHES 100
#define LIMIT_RATING_POINTS 200
#define LIMIT_QUEUED_UPDATES 16384
#define LIMIT_REMEMBERED_MATCHES 10000
/* While moves keep coming, feeds get them in batches this far apart, and the game loop makes no
 * system call for them. */
#define LIMIT_FEED_BATCH_MS 10
/* Up to this many feeds are served at once and in large pieces. More take turns with requests. */
#define LIMIT_FEW_FEEDS 8
#define LIMIT_FEED_PIECE_BYTES (12 * KIB_BYTES)
#define LIMIT_FEED_KERNEL_BYTES (32 * KIB_BYTES)
/* The unsent events of one feed: an equal share of the first figure, but at least the second. */
#define LIMIT_ALL_FEEDS_BACKLOG 65536
#define LIMIT_FEED_BACKLOG 512
#define LIMIT_HELD_EVENTS 8192 /* Different events, which the feeds share. */
/* The web thread looks at its sockets again after this much work. */
#define LIMIT_HTTP_SLICE_US 1000
#define LIMIT_HTTP_SLICE_JOBS 32
/* While play is this fast, HTTP gets a share of one processor, after a first burst. */
#define LIMIT_BUSY_MOVES_PER_SECOND 1000
#define LIMIT_HTTP_BUSY_PERCENT 10
#define LIMIT_HTTP_BURST_MS 20

/* The terminal client. */
#define LIMIT_ESCAPE_WAIT_MS 50
#define LIMIT_REDRAW_WAIT_MS 250
#define LIMIT_HELD_ERROR_BYTES (256 * KIB_BYTES)
/* How long a drain waits, after the last match, for students to answer "play again?". */
#define LIMIT_LAST_ANSWER_MS (30 * SECOND_MS)
#define LIMIT_GOODBYE_MS (3 * SECOND_MS)
#define LIMIT_RESULT_ON_SHOW_MS (3 * SECOND_MS)
#define LIMIT_FRIENDS_TURN_MS (20 * MINUTE_MS)
#define LIMIT_FRIENDS_GRACE_MS (30 * SECOND_MS)
#define LIMIT_WAITING_JOINERS 16
#define LIMIT_INVITATION_ADDRESSES 4

/* The log. */
#define LIMIT_LOG_BURST_LINES 300
#define LIMIT_LOG_LINES_PER_SECOND 10
#define LIMIT_LOG_NAME_BURST_LINES 50 /* Of one event, about one name. */
#define LIMIT_LOG_NAME_LINES_PER_SECOND 1
#define LIMIT_LOG_ADDRESS_BURST_LINES 600 /* Of one event, about all names at one address. */
#define LIMIT_LOG_ALL_CLIENTS_BURST_LINES 1200
#define LIMIT_LOG_ALL_CLIENTS_LINES_PER_SECOND 20
#define LIMIT_LOG_QUEUE_LINES 4096
#define LIMIT_LOG_SUMMARY_MS (5 * SECOND_MS)
#define LIMIT_LOG_FLUSH_MS SECOND_MS

/* Clients. */
/* Long enough for a host that is slow to save the match that we gave up. */
#define LIMIT_QUIT_MS (LIMIT_RECORDING_MS + SECOND_MS)
#define LIMIT_HOST_LINE_BYTES (4 * KIB_BYTES)
#define LIMIT_RESUME_SECRET_BYTES 256
#define LIMIT_WELCOME_MS (10 * SECOND_MS)
/* Twice this notices a dead network within the default grace, and it outlasts any wait of the
 * hub's own. */
#define LIMIT_SILENCE_MS (10 * SECOND_MS)
#define LIMIT_RECONNECT_MS (5 * MINUTE_MS)
#define LIMIT_FIRST_REST_MS 100
#define LIMIT_LONGEST_REST_MS (2 * SECOND_MS)
/* After our last word, so that it is read before the connection closes. */
#define LIMIT_LAB_PARTING_MS 500
/* A message that no person has to make should have come by then. */
#define LIMIT_LAB_HINT_MS (5 * SECOND_MS)
#define LIMIT_LAB_INPUT_BYTES (2 * LIMIT_READ_BYTES)
#define LIMIT_TOKEN_BYTES 256

/* Bots and outside programs. */
#define LIMIT_BOT_TURN_MS MINUTE_MS
#define LIMIT_BOT_MARGIN_MS 50
#define LIMIT_BOT_START_UP_MS SECOND_MS
#define LIMIT_BOT_SETTLING_MS (3 * SECOND_MS)
#define LIMIT_BOT_EXIT_MS 500
#define LIMIT_BOT_OPPONENT_MS (10 * SECOND_MS)
#define LIMIT_BOT_RETRY_MS 500
#define LIMIT_CODINGAME_FIRST_TURN_MS 1000
#define LIMIT_CODINGAME_TURN_MS 100
#define LIMIT_BOT_TURN_OUTPUT_BYTES (64 * KIB_BYTES)
#define LIMIT_BOT_PIPE_BYTES (64 * KIB_BYTES)
#define LIMIT_BOT_TAIL_BYTES (2 * KIB_BYTES)
#define LIMIT_BOT_TAIL_LINES 10
#define LIMIT_BOT_MATCH_LOG_BYTES (1024 * KIB_BYTES)
#define LIMIT_BOT_LOG_BYTES (64 * 1024 * KIB_BYTES)
#define LIMIT_BOT_COMMENT_BYTES 200

/* Submissions and their sandbox. */
#define MIB_BYTES (1024ULL * KIB_BYTES)
#define LIMIT_SUBMISSION_LOAD_MS (10 * SECOND_MS)
#define LIMIT_SUBMISSION_FAILED_LOADS 2
#define LIMIT_SUBMISSION_DEPTH_LEVELS 8
#define LIMIT_SUBMISSION_FILES 2000
#define LIMIT_COMPILE_MS MINUTE_MS
#define LIMIT_COMPILE_MEMORY_BYTES (2048 * MIB_BYTES)
#define LIMIT_COMPILE_SCRATCH_BYTES (256 * MIB_BYTES)
#define LIMIT_SANDBOX_MEMORY_BYTES (512 * MIB_BYTES)
#define LIMIT_SANDBOX_LEAST_MEMORY_BYTES (16 * MIB_BYTES)
#define LIMIT_SANDBOX_MOST_MEMORY_BYTES (MIB_BYTES * MIB_BYTES)
#define LIMIT_SANDBOX_SCRATCH_BYTES (16 * MIB_BYTES)
#define LIMIT_SANDBOX_THREADS 64
#define LIMIT_SANDBOX_OPEN_FILES 256
#define LIMIT_SANDBOX_MEMORY_CHECK_MS 500

/* Searches. */
#define LIMIT_TREE_BYTES (32 * KIB_BYTES * KIB_BYTES)
#define LIMIT_KEPT_VISITS (1U << 30)
#define LIMIT_ENDGAME_TABLE_BYTES (4 * KIB_BYTES * KIB_BYTES)
#define LIMIT_SLICE_POSITIONS 1024
#define LIMIT_MCTS_SIMULATIONS 100000000
#define LIMIT_SLICE_SIMULATIONS 128
#define LIMIT_QUEUED_SEARCHES 4096
#define LIMIT_IDLE_TREE_MS MINUTE_MS
#define LIMIT_QUEUED_REVIEWS 32
#define LIMIT_KEPT_REVIEWS 128
#define LIMIT_PLAIN_REVIEW_MS (30 * SECOND_MS)
#define LIMIT_POSITION_LINE_BYTES 4096
#define LIMIT_POSITIONS_FILE_BYTES (256 * KIB_BYTES * KIB_BYTES)

/* Efforts, each as about the time that it takes one idle core. */
#define LIMIT_HOUSE_SEARCH_MS 500
#define LIMIT_HOUSE_PROOF_MS (10 * SECOND_MS)
#define LIMIT_HURRIED_SEARCH_MS 10
#define LIMIT_REVIEW_MS 1500 /* Of the positions of an estimate, together. */
#define LIMIT_REVIEW_MOVE_MS 50

/* The arena. */
#define LIMIT_ARENA_BOTS 256
#define LIMIT_ARENA_OPENINGS_BYTES (16 * MIB_BYTES)
#define LIMIT_ARENA_JOBS 256
#define LIMIT_ARENA_SPRT_ELO 1000
#define LIMIT_ARENA_PAIRING_MATCHES 1000000000
#define LIMIT_ARENA_UNSAVED_MATCHES 4096
#define LIMIT_ARENA_DISTINCT_BYTES (4096 * KIB_BYTES)
#define LIMIT_ARENA_EXEC_TURN_MS (5 * SECOND_MS)
#define LIMIT_ARENA_SHOWN_FORFEITS 3
#define LIMIT_ARENA_REPLAY_ROWS 2000
#define LIMIT_ARENA_HTTP_CONNECTIONS 256
#define LIMIT_ARENA_CLOSE_MS (2 * SECOND_MS)

/* The arena's workers. */
#define LIMIT_WORKERS 1024
#define LIMIT_WORKER_LINE_BYTES (256 * KIB_BYTES)
#define LIMIT_WORKER_BANNER_BYTES (64 * KIB_BYTES)
#define LIMIT_WORKER_SHOWN_LINES 20
#define LIMIT_WORKER_SILENCE_MS (30 * SECOND_MS)
#define LIMIT_WORKER_EXIT_MS (2 * SECOND_MS)
#define LIMIT_WORKER_FRUITLESS_STARTS 3
#define LIMIT_WORKER_MATCH_LOSSES 3

/* noughts-soak. */
#define LIMIT_SOAK_PAIRS 1000000
#define LIMIT_SOAK_SILENCE_MS MINUTE_MS
#define LIMIT_SOAK_KEPT_MISMATCHES 20

/* Tournaments. A Swiss with nearly as many rounds as entrants is slow to pair in a large field. */
#define LIMIT_TOURNAMENT_ENTRANTS 1000
#define LIMIT_SWISS_ROUNDS 100
/* These bound a reply, whatever the size of the tournament. */
#define LIMIT_LISTED_PAIRINGS 5000
#define LIMIT_LISTED_MATCH_IDS 20000
