/* Follows a transcript in a dialect, up to the first thing that breaks the dialect or the game's
 * rules. No I/O and no clock. */
#pragma once

#include "tools/check/transcript.h"

typedef enum {
    FAULT_NONE, /* The series is whole if the script is at STAGE_DONE. Else a message is due. */
    FAULT_CLOSED,
    FAULT_QUIT_EARLY,
    /* These contradict the dialect. */
    FAULT_WRONG_MESSAGE,
    FAULT_TAKEN_CELL,
    FAULT_OUT_OF_TURN,
    FAULT_PLAYED_ON,
    FAULT_STOPPED_EARLY,
    FAULT_AFTER_QUIT,
} FaultKind;

/* Two messages in a row from one side, so close that one recv() may return both. */
typedef struct {
    LabSide side;
    char *bytes; /* NULL if there are none. */
} GluedPair;

typedef struct {
    Script script; /* As it stood at the fault, or at the end. */
    FaultKind fault;
    LabSide side;      /* Whose fault it is. */
    guint n_entries;   /* How much of the transcript leads up to it, its own entry included. */
    gint64 silence_ms; /* With FAULT_CLOSED: how long nothing had been sent. */

    GString *unread[N_SIDES]; /* A faulty message is at the front. */
    GString *latest[N_SIDES]; /* Each side's latest sound message. */
    LabSide latest_side;
    ScriptStage latest_stage;
    GluedPair first_glued;
    GluedPair unanswered_glued;
    GArray *matches; /* The Board of each finished match. */
} Replay;

void replay_run(Replay *replay, Dialect *dialect, const Transcript *transcript);
void replay_clear(Replay *replay);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Replay, replay_clear)

/* The first message that the dialect does not account for, in words; or NULL. */
char *replay_contradiction(const Replay *replay);
