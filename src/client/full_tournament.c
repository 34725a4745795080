/* Taking part in a tournament. Every connection joins it anew, which takes up the same entry. */
#include "client/full_private.h"

#include "proto/line_writer.h"

#include <math.h>
#include <string.h>

void full_send_join(FullClient *full)
{
    if (!*full->protocol.options.tournament)
        return;
    full->is_join_unanswered = TRUE;
    g_auto(LineWriter) line;
    line_begin(&line, "join");
    line_put_argument(&line, full->protocol.options.tournament);
    line_end(&line);
    protocol_send(&full->protocol, line.bytes, line.length);
}

const char *full_on_joined(FullClient *full, const Line *line)
{
    if (full->is_join_unanswered && !full->has_joined)
        protocol_emit(&full->protocol, (ClientEvent){.kind = CLIENT_JOINED});
    full->has_joined |= full->is_join_unanswered;
    full->is_join_unanswered = FALSE;
    return NULL;
}

const char *full_on_finished(FullClient *full, const Line *line)
{
    if (!*full->protocol.options.tournament)
        return NULL;
    const char *points_text = line_field(line, "points");
    double points = g_ascii_strtod(points_text ?: "", NULL);
    guint64 rank = 0;
    line_number(line, "rank", &rank);
    full->is_join_unanswered = FALSE;
    if (rank > G_MAXINT || !isfinite(points))
        return "that is not a valid rank";
    protocol_emit(&full->protocol,
                  (ClientEvent){.kind = CLIENT_FINISHED, .rank = (guint)rank, .points = points});
    return NULL;
}

void full_on_join_refused(FullClient *full, const ClientEvent *refused)
{
    full->is_join_unanswered = FALSE;
    /* After a drop, the host may not yet have noticed that our old connection is dead. */
    if (full->has_joined &&
        (refused->refusal == REFUSAL_UNAVAILABLE || refused->refusal == REFUSAL_BUSY)) {
        full_reconnect(full, refused->text);
        return;
    }
    g_autofree char *text =
        g_strdup_printf("cannot join %s: %s", full->protocol.options.tournament, refused->text);
    protocol_close_refused(&full->protocol, CLIENT_END_REFUSED, refused->refusal, text);
}

gboolean full_end_missed_match_before(FullClient *full, const Line *line)
{
    ClientProtocol *protocol = &full->protocol;
    guint64 id = 0;
    gboolean is_later_start = strcmp(line->word, "start") == 0 && line_number(line, "match", &id) &&
                              id > protocol->play.match.id;
    if (!*protocol->options.tournament || !protocol_is_playing(protocol) ||
        !(is_later_start || strcmp(line->word, "finished") == 0 ||
          strcmp(line->word, "cancelled") == 0))
        return FALSE;
    full_clear_pending(full, REQUEST_RESIGN);
    protocol_end_match(protocol, REASON_ABORTED, SEAT_NONE, TRUE);
    return TRUE;
}
