"""The layering that docs/architecture.md describes."""

import re
import subprocess
import unittest

from harness import BUILD_DIR, SOURCE_DIR

SRC_LAYERS = """
    base games model ai tournament core proto net store web server daemon client tui
""".split()
LAYERS = [*SRC_LAYERS, "bots", "tools"]
PURE_LAYERS = ["games", "model", "ai", "tournament", "core", "proto"]
# The only files in those layers that may start a thread or read a file.
IMPURE_OBJECTS = {"search_pool.o", "dialect_load.o"}
# What the files under each path prefix must not include, directly or through another header.
FORBIDDEN = {
    "src/client": ["core/", "store/", "web/", "server/", "daemon/"],
    "src/tui/plain": ["tui/activities/", "tui/screen/", "client/", "server/"],
    "src/tui/screen": ["tui/activities/", "tui/plain/", "client/", "server/"],
    "src/tui/activities": ["tui/screen/"],
    "src/tui/ui": ["tui/activities/", "tui/plain/", "tui/screen/"],
    "src/web/http": ["web/live/", "web/routes/", "core/", "store/"],
    "src/web/live": ["web/routes/"],
}
IMPURE_SYMBOL = re.compile(
    r"(__)?(read|write|send|recv|open|fopen|socket|poll|epoll_\w+|time|clock_gettime|getrandom"
    r"|g_get_\w+_time|g_random_\w+|g_file_\w+|g_main_\w+|g_thread_\w+|f?printf|f?puts"
    r"|log_event|text_file_read|secret_new|secret_seed)(64|_chk)?"
)


def folder_of(layer):
    return SOURCE_DIR / "src" / layer if layer in SRC_LAYERS else SOURCE_DIR / layer


def includes_of(path):
    return re.findall(r'^#include [<"](.+)[>"]', path.read_text(), re.MULTILINE)


def includes_in(layer):
    for path in sorted(folder_of(layer).rglob("*.[ch]")):
        for name in includes_of(path):
            yield path.relative_to(SOURCE_DIR), name


def headers_reached_from(path):
    reached, waiting = set(), includes_of(path)
    while waiting:
        name = waiting.pop()
        if name not in reached and (SOURCE_DIR / "src" / name).exists():
            reached.add(name)
            waiting += includes_of(SOURCE_DIR / "src" / name)
    return reached


def symbols_needed_by(layer):
    command = ["nm", "--undefined-only", "--print-file-name", f"lib{layer}.a"]
    listing = subprocess.check_output(command, cwd=BUILD_DIR / "src", text=True)
    return re.findall(r"^\S+?:(\S+):\s+U (\S+)$", listing, re.MULTILINE)


class Layers(unittest.TestCase):
    def test_every_folder_has_a_place(self):
        folders = {path.parent.name for path in (SOURCE_DIR / "src").glob("*/local.mk")}
        self.assertEqual(folders, set(SRC_LAYERS))

    def test_a_layer_includes_only_those_before_it(self):
        for place, layer in enumerate(LAYERS):
            later = {*LAYERS[place + 1:], "tests", ".."}
            for path, name in includes_in(layer):
                self.assertNotIn(name.split("/")[0], later, f"{path} includes {name}")

    def test_no_file_reaches_a_forbidden_header(self):
        sources = sorted((SOURCE_DIR / "src").rglob("*.[ch]"))
        for prefix, forbidden in FORBIDDEN.items():
            paths = [path for path in sources if str(path).startswith(str(SOURCE_DIR / prefix))]
            self.assertTrue(paths, prefix)
            for path in paths:
                for name in headers_reached_from(path):
                    self.assertFalse(name.startswith(tuple(forbidden)), f"{path} reaches {name}")

    def test_each_library_stays_in_its_layer(self):
        homes = {"sqlite3.h": "store", "curses.h": "tui", "ncurses.h": "tui", "systemd": "daemon"}
        for layer in LAYERS:
            for path, name in includes_in(layer):
                self.assertEqual(homes.get(name.split("/")[0], layer), layer, f"{path}: {name}")

    def test_the_games_need_only_libc(self):
        symbols = symbols_needed_by("games")
        self.assertTrue(symbols)
        self.assertEqual([pair for pair in symbols if pair[1].startswith("g_")], [])

    def test_the_pure_layers_do_no_io_and_read_no_clock(self):
        found = {
            (member, symbol)
            for layer in PURE_LAYERS
            for member, symbol in symbols_needed_by(layer)
            if IMPURE_SYMBOL.fullmatch(symbol)
        }
        self.assertEqual({member for member, _ in found}, IMPURE_OBJECTS, found)
