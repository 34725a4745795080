#include "tools/check/transcript.h"

#include "proto/line.h"

static void entry_clear(void *data)
{
    g_string_free(((TranscriptEntry *)data)->bytes, TRUE);
}

Transcript *transcript_new(void)
{
    Transcript *transcript = g_new0(Transcript, 1);
    transcript->entries = g_array_new(FALSE, FALSE, sizeof(TranscriptEntry));
    g_array_set_clear_func(transcript->entries, entry_clear);
    return transcript;
}

void transcript_free(Transcript *transcript)
{
    g_array_unref(transcript->entries);
    g_free(transcript);
}

void transcript_add(Transcript *transcript, LabSide side, gint64 at_ms, const char *bytes,
                    size_t length)
{
    if (transcript->entries->len == LIMIT_CHECK_RECORDED_READS ||
        transcript->n_bytes + length > LIMIT_CHECK_RECORDED_BYTES)
        transcript->is_cut = TRUE;
    if (transcript->is_cut)
        return;
    TranscriptEntry entry = {side, at_ms, g_string_new_len(bytes, (gssize)length)};
    g_array_append_val(transcript->entries, entry);
    transcript->n_bytes += length;
}

const TranscriptEntry *transcript_entry(const Transcript *transcript, guint index)
{
    return &g_array_index(transcript->entries, TranscriptEntry, index);
}

char *transcript_line(LabSide side, const char *bytes, size_t length)
{
    g_autofree char *quoted = line_quote(bytes, length);
    return g_strdup_printf("%-6s %s", side_name(side), length > 0 ? quoted : "closed");
}

const char *side_name(LabSide side)
{
    return side == SIDE_HOST ? "host" : "client";
}

LabSide side_opposite(LabSide side)
{
    return side == SIDE_HOST ? SIDE_CLIENT : SIDE_HOST;
}
