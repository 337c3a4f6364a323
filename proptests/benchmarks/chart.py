"""Draws the throughput and round-trip figures as an SVG bar chart."""

from figures import HEADINGS, NAMES, OUR_POOLS, Samples, summarize

PANELS = {"throughput-1": "more", "throughput-4": "more", "round-trip": "less"}
# Narrow enough for a phone: in a column of 343 px, text of 12 units is still over 10 px.
WIDTH = 400
SHOWN_AT = 1.3
MARGIN = 8
ROW = 22
BARS_LEFT = 128
BARS_WIDTH = 140
OUR_COLOUR = "#3b82d6"
PEER_COLOUR = "#8a939e"
INK = "#1f2328"


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{words}</text>'


def draw_row(top: int, pool: str, figures: tuple[float, float, float], limit: float) -> list[str]:
    """A bar to the mean, and a whisker from the lowest sample to the highest."""
    low, mean, high = figures
    left, length, right = (BARS_WIDTH * value / limit for value in figures)
    colour = OUR_COLOUR if pool in OUR_POOLS else PEER_COLOUR
    whisker = f"M{BARS_LEFT + left:.1f} {top + 4}v8m0 -4H{BARS_LEFT + right:.1f}m0 -4v8"
    return [
        text(BARS_LEFT - 6, top + 13, NAMES[pool], 'text-anchor="end"'),
        f'<rect x="{BARS_LEFT}" y="{top}" width="{length:.1f}" height="16" fill="{colour}"/>',
        f'<path d="{whisker}" stroke="{INK}" fill="none"/>',
        text(BARS_LEFT + BARS_WIDTH + 36, top + 13, f"{mean:.1f}", 'text-anchor="end"'),
        text(BARS_LEFT + BARS_WIDTH + 41, top + 13, f"({low:.1f}–{high:.1f})", 'fill="#59636e"'),
    ]


def draw_panel(top: int, work: str, pools: dict[str, list[float]]) -> list[str]:
    heading, scale = HEADINGS[work]
    limit = max(max(values) for values in pools.values()) / scale
    shapes = [
        text(MARGIN, top + 12, heading, 'font-weight="bold"'),
        text(MARGIN, top + 28, f"({PANELS[work]} is better)"),
    ]
    for row, (pool, values) in enumerate(pools.items(), start=1):
        shapes += draw_row(top + 14 + row * ROW, pool, summarize(values, scale), limit)
    return shapes


def draw(samples: Samples) -> str:
    shapes = []
    top = MARGIN
    for work in PANELS:
        shapes += draw_panel(top, work, samples[work])
        top += (len(samples[work]) + 2) * ROW + 6
    shapes.append(text(MARGIN, top + 6, "Two workers. Bars: mean. Whiskers: lowest to highest."))
    height = top + 12 + MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH * SHOWN_AT:.0f}"',
        f'  height="{height * SHOWN_AT:.0f}" viewBox="0 0 {WIDTH} {height}" role="img"',
        f'  font-family="sans-serif" font-size="12" fill="{INK}">',
        "<title>Throughput and round-trip time of our pools and their peers</title>",
        # A background of its own keeps the text readable on a dark page.
        '<rect width="100%" height="100%" rx="8" fill="#ffffff"/>',
        *shapes,
        "</svg>",
    ]
    return "\n".join(lines) + "\n"
