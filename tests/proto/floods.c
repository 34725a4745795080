/* What one player repeats must not pile up in another's output, which would get that one dropped.
 */
#include "tests/support/check.h"

#include "tests/proto/rig.h"

#include <string.h>

static void say(Caller *caller, const char *lines, int times)
{
    for (int i = 0; i < times; i++) {
        rig_write(caller, lines, strlen(lines));
        rig_settle(caller->rig);
    }
}

static Caller *join(Rig *rig, const char *name)
{
    Caller *caller = rig_connect(rig, name, SESSION_EITHER_LEVEL, NULL);
    g_autofree char *hello = g_strdup_printf("hello %s comments=off\n", name);
    say(caller, hello, 1);
    return caller;
}

static guint count_heard(const Caller *caller, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(caller->output->str, text, -1);
    return g_strv_length(parts) - 1;
}

static void challenges_stop_until_one_is_answered(void)
{
    g_autoptr(Rig) rig = rig_new();
    Caller *idle = join(rig, "idle");
    say(join(rig, "loud"), "play vs=idle\ncancel\n", 500);
    say(join(rig, "ann"), "play vs=idle\n", 1);
    CHECK_INT(count_heard(idle, "challenge from="), LIMIT_UNANSWERED_CHALLENGES);
    say(idle, "decline loud\n", 1);
    CHECK_INT(count_heard(idle, "challenge from=ann"), 1);
}

static void a_rematch_is_offered_once_after_each_match(void)
{
    g_autoptr(Rig) rig = rig_new();
    Caller *idle = join(rig, "idle");
    Caller *loud = join(rig, "loud");
    say(idle, "play vs=loud\n", 1);
    say(loud, "play vs=idle\nresign\n", 1);
    say(loud, "again\ncancel\n", 500);
    CHECK_INT(count_heard(idle, "offer from=loud"), 1);
    say(idle, "again\n", 1);
    say(loud, "again\nresign\nagain\n", 1);
    CHECK_INT(count_heard(idle, "offer from=loud"), 2);
}

SUITE(TEST(challenges_stop_until_one_is_answered), TEST(a_rematch_is_offered_once_after_each_match))
