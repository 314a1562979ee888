"""An evaluation's two plots as SVG. They hold only numbers and fixed words."""

from collections.abc import Sequence
from functools import partial
from statistics import NormalDist

import numpy as np

from facespan.decisions.trials import Trial
from facespan.subspace.angles import Angles

WIDTH, HEIGHT = 480, 340
LEFT, RIGHT, TOP, BOTTOM = 64, 460, 36, 288
INK, GRID, BLUE, ORANGE = "#222", "#ddd", "#1f6fb2", "#c4570a"
BOX_HALF_WIDTH = 44
# Tukey's rule, as in the paper: whiskers end at the last angle within this many box heights.
WHISKER_REACH = 1.5
FALSE_MATCH_TICKS = (0.00001, 0.0001, 0.001, 0.01, 0.05, 0.2, 0.5)
MISS_TICKS = (0.0001, 0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99)
DET_POINTS = 120

Ticks = Sequence[tuple[float, str]]


def box_plot(trial: Trial) -> str:
    """Match beside non-match angles, like Figure 2 of Beveridge et al."""
    largest = max(trial.matches.max(), trial.non_matches[-1])
    step = next(step for step in (0.01, 0.02, 0.05, 0.1, 0.2) if largest < 8 * step)
    ticks = np.arange(largest // step + 2) * step

    def height(angles: Angles) -> Angles:
        return np.interp(angles, (0, ticks[-1]), (BOTTOM, TOP))

    left, right = LEFT + (RIGHT - LEFT) * np.array([0.3, 0.7])
    return _figure(
        f"Overlaps: {trial.overlaps} of {len(trial.matches)} match angles",
        ("", [(left, "same person"), (right, "different people")]),
        ("minimal angle (radians)", [(y, f"{a:g}") for y, a in np.c_[height(ticks), ticks]]),
        _box(left, height(trial.matches), BLUE) + _box(right, height(trial.non_matches), ORANGE),
    )


def det_plot(trial: Trial) -> str:
    """Misses against false matches of single comparisons, both on a normal scale."""
    across = partial(_along, FALSE_MATCH_TICKS, (LEFT, RIGHT))
    up = partial(_along, MISS_TICKS, (BOTTOM, TOP))
    points = " ".join(
        f"{across(rate):.1f},{up(point[1]):.1f}"
        for rate in np.geomspace(FALSE_MATCH_TICKS[0], FALSE_MATCH_TICKS[-1], DET_POINTS)
        if (point := trial.verifying(rate))
    )
    return _figure(
        "Detection error trade-off" + ("" if trial.overlaps else ": no overlap in this trial"),
        ("false matches (%)", [(across(tick), f"{100 * tick:g}") for tick in FALSE_MATCH_TICKS]),
        ("misses (%)", [(up(tick), f"{100 * tick:g}") for tick in MISS_TICKS]),
        f'<polyline points="{points}" fill="none" stroke="{BLUE}" stroke-width="2.5"/>',
    )


def _along(ticks: Sequence[float], ends: tuple[int, int], rate: float) -> float:
    """Where a rate lies on a DET axis. Rates past its ends stay on the border."""
    low, high, deviate = ticks[0], ticks[-1], NormalDist().inv_cdf
    inside = min(max(rate, low), high)
    return float(np.interp(deviate(inside), (deviate(low), deviate(high)), ends))


def _box(x: float, heights: Angles, colour: str) -> str:
    top, middle, bottom = np.quantile(heights, (0.25, 0.5, 0.75))
    reach = WHISKER_REACH * (bottom - top)
    inside = (heights >= top - reach) & (heights <= bottom + reach)
    edge, width = x - BOX_HALF_WIDTH, 2 * BOX_HALF_WIDTH
    # One dot for each pixel row, however many outliers fall on it.
    dots = (
        f'<circle cx="{x:.0f}" cy="{y:.0f}" r="2"/>' for y in np.unique(heights[~inside].round())
    )
    return (
        f'<g stroke="{colour}" fill="#fff">'
        f'<path d="M{x:.0f} {heights[inside].min():.1f}V{heights[inside].max():.1f}"/>'
        f'<rect x="{edge:.0f}" y="{top:.1f}" width="{width}" height="{bottom - top:.1f}"/>'
        f'<path d="M{edge:.0f} {middle:.1f}h{width}" stroke-width="2.5"/>{"".join(dots)}</g>'
    )


def _figure(title: str, across: tuple[str, Ticks], up: tuple[str, Ticks], marks: str) -> str:
    centre = (LEFT + RIGHT) // 2
    grid = [f"M{x:.0f} {TOP}V{BOTTOM}" for x, _ in across[1]]
    grid += [f"M{LEFT} {y:.0f}H{RIGHT}" for y, _ in up[1]]
    labels = [f'<text x="{x:.0f}" y="{BOTTOM + 18}">{text}</text>' for x, text in across[1]]
    labels += [
        f'<text x="{LEFT - 6}" y="{y + 4:.0f}" text-anchor="end">{text}</text>' for y, text in up[1]
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
        f'font-family="sans-serif" font-size="12" text-anchor="middle" fill="{INK}">'
        f'<title>{title}</title><rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>'
        f'<path d="{"".join(grid)}" stroke="{GRID}"/>{"".join(labels)}'
        f'<text x="{centre}" y="{TOP - 14}" font-size="14">{title}</text>'
        f'<text x="{centre}" y="{HEIGHT - 12}">{across[0]}</text>'
        f'<text transform="translate(16 {(TOP + BOTTOM) // 2}) rotate(-90)">{up[0]}</text>'
        f"{marks}</svg>"
    )
