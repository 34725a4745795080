/* A player's side of the hub: typed calls in, events out. Both protocol levels translate to this.
 * A call that fails sets a REFUSAL_ERROR and changes nothing. */
#pragma once

#include "core/hub.h"
#include "model/refusal.h"
#include "model/seek.h"

/* A player. It outlives a connection that drops, and may be seated before it has one. */
typedef struct Peer Peer;

typedef enum {
    PEER_IDLE,
    PEER_WAITING,
    PEER_PLAYING, /* Until it has heard EVENT_OVER. */
    PEER_WATCHING,
} PeerState;

typedef enum {
    EVENT_WELCOME,    /* name; text is the resume code, or NULL for a lab client */
    EVENT_WAITING,    /* seek */
    EVENT_CANCELLED,  /* */
    EVENT_DECLINED,   /* name */
    EVENT_CHALLENGE,  /* name, seek */
    EVENT_START,      /* match, seat */
    EVENT_TURN,       /* match, time_ms */
    EVENT_MOVED,      /* match, ply */
    EVENT_OVER,       /* match, seat, recorded */
    EVENT_OFFER,      /* name */
    EVENT_AWAY,       /* name */
    EVENT_BACK,       /* name */
    EVENT_LEFT,       /* name */
    EVENT_JOINED,     /* name, tournament, entry */
    EVENT_WITHDRAWN,  /* name */
    EVENT_FINISHED,   /* name, tournament, entry */
    EVENT_CALLED_OFF, /* name, tournament, entry */
    EVENT_NEWS,       /* text, which is only for people to read */
    EVENT_REPLACED,   /* The peer is no longer the listener's: forget it. */
    EVENT_KICKED,     /* text, is_banned; likewise forget the peer. */
} PeerEventKind;

typedef struct {
    PeerEventKind kind;
    const Match *match;
    const Seek *seek;
    const char *name;
    const char *text;
    const TournamentRecord *tournament;
    const TournamentEntry *entry;
    Seat seat; /* The listener's own; SEAT_NONE for a watcher. */
    int ply;
    gint64 time_ms;
    gboolean recorded;
    gboolean is_banned;
} PeerEvent;

/* Events may arrive during any call into the hub, the peer's own included. A listener may look
 * at the peer, but must put off any call that changes something. */
typedef void (*PeerListener)(void *data, const PeerEvent *event);

typedef struct {
    const char *name;
    const char *token;     /* Or NULL. */
    const char *resume;    /* Or NULL. */
    gboolean is_lab;       /* It cannot resume, so it gets no grace, and it hears no challenges. */
    gboolean has_lab_code; /* The caller has checked it, so it needs no token. */
    gboolean is_host;      /* The person who plays the house, and so may be called player1. */
    /* Or NULL: the registered name that a lab client sent, and may not use without its code. */
    const char *claimed_name;
    const char *address; /* Numeric, or NULL. */
    const char *origin;  /* What a seat held for it counts against, or NULL. */
} PeerIdentity;

/* Whether joining would take up a seat that is already counted. */
gboolean hub_keeps_seat_for(const Hub *hub, const PeerIdentity *identity);

/* Sends no events. Follow it with peer_welcome(), once the listener is ready for them. */
Peer *peer_join(Hub *hub, const PeerIdentity *identity, PeerListener listener, void *data,
                GError **error);
/* Sends EVENT_WELCOME, the latest match of a resumed peer, and any waiting challenges. If the
 * spelling of its name must be looked up first, the peer is held until then. */
void peer_welcome(Peer *peer, const PeerIdentity *identity);

/* Both give up the pointer, and no events follow. After a drop the seat is kept for the grace
 * time; leaving abandons any match at once, with the detail (or NULL) on its record. */
void peer_drop(Peer *peer);
void peer_leave(Peer *peer, const char *detail);
/* Ends any match as leaving would, but keeps the peer. If the peer `only_gave_name`, a match
 * against the house that this aborts is not stored. */
void peer_abandon(Peer *peer, const char *detail, gboolean only_gave_name);

