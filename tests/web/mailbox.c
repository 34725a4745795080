#include "web/live/mailbox.h"
#include "games/registry.h"
#include "tests/support/check.h"

static GSource *new_bell(void)
{
    static const GSourceFuncs funcs = {0};
    return g_source_new((GSourceFuncs *)&funcs, sizeof(GSource));
}

static gboolean has_rung(GSource *bell)
{
    gboolean rang = g_source_get_ready_time(bell) == 0;
    g_source_set_ready_time(bell, -1);
    return rang;
}

static void post(Mailbox *mailbox, guint64 id, MatchChange change)
{
    Match match = {.id = id, .board = board_start(&tictactoe_rules), .detail = (char[]){"why"}};
    mailbox_post(mailbox, &match, change);
}

static void note_letter(void *notes, const Letter *letter)
{
    CHECK_STR(letter->match.detail, "why");
    g_string_append_printf(notes, "%d%c ", (int)letter->match.id, "smcer"[letter->change]);
}

/* Each letter is its match's id and the initial of its change. */
static void check_mail(Mailbox *mailbox, const char *expected)
{
    g_autoptr(GString) notes = g_string_new(NULL);
    mailbox_collect(mailbox, note_letter, notes);
    CHECK_STR(g_strchomp(notes->str), expected);
}

static void the_bell_rings_once_for_a_feed_and_rarely_without(void)
{
    g_autoptr(GSource) bell = new_bell();
    g_autoptr(Mailbox) mailbox = mailbox_new(bell, 48);
    for (int i = 1; i <= 4; i++) {
        post(mailbox, i, MATCH_MOVED);
        CHECK_INT(has_rung(bell), i == 3);
    }
    check_mail(mailbox, "1m 2m 3m 4m");
    mailbox_listen(mailbox, TRUE);
    for (int i = 1; i <= 2; i++) {
        post(mailbox, i, MATCH_MOVED);
        CHECK_INT(has_rung(bell), i == 1);
    }
    mailbox_listen(mailbox, TRUE);
    CHECK(has_rung(bell));
}

static void a_full_mailbox_keeps_each_matchs_latest_state(void)
{
    g_autoptr(GSource) bell = new_bell();
    g_autoptr(Mailbox) mailbox = mailbox_new(bell, 2);
    post(mailbox, 1, MATCH_STARTED);
    post(mailbox, 2, MATCH_STARTED);
    for (int i = 0; i < 100; i++)
        post(mailbox, 2, MATCH_MOVED);
    post(mailbox, 1, MATCH_RECORDED);
    check_mail(mailbox, "1s 2s 1r 2c");
    check_mail(mailbox, "");
}

static void only_matches_that_nobody_saw_start_are_lost(void)
{
    g_autoptr(GSource) bell = new_bell();
    g_autoptr(Mailbox) mailbox = mailbox_new(bell, 1);
    for (int id = 1; id <= 5; id++) {
        post(mailbox, id, MATCH_STARTED);
        if (id > 1)
            post(mailbox, id, MATCH_RECORDED);
    }
    post(mailbox, 1, MATCH_RECORDED);
    check_mail(mailbox, "1s 1r 2r");
    CHECK_INT(mailbox_lost_matches(mailbox), 3);
}

SUITE(TEST(the_bell_rings_once_for_a_feed_and_rarely_without),
      TEST(a_full_mailbox_keeps_each_matchs_latest_state),
      TEST(only_matches_that_nobody_saw_start_are_lost))
