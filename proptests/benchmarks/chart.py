"""Draws each pool's ratio on each realistic work, with its confidence interval, as SVG."""

import math

from figures import PEERS_OF, REALISTIC, Comparison, Ratio

PANELS = {
    "jdk": "Our JDK port against the real JDK pool",
    "tomcat": "Our Tomcat port against the real Tomcat pool",
    "hardened": "Our hardened pool against the best C++ peer",
}
# Narrow enough for a phone: in a column of 343 px, text of 12 units is still over 10 px.
WIDTH = 400
SHOWN_AT = 1.3
MARGIN = 8
ROW = 18
LABELS_RIGHT = 140
LEVEL = 215  # Where a ratio of 1 is.
DOUBLING = 34
DOUBLINGS_SHOWN = 2
OUR_COLOUR = "#3b82d6"
GRID_COLOUR = "#d0d7de"
INK = "#1f2328"


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{words}</text>'


def place(ratio: float) -> float:
    """On a log scale. What is off the scale sits at its edge."""
    doublings = max(-DOUBLINGS_SHOWN, min(DOUBLINGS_SHOWN, math.log2(ratio)))
    return round(LEVEL + DOUBLING * doublings, 1)


def draw_row(y: int, label: str, ratio: Ratio, attributes: str = "") -> list[str]:
    low, high = ratio.interval or (ratio.value, ratio.value)
    figure = str(ratio).replace(" to ", "–")
    return [
        text(LABELS_RIGHT, y + 4, label, f'text-anchor="end" {attributes}'),
        f'<path d="M{place(low)} {y}H{place(high)}" stroke="{INK}"/>',
        f'<circle cx="{place(ratio.value)}" cy="{y}" r="3.5" fill="{OUR_COLOUR}"/>',
        text(WIDTH - MARGIN, y + 4, figure, 'text-anchor="end"'),
    ]


def draw_panel(top: int, pool: str, comparison: Comparison) -> list[str]:
    shapes = [text(MARGIN, top + 12, PANELS[pool], 'font-weight="bold"')]
    length = (len(REALISTIC) + 1) * ROW
    for tick, label in {0.25: "¼", 0.5: "½", 1: "1", 2: "2", 4: "4"}.items():
        colour = INK if tick == 1 else GRID_COLOUR
        shapes.append(text(place(tick), top + 30, label, 'text-anchor="middle"'))
        shapes.append(f'<path d="M{place(tick)} {top + 35}v{length}" stroke="{colour}"/>')
    y = top + 44
    for work in REALISTIC:
        shapes += draw_row(y, work, comparison.ratio([work], pool, PEERS_OF[pool]))
        y += ROW
    overall = comparison.ratio(REALISTIC, pool, PEERS_OF[pool])
    return shapes + draw_row(y, "geometric mean", overall, 'font-weight="bold"')


def draw(comparison: Comparison) -> str:
    shapes = []
    top = MARGIN
    for pool in PANELS:
        shapes += draw_panel(top, pool, comparison)
        top += (len(REALISTIC) + 4) * ROW - 6
    shapes.append(
        text(MARGIN, top + 6, "Above 1, ours is faster. Lines: 95% confidence intervals.")
    )
    height = top + 12 + MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH * SHOWN_AT:.0f}"',
        f'  height="{height * SHOWN_AT:.0f}" viewBox="0 0 {WIDTH} {height}" role="img"',
        f'  font-family="sans-serif" font-size="12" fill="{INK}">',
        "<title>The speed of our pools against their peers, on each realistic work</title>",
        # A background of its own keeps the text readable on a dark page.
        '<rect width="100%" height="100%" rx="8" fill="#ffffff"/>',
        *shapes,
        "</svg>",
    ]
    return "\n".join(lines) + "\n"
