#include "tools/fuzzers/support/puppet.h"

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

Child *child_start(const ChildSettings *settings, GError **error)
{
    if (settings->reactor->cannot_start) {
        fail(error, "cannot start");
        return NULL;
    }
    Child *child = settings->reactor->child = g_new(Child, 1);
    *child =
        (Child){.settings = *settings, .input = g_string_new(NULL), .output = g_string_new(NULL)};
    return child;
}

void child_free(Child *child)
{
    child->settings.reactor->child = NULL;
    g_string_free(child->input, TRUE);
    g_string_free(child->output, TRUE);
    g_free(child);
}

gboolean child_confirm_start(Child *child, GError **error)
{
    return TRUE;
}

gboolean child_send(Child *child, const GString *text)
{
    g_string_append(child->input, text->str);
    return !child->is_deaf;
}

void child_dismiss(Child *child)
{
}

void child_refresh(Child *child)
{
}

GString *child_output(Child *child)
{
    return child->output;
}

gboolean child_has_closed_output(const Child *child)
{
    return child->has_closed_output;
}

gboolean child_has_ended(const Child *child)
{
    return child->has_ended;
}

gboolean child_has_succeeded(const Child *child)
{
    return child->has_ended && child->status == 0;
}

char *child_describe_end(const Child *child)
{
    return g_strdup_printf("exited with status %u", child->status);
}
