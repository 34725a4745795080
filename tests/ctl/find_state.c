#include "tools/ctl/find_state.h"

#include "daemon/control_socket.h"
#include "tests/support/check.h"

#include <unistd.h>

#define ROOT TRUE
#define USER FALSE

static void root_finds_the_system_daemon(void)
{
    g_autoptr(TempDir) own = temp_dir_new();
    g_autoptr(TempDir) system = temp_dir_new();
    g_autofree char *missing = g_build_filename(system, "missing", NULL);
    CHECK_STR(find_state(own, system, ROOT), system);
    CHECK_STR(find_state(own, missing, ROOT), own);
}

static void a_running_daemon_of_ones_own_comes_first(void)
{
    g_autoptr(TempDir) own = temp_dir_new();
    g_autoptr(TempDir) system = temp_dir_new();
    int fd = control_socket_listen(own);
    CHECK_STR(find_state(own, system, ROOT), own);
    close(fd);
    CHECK_STR(find_state(own, system, ROOT), system);
}

static void a_user_with_no_state_is_led_to_the_systems_even_through_a_closed_link(void)
{
    g_autoptr(TempDir) own = temp_dir_new();
    g_autofree char *missing = g_build_filename(own, "missing", NULL);
    g_autofree char *system = g_build_filename(own, "link", NULL);
    REQUIRE(symlink("private/noughts", system) == 0);
    CHECK_STR(find_state(own, system, USER), own);
    CHECK_STR(find_state(missing, system, USER), system);
    unlink(system);
}

SUITE(TEST(root_finds_the_system_daemon), TEST(a_running_daemon_of_ones_own_comes_first),
      TEST(a_user_with_no_state_is_led_to_the_systems_even_through_a_closed_link))
