"""What the tests of the page share: one browser, and ways to look at it."""

from browser import open_browser, set_screen
from fixtures import SpectatorTest
from harness import eventually


class PageTest(SpectatorTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = open_browser(cls.addClassCleanup)

    def setUp(self):
        super().setUp()
        set_screen(self.browser, 1280, 800)
        self.expected_complaint = None

    def tearDown(self):
        """A script's error or a breach of the content policy fails whichever test caused it."""
        self.browser.execute_script("try { localStorage.clear() } catch {}")
        self.browser.get("about:blank")
        for entry in self.browser.get_log("browser"):
            self.assertEqual(entry["source"], self.expected_complaint, entry)

    def visit(self, fragment=""):
        self.browser.get(f"{self.server.url}/{fragment}")

    def texts(self, selector):
        """Of the elements that show, read in one step because the page redraws them."""
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".filter(one => one.getClientRects().length).map(one => one.textContent)",
            selector,
        )

    def see(self, selector, text=""):
        eventually(lambda: any(text in one for one in self.texts(selector)), f"{selector} {text}")

    def count(self, selector, number):
        eventually(lambda: len(self.texts(selector)) == number, f"{number} of {selector}")

    def click(self, selector):
        self.see(selector)
        self.browser.find_element("css selector", selector).click()

    def press(self, key):
        from selenium.webdriver import ActionChains, Keys

        ActionChains(self.browser).send_keys(getattr(Keys, key)).perform()
