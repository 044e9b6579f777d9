"""Renew the manual's pictures: docs/screenshot.png and docs/images. Give names to renew only those.

The pages are the real dashboard on its samples. This needs the extra `ruleatlas[pictures]`.
CHROMIUM names a browser other than Playwright's own.
"""

import io
import os
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from ruleatlas.components.background_server import BackgroundServer
from ruleatlas.core import themes

ROOT = Path(__file__).resolve().parents[1]
_MARGIN = 8
_CLEAN = "#warm-up, .figure-images { display: none !important; }"
_NOTEBOOK = "* { font-family: sans-serif; font-size: 13px } td, th { padding: 4px 8px }"


class Picture(NamedTuple):
    address: str
    part: str  # a selector; the picture starts at its first match
    height: int  # at most
    width: int = 1100  # of the window


PICTURES = {
    "screenshot": Picture("clusters?dataset=grocery", "body:has(#figure-map)", 900, 1440),
    "input-files": Picture("data?dataset=grocery", ".panel:has-text('How the file was read')", 330),
    "themes": Picture("clusters?dataset=grocery&cluster=4", ".atlas", 584, 1280),
    "findings": Picture("findings?dataset=grocery", ".statements", 446),
    "tables": Picture("findings?dataset=mushroom&outcome=class=poisonous", ".drivers", 440),
    "segments": Picture(
        "segments?dataset=penguins&by=species&segment=Adelie&versus=Gentoo",
        ".stack:has(> .pickers)",
        480,
    ),
    "clusters": Picture("clusters?dataset=grocery&algorithm=pam&k=8", ".atlas", 580, 1280),
    "categories": Picture(
        "clusters?dataset=grocery&level=department&grouping=true", ".stack:has(> .toolbar)", 862
    ),
    "measures": Picture("measures?dataset=mushroom", ".panel:has-text('Who agrees')", 900, 1440),
    "objects": Picture("objects?dataset=joblog&stage=clusters", ".cards", 366, 1280),
    "export": Picture("report.html?dataset=grocery", "body", 690, 900),
    "saving": Picture("library?dataset=grocery&saving=clusters", ".panel:has-text('October')", 400),
    "python": Picture("about:blank", "table", 400, 1000),
}


def show(page: Page, name: str) -> None:
    """Open a picture's address, and do what an address alone cannot."""
    address = PICTURES[name].address
    page.goto("about:blank" if name == "export" else address)
    if name == "export":  # a visit would download the file
        page.set_content(page.request.get(address, timeout=600_000).text())
    elif name == "saving":
        page.get_by_label("Name", exact=True).fill("October")
        page.get_by_label("Name", exact=True).press("Enter")
        page.get_by_label("Who is it for").fill("The owner")
    elif name == "python":
        shown = themes(ROOT / "assets/samples/grocery.csv.gz")._repr_html_()
        page.set_content(f"<style>{_NOTEBOOK}</style>{shown}")


def take(page: Page, name: str) -> Image.Image:
    _, part, height, width = PICTURES[name]
    page.set_viewport_size({"width": width, "height": 1400})
    show(page, name)
    page.locator(part).first.wait_for()
    page.wait_for_function("!document.querySelector('.working')")
    page.add_style_tag(content=_CLEAN)
    page.wait_for_timeout(3000)  # plotly tells no one when it has drawn
    box = page.locator(part).first.bounding_box()
    assert box
    left, top = max(box["x"] - _MARGIN, 0), max(box["y"] - _MARGIN, 0)
    right = min(box["x"] + box["width"] + _MARGIN, width)
    bottom = box["y"] + min(box["height"] + _MARGIN, height)
    return Image.open(io.BytesIO(page.screenshot())).crop((left, top, right, bottom))


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = BackgroundServer(Path(folder))
        try:
            browser = playwright.chromium.launch(
                executable_path=os.environ.get("CHROMIUM"), args=["--disable-lcd-text"]
            )
            page = browser.new_page(base_url=server.link(), bypass_csp=True)
            page.set_default_timeout(600_000)  # the first run compiles the kernels
            page.goto(server.link())
            for name in names:
                path = ROOT / "docs" / ("" if name == "screenshot" else "images") / f"{name}.png"
                picture = take(page, name).convert("RGB")
                # Without k-means, the palette misses the colours of the large plain areas.
                small = picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=500)
                small.save(path, optimize=True)
                print(f"{path.relative_to(ROOT)}: {path.stat().st_size // 1000} KB")
        finally:
            server.close()


if __name__ == "__main__":
    main(sys.argv[1:] or list(PICTURES))
