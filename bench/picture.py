"""Takes the picture in the README.

Usage: python3 -m bench.picture REPORT.html PICTURE.png, on the report of examples/ring.
"""

import sys
from pathlib import Path

from bench.browser import chromium

OPEN_EVIDENCE = """{
  const card = document.querySelector(".card.target");
  const lines = [...card.querySelectorAll(".claim")];
  lines.find(line => line.textContent.includes("+ 1")).open = true;
  document.querySelector("main").scrollTop = card.closest(".piece").offsetTop - 47;
  card.blur();
}"""


def main(report: str, picture: str) -> None:
    with chromium() as browser:
        browser.resize(1320, 500)
        browser.open(Path(report))
        browser.press("/", *"ring_push", "Enter")
        browser.evaluate(OPEN_EVIDENCE)
        browser.press("Escape")
        browser.screenshot(Path(picture))


if __name__ == "__main__":
    main(*sys.argv[1:])
