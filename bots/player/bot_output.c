#include "bots/player/bot_output.h"

#include "base/text.h"

#include <string.h>

void bot_output_reset(BotOutput *output)
{
    output->skipped_bytes = 0;
    g_clear_pointer(&output->comment, g_free);
    g_clear_pointer(&output->complaint, g_free);
}

/* NULL if there is none. */
static char *comment_from(const char *rest)
{
    g_autofree char *words = g_strdelimit(g_strndup(rest, 2 * LIMIT_BOT_COMMENT_BYTES), "\t", ' ');
    g_autofree char *comment = text_visible(g_strstrip(words));
    const char *end = NULL;
    g_utf8_validate(comment, (gssize)MIN(strlen(comment), LIMIT_BOT_COMMENT_BYTES), &end);
    return end > comment ? g_strndup(comment, end - comment) : NULL;
}

char *bot_output_comment(const BotOutput *output, const char *rest)
{
    return comment_from(rest) ?: g_strdup(output->comment);
}

/* Keeps what any other line says, and logs it. */
static gboolean is_answer(BotOutput *output, const BotProtocol *protocol, StderrLog *log,
                          const GString *line)
{
    if (!protocol->classify_line)
        return *line->str != '#';
    BotLineKind kind = protocol->classify_line(line->str, output->is_ready);
    output->is_ready |= kind == BOT_LINE_READY;
    if (kind == BOT_LINE_COMMENT) {
        const char *word = line->str + strspn(line->str, " \t");
        g_free(output->comment);
        output->comment = comment_from(word + strcspn(word, " \t"));
    } else if (kind == BOT_LINE_COMPLAINT) {
        g_free(output->complaint);
        output->complaint = text_quote(line->str, (gssize)line->len);
    }
    if (kind != BOT_LINE_ANSWER && kind != BOT_LINE_READY) {
        stderr_log_add(log, line->str, line->len);
        stderr_log_add(log, "\n", 1);
    }
    return kind == BOT_LINE_ANSWER;
}

static const char *find_line_end(const BotProtocol *protocol, const char *text, size_t length)
{
    const char *end = memchr(text, '\n', length);
    if (!protocol->cr_ends_line)
        return end;
    return memchr(text, '\r', end ? (size_t)(end - text) : length) ?: end;
}

GString *bot_output_take_answer(BotOutput *output, const BotProtocol *protocol, BotProcess *process)
{
    GString *printed = process->output;
    GString *answer = NULL;
    size_t start = 0;
    while (!answer && start < printed->len) {
        const char *text = printed->str + start;
        const char *end = find_line_end(protocol, text, printed->len - start);
        if (!end && !process->has_ended)
            break;
        size_t length = end ? (size_t)(end - text) : printed->len - start;
        start += length + (end != NULL);
        while (length > 0 && g_ascii_isspace(text[length - 1]))
            length--;
        g_autoptr(GString) line = g_string_new_len(text, (gssize)length);
        if (length > 0 && is_answer(output, protocol, process->settings.log, line))
            answer = g_steal_pointer(&line);
    }
    g_string_erase(printed, 0, (gssize)start);
    output->skipped_bytes += start;
    return answer;
}
