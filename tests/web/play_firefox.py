"""Playing on the page in Firefox."""

from firefox import open_firefox
from play_rig import PlayTest, WholeMatches


class InFirefox(WholeMatches, PlayTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = open_firefox(cls.addClassCleanup)
