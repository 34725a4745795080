"""Debian's Chromium, headless, talking to nothing but the page under test."""

import os
import shutil
import tempfile
import unittest

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Each of these starts more processes, which would double the cost of the tests.
    "--disable-site-isolation-trials",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,BackForwardCache,RenderDocument,"
    "SpareRendererForSitePerProcess,ProactivelySwapBrowsingInstance",
]


def open_browser(add_cleanup):
    """Skips the calling test where there is no browser."""
    try:
        from selenium import webdriver
        from selenium.webdriver.chrome.service import Service
    except ImportError:
        raise unittest.SkipTest("no browser test: install python3-selenium") from None
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not driver:
        raise unittest.SkipTest("no browser test: install chromium and chromium-driver")

    profile = tempfile.mkdtemp(prefix="noughts-browser-")
    add_cleanup(shutil.rmtree, profile, ignore_errors=True)
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    # Chromium refuses to start its sandbox as root.
    for flag in FLAGS + [f"--user-data-dir={profile}"] + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    # The suite makes GLib's warnings fatal for our programs; the browser's are not our concern.
    environment = {key: value for key, value in os.environ.items() if key != "G_DEBUG"}
    browser = webdriver.Chrome(service=Service(driver, env=environment), options=options)
    add_cleanup(browser.quit)
    return browser


def set_screen(browser, width, height, theme="light"):
    screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    scheme = {"name": "prefers-color-scheme", "value": theme}
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [scheme]})
