"""Headless Chromium, for the dashboard's tests, its benchmark and its screenshots."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--hide-scrollbars",
         "--disable-dev-shm-usage", "--window-size=1280,900"]


def find_program(name: str) -> str:
    path = shutil.which(name)
    if not path:
        raise SystemExit(f"{name} is not on the PATH (Debian: apt install chromium-driver)")
    return path


class Browser:
    def __init__(self, driver: Any) -> None:
        self.driver = driver

    def wait(self, condition: str) -> None:
        """Waits until a JavaScript expression is true."""
        waiter: Any = WebDriverWait(self.driver, 60, poll_frequency=0.02)
        waiter.until(lambda driver: driver.execute_script(f"return Boolean({condition})"))

    def settle(self) -> None:
        """Waits until the page that the address names has been drawn."""
        self.driver.execute_async_script("setTimeout(arguments[0])")
        self.wait("document.querySelector('main:not([aria-busy]) h1')")

    def open(self, site: Path, page: str = "") -> None:
        self.driver.get("about:blank")
        self.driver.get((site / "index.html").resolve().as_uri() + page)
        self.settle()

    def prefer(self, theme: str) -> None:
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": theme}]})

    def resize(self, width: int, height: int, scale: float = 1) -> None:
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": scale, "mobile": False})

    def complaints(self) -> list[str]:
        """What the console has said since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]


@contextmanager
def open_browser() -> Iterator[Browser]:
    options: Any = webdriver.ChromeOptions()
    options.binary_location = find_program("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    # Chromium will not start its sandbox as root.
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    driver = webdriver.Chrome(service=Service(find_program("chromedriver")), options=options)
    try:
        yield Browser(driver)
    finally:
        driver.quit()
