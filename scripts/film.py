"""Films a real run on Cora for the README: ``python -m scripts.film``."""

import io

from PIL import Image

from benchmarks.harness import ROOT, chromium, serve

SIZE = (1280, 1042)
FILM_WIDTH = 900


def main() -> None:
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": SIZE[0], "height": SIZE[1]})
        page.set_default_timeout(120_000)
        page.goto(f"{server.url}?dataset=cora")
        page.get_by_role("combobox", name="Speed").click()
        page.get_by_role("option", name="Slow motion").click()
        page.wait_for_timeout(8000)
        shots = [page.screenshot()]
        page.get_by_role("button", name="Train", exact=True).click()
        page.mouse.move(SIZE[0] - 5, 5)
        while not page.get_by_role("button", name="Replay").count():
            page.wait_for_timeout(1300)
            shots.append(page.screenshot())
        page.wait_for_timeout(1500)
        shots.append(page.screenshot(path=ROOT / "docs" / "compare.png"))
    size = (FILM_WIDTH, SIZE[1] * FILM_WIDTH // SIZE[0])
    frames = [
        Image.open(io.BytesIO(shot)).convert("RGB").resize(size, Image.Resampling.LANCZOS)
        for shot in shots
    ]
    palette = frames[-1].quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [1200, *[200] * (len(rest) - 1), 3000]
    first.save(
        ROOT / "docs" / "training.gif",
        save_all=True,
        append_images=rest,
        duration=durations,
        loop=0,
    )


if __name__ == "__main__":
    main()