const char *peer_name(const Peer *peer);
const char *peer_address(const Peer *peer);
/* Whether the rules have ended any match of its. */
gboolean peer_has_finished_match(const Peer *peer);
PeerState peer_state(const Peer *peer);
const char *peer_state_name(const Peer *peer);
/* The match that it plays or watches, else its latest, else NULL. */
const Match *peer_match(const Peer *peer);
/* NULL unless it is waiting. */
const Seek *peer_seek(const Peer *peer);
SeriesStats peer_stats(const Peer *peer);

/* Whether it waits on us: its name is being looked up, the house is thinking, or its result or
 * entry is being saved. An event ends that. */
gboolean peer_is_held(const Peer *peer);

/* A busy house can think for minutes, so the peer may interrupt it. The time until then, or
 * TIME_NEVER if it is held for another reason. */
gint64 peer_ms_until_interrupt(const Peer *peer);

gboolean peer_play(Peer *peer, const Seek *seek, GError **error);
gboolean peer_again(Peer *peer, GError **error);
gboolean peer_accept(Peer *peer, const char *name, GError **error);
gboolean peer_decline(Peer *peer, const char *name, GError **error);
gboolean peer_cancel(Peer *peer, GError **error);

/* Two players who are to meet whether or not they are connected, as in a tournament. */
typedef struct {
    const GameRules *rules;
    TimeControl clock;
    const char *names[2]; /* By seat, as first spelled. */
    Peer *peers[2];       /* An idle peer of that name, or NULL if the player is absent. */
    gint64 no_show_ms;
    TournamentPlace place;
} HubPairing;

/* Starts the match and returns its id, or 0 if it is refused. An absent player's clock stands until
 * peer_take_seat(). One who has not come within no_show_ms loses, as does one who leaves before
 * moving; if both are absent then, the match is aborted. */
guint64 hub_arrange_match(Hub *hub, const HubPairing *pairing, GError **error);
/* Takes the seat of its name in an arranged match, if that player is absent. It needs no resume
 * code. */
gboolean peer_take_seat(Peer *peer, guint64 match_id, GError **error);

/* Which match and ply a command is meant for. */
typedef struct {
    guint64 match_id; /* 0 for the current one. */
    int ply;          /* -1 for the current one. */
} MoveTarget;
#define TARGET_CURRENT ((MoveTarget){.ply = -1})

gboolean peer_move(Peer *peer, const char *move_name, MoveTarget target, GError **error);
gboolean peer_resign(Peer *peer, MoveTarget target, GError **error);

/* Loses the match being played, if there is one. */
void peer_forfeit(Peer *peer, Reason reason, const char *detail);
/* Resigns the match being played, if there is one; before its own first move, aborts it. */
void peer_give_up(Peer *peer);
/* The detail to record should its present turn run out; NULL for none. */
void peer_explain_timeout(Peer *peer, const char *detail);

/* An id of 0 follows one live match after another: of every game, or of the first release's. */
gboolean peer_watch(Peer *peer, guint64 match_id, gboolean knows_every_game, GError **error);
gboolean peer_unwatch(Peer *peer, GError **error);

/* The connected peers, at most `most`, as const Peer. Returns how many there are in all. */
guint hub_list_peers(const Hub *hub, guint most, GPtrArray *peers);

/* Provisional boards, for a lab client against the house whose moves have more than one reading.
 *
 * While they are in use, the peer's matches start provisional and unrated. The house does not move
 * in them, the rules do not end them, the clock runs against the peer alone, and the peer hears no
 * EVENT_TURN or EVENT_MOVED: its caller plays both sides and shows the likelier board. If the peer
 * leaves or times out while that board is finished, the board's result stands. */
void peer_use_provisional_boards(Peer *peer);
/* Replaces the board that spectators see, and restarts the turn's clock. */
void peer_show_provisional_board(Peer *peer, const Board *board);
/* Ends the match with the result of the finished board on show. It stays provisional. */
void peer_end_provisional_match(Peer *peer);
/* The board is certain, and no later one is provisional. The hub takes the match on from here: it
 * ends it, plays the house's move or sends EVENT_TURN. */
void peer_confirm_board(Peer *peer, const Board *board);
