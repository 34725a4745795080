"""What every program promises: --help, --version, its exit statuses, and a page that agrees."""

import re
import shutil
import subprocess
import unittest

from harness import SOURCE_DIR, run

PAGES = sorted((SOURCE_DIR / "man").glob("*.[1-8]"))
GUIDES = [SOURCE_DIR / "README.md", *(SOURCE_DIR / "docs").glob("*.md")]
SUBCOMMANDS = {"noughts": ["play", "host", "local", "watch", "replay", "analyse"]}
PROGRAMS = ["noughts" + suffix for suffix in ("", "d", "ctl", "-bot", "-arena", "-check", "-soak")]


def flags_in_help(name):
    helps = [run(name, *words, "--help") for words in [[], *zip(SUBCOMMANDS.get(name, []))]]
    assert all(shown.returncode == 0 for shown in helps)
    text = "".join(shown.stdout for shown in helps)
    return set(re.findall(r"^  (?:-\w, )?--([a-z-]+)", text, re.MULTILINE))


def flags_in_page(name):
    (page,) = [page for page in PAGES if page.stem == name]
    items = "\n".join(re.findall(r"^\.It Fl .*", page.read_text(), re.MULTILINE))
    return set(re.findall(r"\bFl \\?-([a-z-]+)", items.replace("\\-", "-")))


def sections_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text().lower(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


class Manual(unittest.TestCase):
    def test_each_page_explains_exactly_the_flags_of_its_program(self):
        for name in PROGRAMS:
            with self.subTest(name):
                flags = flags_in_help(name)
                self.assertLessEqual({"help", "version"}, flags)
                self.assertEqual(flags_in_page(name) | {"help", "version"}, flags)

    def test_every_program_tells_the_same_version(self):
        version = re.search(r"AC_INIT\(.*?, \[(.*?)\]", (SOURCE_DIR / "configure.ac").read_text())
        for name in PROGRAMS:
            shown = run(name, "--version")
            self.assertEqual((shown.returncode, shown.stdout), (0, f"{name} {version[1]}\n"))

    def test_a_usage_error_exits_2_and_names_the_cause(self):
        for name in PROGRAMS:
            with self.subTest(name):
                refused = run(name, "--no-such-flag")
                self.assertEqual((refused.returncode, refused.stdout), (2, ""))
                self.assertIn("--no-such-flag", refused.stderr)

    def test_our_pages_refer_only_to_pages_that_exist(self):
        names = {page.name for page in PAGES}
        for page in PAGES:
            for reference in re.findall(r"\bXr (noughts\S*) (\d)", page.read_text()):
                self.assertIn(".".join(reference), names, page.name)

    def test_links_in_the_docs_lead_somewhere(self):
        for page in GUIDES:
            for path, section in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)", page.read_text()):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name}: {path}")
                if section:
                    self.assertIn(section, sections_of(target), page.name)

    def test_the_readme_lists_exactly_the_pages_that_are_installed(self):
        listed = re.findall(r"`([\w.-]+)\((\d)\)`", GUIDES[0].read_text())
        installed = {page.name for page in PAGES} - {"noughts-fuzz.1"}
        self.assertEqual({".".join(page) for page in listed}, installed)

    @unittest.skipUnless(shutil.which("mandoc"), "mandoc is not installed")
    def test_the_pages_pass_mandoc(self):
        # The style level also asks that each page referred to be installed.
        lint = subprocess.run(["mandoc", "-Tlint", *PAGES], capture_output=True, text=True)
        findings = [line for line in lint.stdout.splitlines() if "manual not found" not in line]
        self.assertEqual(findings, [], lint.stderr)
