#!/usr/bin/python3
"""Takes a screenshot of one page of a site that `ltowatch report --html` wrote."""

import argparse
from pathlib import Path

from browser import open_browser


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("png", type=Path)
    parser.add_argument("--page", default="", help="what follows index.html: '#/regression?id=1'")
    parser.add_argument("--theme", choices=["light", "dark"], default="light")
    parser.add_argument("--width", type=int, default=1280)
    parser.add_argument("--height", type=int, help="default: the whole page")
    parser.add_argument("--scale", type=float, default=1)
    arguments = parser.parse_args()

    with open_browser() as browser:
        browser.prefer(arguments.theme)
        browser.resize(arguments.width, 400, arguments.scale)
        browser.open(arguments.site, arguments.page)
        whole = browser.driver.execute_script("return document.documentElement.scrollHeight")
        browser.resize(arguments.width, arguments.height or whole, arguments.scale)
        arguments.png.write_bytes(browser.driver.get_screenshot_as_png())
        if complaints := browser.complaints():
            raise SystemExit("\n".join(complaints))


if __name__ == "__main__":
    main()
