"""Draws each measure's ratios as sorted bars, one for each kernel, in SVG."""

from html import escape
from math import log2
from pathlib import Path
from statistics import geometric_mean

from report import AVERAGED, MEASURES, Row, ratios, shorten

WIDTH, PANEL_HEIGHT, MARGIN = 760, 170, 48
DOUBLING = 58  # The height of a ratio of 2, where bars are cut off.
BETTER, WORSE = "#2a7ab0", "#d1722b"


def panel(rows: list[Row], measure: str, top: int) -> list[str]:
    bars = sorted((ratio, row.name) for row in rows if (ratio := row.ratio(measure)))
    if not bars:
        return []
    title = MEASURES[measure]
    middle, step = top + 36 + DOUBLING, (WIDTH - 2 * MARGIN) / len(bars)
    mean = geometric_mean(ratio for ratio, _ in bars)
    parts = [f'<text x="{MARGIN}" y="{top + 22}"><tspan font-weight="bold">'
             f'{title[0].upper()}{title[1:]}, ours over nvcc\'s.</tspan> '
             f'Geometric mean {mean:.2f} of {len(bars)} kernels; lower is better.</text>']
    for label in (0.5, 1, 2):
        y = middle - log2(label) * DOUBLING
        parts += [f'<path d="M{MARGIN} {y}H{WIDTH - MARGIN}" stroke="#ccc"/>',
                  f'<text x="{MARGIN - 6}" y="{y + 4}" text-anchor="end">{label}</text>']
    for index, (ratio, name) in enumerate(bars):
        height = min(abs(log2(ratio)), 1) * DOUBLING
        parts.append(f'<rect x="{MARGIN + index * step:.1f}" '
                     f'y="{middle - height * (ratio > 1):.1f}" width="{step * 0.8:.1f}" '
                     f'height="{height:.1f}" fill="{WORSE if ratio > 1 else BETTER}">'
                     f'<title>{escape(shorten(name))} {ratio:.2f}</title></rect>')
    return parts


def draw(rows: list[Row], path: Path) -> None:
    measures = [measure for measure in AVERAGED if ratios(rows, measure)]
    parts = [part for index, measure in enumerate(measures)
             for part in panel(rows, measure, index * PANEL_HEIGHT)]
    path.write_text("\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" '
        f'height="{len(measures) * PANEL_HEIGHT}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>\n"]))
