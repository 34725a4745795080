/* The full level's lines from server to client. */
#include "proto/full/full.h"

#include "proto/event_line.h"

static void send_line(FullSession *full, LineWriter *line)
{
    line_end(line);
    session_send(full->session, line->bytes, line->length);
}

void full_send_word(FullSession *full, const char *word)
{
    g_auto(LineWriter) line;
    line_begin(&line, word);
    send_line(full, &line);
}

static const char *or_none(const char *name)
{
    return name && *name ? name : "none";
}

void full_send_stats(FullSession *full)
{
    SeriesStats stats = full->peer ? peer_stats(full->peer) : (SeriesStats){0};
    g_auto(LineWriter) line;
    line_begin(&line, "stats");
    line_put(&line, "first", or_none(stats.names[SEAT_FIRST]));
    line_put(&line, "second", or_none(stats.names[SEAT_SECOND]));
    line_put(&line, "last", series_stats_last_mover(&stats, "none"));
    line_put_number(&line, "played", stats.tally.played);
    line_put_number(&line, "wins", stats.tally.wins);
    line_put_number(&line, "losses", stats.tally.losses);
    line_put_number(&line, "ties", stats.tally.ties);
    send_line(full, &line);
}

void full_send_event(FullSession *full, const PeerEvent *event)
{
    g_auto(LineWriter) line;
    line_begin_event(&line, event);
    send_line(full, &line);
}
