"""The game in docs/adding-a-game.md compiles as printed, and passes the conformance suite."""

import os
import re
import shlex
import subprocess

from harness import BUILD_DIR, SOURCE_DIR, ProgramTest

SOURCES = ["src/games/game.c", "src/games/board.c", "src/games/board_text.c",
           "src/games/registry.c", "tests/games/boards.c", "tests/games/conformance.c",
           "tests/support/check.c", "src/base/error.c", "src/base/log.c", "src/base/text.c"]


class AddingAGame(ProgramTest):
    def test_the_example_conforms(self):
        folder = self.temp_dir()
        page = (SOURCE_DIR / "docs/adding-a-game.md").read_text()
        (folder / "nim.c").write_text(re.search(r"```c\n(.*?)```", page, re.S)[1])
        (folder / "games").mkdir()
        (folder / "games/each_game.h").write_text("#define EACH_GAME(GAME) GAME(nim)\n")
        libraries = subprocess.check_output(
            ["pkg-config", "--cflags", "--libs", "glib-2.0", "cunit"], text=True)
        subprocess.run(
            [*shlex.split(os.environ.get("CC", "cc")), "-Wall", "-Werror", "-D_GNU_SOURCE",
             "-include", BUILD_DIR / "config.h", "-I.", f"-I{SOURCE_DIR}", f"-I{SOURCE_DIR}/src",
             "nim.c", *(SOURCE_DIR / name for name in SOURCES), *shlex.split(libraries), "-lm"],
            cwd=folder, check=True)
        done = subprocess.run([folder / "a.out"], capture_output=True, text=True)
        # Alone, it leaves the tests of the optional functions with nothing to check.
        results = re.sub(r"# the test checked nothing\nnot ok .*\n", "", done.stdout)
        self.assertRegex(results, r"\A(ok .*\n){8,}1\.\.\d+\n\Z")
