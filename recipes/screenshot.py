"""Take the README's screenshot of the app, with the `chromium` on the PATH.

python -m recipes.screenshot [--out docs/app.png] [--page "map?model=skipgram"] [--dark]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.serving import chromium, server, settle, streamlit_run


def main() -> None:
    parser = argparse.ArgumentParser(description="Take the README's screenshot of the app.")
    parser.add_argument("--out", type=Path, default=Path("docs/app.png"))
    parser.add_argument("--page", default="map", help="a page's path, with any query")
    parser.add_argument("--dark", action="store_true")
    options = parser.parse_args()
    with (
        TemporaryDirectory() as folder,
        server(streamlit_run(), Path(folder)) as running,
        chromium() as browser,
    ):
        page = browser.new_page(
            viewport={"width": 1366, "height": 885},
            device_scale_factor=1.5,
            color_scheme="dark" if options.dark else "light",
        )
        page.goto(f"{running.url}/{options.page}")
        settle(page)
        page.screenshot(path=options.out)


if __name__ == "__main__":
    main()
