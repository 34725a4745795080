/* Registered names, their secrets, and the students that some of them stand for. */
#pragma once

#include "store/store.h"

/* A hash's text is empty where there is none. */
typedef struct {
    char name[NAME_SIZE];
    SecretHash token_hash;
    SecretHash lab_code_hash;
    char *id; /* These two are a student's, as the class list has them; else NULL. */
    char *display;
} Registration;

typedef enum {
    REGISTRATION_REMOVE,  /* Opens each name to everyone, and forgets its student. */
    REGISTRATION_ADD,     /* Registers each name with its token and a fresh rating. */
    REGISTRATION_REISSUE, /* Replaces both secrets, and nothing else. */
    REGISTRATION_IMPORT,  /* Adds each student; for one without a token, sets the display name. */
} RegistrationChange;

/* An array of Registration that owns their texts. */
GArray *registrations_new(void);

/* Whether the change gives this name its first token. */
gboolean registration_is_new(RegistrationChange change, const Registration *registration);

/* Changes all or none, in order with the queued results. It keeps a reference to the array, which
 * must stay as it is. `done` runs like the observer; at the latest, inside store_close(). A failure
 * is final: this is not tried again. */
void store_change_registrations(Store *store, RegistrationChange change, GArray *registrations,
                                StoreDoneFunc done, void *data);

/* Of Registration: students first, in the order of their import. The cost does not grow with the
 * number of other names. */
GArray *reader_registrations(Reader *db, GError **error);
