#include "tools/fuzzers/support/fake_process.h"

#include "base/error.h"

Timers *reactor_timers(const Reactor *reactor)
{
    return reactor->timers;
}

/* A bot is charged the lesser of the two clocks' times, so this one races ahead. */
gint64 g_get_monotonic_time(void)
{
    static gint64 now_us;
    return now_us += G_TIME_SPAN_DAY;
}

BotProcess *bot_process_start(const BotProcessSettings *settings, GError **error)
{
    if (settings->reactor->cannot_start) {
        fail(error, "cannot start");
        return NULL;
    }
    BotProcess *process = settings->reactor->process = g_new(BotProcess, 1);
    *process = (BotProcess){.settings = *settings, .output = g_string_new(NULL)};
    settings->reactor->is_input_full = FALSE;
    return process;
}

void bot_process_free(BotProcess *process)
{
    process->settings.reactor->process = NULL;
    g_string_free(process->output, TRUE);
    g_free(process);
}

gboolean bot_process_confirm_start(BotProcess *process, GError **error)
{
    return TRUE;
}

gboolean bot_process_send(BotProcess *process, const GString *text)
{
    g_string_append(process->settings.reactor->input, text->str);
    return !process->settings.reactor->is_input_full;
}

gboolean bot_process_has_unread_input(const BotProcess *process)
{
    return FALSE;
}

void bot_process_close_input(BotProcess *process)
{
}

void bot_process_refresh(BotProcess *process)
{
}

char *bot_process_describe_end(const BotProcess *process)
{
    return g_strdup_printf("exited with status %d", process->status);
}
