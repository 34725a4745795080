/* Who a lab client is: the student whose lab code it sent, or else a name made from what it sent.
 */
#include "proto/lab/lab.h"
#include "proto/lab_codes.h"
#include "proto/line.h"

#include <string.h>

#define TYPE_THE_CODE "type the 12-letter lab code where the program asks for a name"

/* Letters of full width, as some keyboards type them, become plain ones. */
static char *sent_name(const LabHandler *lab)
{
    g_autofree char *valid =
        g_utf8_make_valid(lab->script.names[SIDE_CLIENT] ?: lab->received->str, -1);
    return g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
}

gint64 lab_count_code_attempt(LabHandler *lab)
{
    LabCodes *codes = session_settings(lab->session)->lab_codes;
    g_autofree char *sent = sent_name(lab);
    if (!lab_codes_is_attempt(codes, sent))
        return 0;
    return lab_codes_count_attempt(codes, lab_codes_owner(codes, sent) != NULL,
                                   session_now_ms(lab->session));
}

static void note_renaming(LabHandler *lab, const char *sent, const char *wanted)
{
    if (!*sent || g_str_equal(sent, lab->name) || !session_may_notice(lab->session, NOTICE_RENAMED))
        return;
    g_autofree char *quoted = line_quote(sent, strlen(sent));
    session_note(
        lab->session, "lab-renamed", "received the name %s, which plays as %s: %s", quoted,
        lab->name,
        *wanted && !g_str_equal(wanted, lab->name)
            ? "that name is reserved here, or belongs to a registered player"
            : "a name here has 1 to " G_STRINGIFY(LIMIT_NAME_BYTES) " letters (a-z) and digits");
}

/* A lab client cannot be asked for another name, so a valid one is made from what it sent. */
static void choose_open_name(LabHandler *lab)
{
    const Hub *hub = session_hub(lab->session);
    const char *sent = lab->script.names[SIDE_CLIENT] ?: lab->received->str;
    g_autoptr(GString) shown = line_without_tokens(sent, strlen(sent));
    char wanted[NAME_SIZE];
    name_from_text(shown->str, wanted);
    if (hub_name_is_registered(hub, wanted))
        g_strlcpy(lab->record.claimed_name, wanted, sizeof lab->record.claimed_name);
    g_strlcpy(lab->name, wanted, sizeof lab->name);
    for (guint n = 1; !name_check(lab->name, NULL) || hub_name_is_registered(hub, lab->name); n++) {
        g_autofree char *ending =
            n == 1 ? g_strdup(GUEST_NAME) : g_strdup_printf("%u" GUEST_NAME, n);
        g_snprintf(lab->name, sizeof lab->name, "%.*s%s", (int)(LIMIT_NAME_BYTES - strlen(ending)),
                   wanted, ending);
    }
    if (!hub_settings(hub)->registered_only)
        note_renaming(lab, sent, wanted);
}

char *lab_explain_missing_code(const LabHandler *lab)
{
    gboolean is_refused = hub_settings(session_hub(lab->session))->registered_only;
    return g_strdup_printf("the client sent the name %s instead of that player's lab code, so %s%s "
                           "and earns no credit; " TYPE_THE_CODE,
                           lab->record.claimed_name,
                           is_refused ? "it was turned away" : "it played as ",
                           is_refused ? "" : lab->name);
}

gboolean lab_identify(LabHandler *lab, GError **error)
{
    const LabCodes *codes = session_settings(lab->session)->lab_codes;
    g_autofree char *sent = sent_name(lab);
    if (lab_codes_is_attempt(codes, sent)) {
        const char *owner = lab_codes_owner(codes, sent);
        if (!owner)
            return refuse(error, REFUSAL_BAD_TOKEN,
                          "that lab code belongs to nobody on this server; check each of its 12 "
                          "letters, or ask your instructor for a new one");
        g_strlcpy(lab->name, owner, sizeof lab->name);
        lab->record.is_registered = TRUE;
        return TRUE;
    }
    choose_open_name(lab);
    if (!hub_settings(session_hub(lab->session))->registered_only)
        return TRUE;
    if (!*lab->record.claimed_name)
        return refuse(error, REFUSAL_BAD_TOKEN,
                      "only registered players may play on this server; " TYPE_THE_CODE
                      ", or ask your instructor for one");
    g_autofree char *why = lab_explain_missing_code(lab);
    return refuse(error, REFUSAL_BAD_TOKEN, "%s", why);
}
