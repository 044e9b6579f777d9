"""Clusters as regions of a plane: near means alike, and area means size.

The regions are a centroidal power diagram, as in the Voronoi treemaps of Balzer and Deussen (2005).
Points are complex numbers, and an outline is a convex polygon whose corners run anticlockwise.
"""

from collections.abc import Sequence

import numpy as np

ASPECT = 1.45  # the map's width over its height
_CORNERS, _SQUARENESS = 48, 3.2
_STRESS_ROUNDS, _AREA_ROUNDS, _SAMPLES = 60, 60, 1_200
_LEAST_AREA = 0.58  # of an even share, which leaves a region room for its title


def frame() -> np.ndarray:
    """The outline of the whole map, from -1 to 1 upwards: a superellipse."""
    turn = np.exp(2j * np.pi * (np.arange(_CORNERS) + 0.5) / _CORNERS)
    x, y = (np.sign(part) * np.abs(part) ** (2 / _SQUARENESS) for part in (turn.real, turn.imag))
    return ASPECT * x + 1j * y


def region_centres(
    similarity: np.ndarray, sizes: np.ndarray, known: Sequence[np.ndarray | None] = ()
) -> np.ndarray:
    """An (x, y) for each cluster. One that is `known` stays, and the others go near their like."""
    if len(sizes) < 2:
        return np.zeros((len(sizes), 2))
    is_known = np.array([place is not None for place in known] or [False] * len(sizes))
    if is_known.any():
        centres = np.array([0j if place is None else complex(*place) for place in known])
        for turn, one in enumerate(np.flatnonzero(~is_known)):
            nearest = np.where(is_known, similarity[one], -1).argmax()
            centres[one] = 0.9 * centres[nearest] + 0.1 * np.exp(2.4j * turn)
    else:
        centres = balanced(frame(), _by_stress(similarity, sizes), sizes)[0]
    return np.column_stack([centres.real, centres.imag]).round(4)


def _by_stress(similarity: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Stress majorisation (Gansner, Koren and North 2004) from classical scaling, in the frame."""
    own, radii = np.sqrt(np.diag(similarity)).clip(1e-9), np.sqrt(sizes / sizes.sum())
    is_other = ~np.eye(len(sizes), dtype=bool)
    likeness = similarity / np.outer(own, own)
    low, high = likeness[is_other].min(), likeness[is_other].max()
    wanted = (radii[:, None] + radii + 1 - (likeness - low) / (high - low + 1e-9)) * is_other
    centring = np.eye(len(sizes)) - 1 / len(sizes)
    values, vectors = np.linalg.eigh(-centring @ wanted**2 @ centring / 2)
    axes = vectors[:, [-1, -2]] * np.sqrt(values[[-1, -2]].clip(0))
    axes *= np.where(axes[0] * [-1, 1] < 0, -1, 1)  # the first cluster lies to the top left
    centres = axes @ [1, 1j] + 0.01 * sunflower(len(sizes))
    pull = is_other / wanted.clip(1e-9) ** 2
    pull /= pull.sum(axis=1, keepdims=True)
    for _ in range(_STRESS_ROUNDS):
        offsets = centres[:, None] - centres
        proposed = centres + wanted * offsets / np.abs(offsets).clip(1e-9)
        centres = (centres + (pull * proposed).sum(axis=1)) / 2
    centres -= centres.mean()
    centres *= 0.8 / np.abs(centres).max()
    return ASPECT * centres.real + 1j * centres.imag


def sunflower(count: int) -> np.ndarray:
    """Points that fill the unit disc evenly, from its centre outwards (Vogel 1979)."""
    turns = np.arange(count)
    return np.sqrt((turns + 0.5) / count) * np.exp(1j * np.pi * (3 - np.sqrt(5)) * turns)


def depth(outline: np.ndarray, points: np.ndarray) -> np.ndarray:
    """How far each point lies inside an outline; below 0 outside."""
    inwards, levels = _sides(outline)
    heights = _plane(inwards) @ _plane(points).T
    heights -= levels[:, None]
    return heights.min(axis=0).reshape(np.shape(points))


def _sides(outline: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each side's inward direction, and the product of that with the side's points."""
    sides = _following(outline) - outline
    lengths = np.abs(sides)
    is_side = lengths > 1e-9
    inwards = 1j * sides[is_side] / lengths[is_side]
    return inwards, (outline[is_side] * inwards.conj()).real


def _plane(points: np.ndarray) -> np.ndarray:
    """A row of x and y for each point."""
    return np.ascontiguousarray(points, complex).reshape(-1, 1).view(float)


def _following(values: np.ndarray) -> np.ndarray:
    """The value of each corner's next one. `np.roll` takes ten times as long."""
    return np.concatenate([values[1:], values[:1]])


def points_within(outline: np.ndarray, count: int) -> np.ndarray:
    """About `count` points that fill an outline evenly."""
    middle = centroid(outline)
    reach = np.abs(outline - middle).max()
    points = middle + reach * sunflower(int(count * np.pi * reach**2 / area(outline)) + 1)
    return points[depth(outline, points) > 0]


def area(outline: np.ndarray) -> float:
    return float((outline.conj() * _following(outline)).imag.sum() / 2)


def centroid(outline: np.ndarray) -> complex:
    following = _following(outline)
    return complex((outline + following) @ (outline.conj() * following).imag / (6 * area(outline)))


def balanced(
    outline: np.ndarray, start: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Sites near `start`, and weights that give their regions areas in step with `sizes`."""
    points, count = points_within(outline, _SAMPLES), len(sizes)
    sizes = sizes.clip(0) + 1e-9
    wanted = np.maximum(sizes / sizes.sum(), _LEAST_AREA / count)
    wanted, whole = wanted / wanted.sum(), area(outline)
    sites, weights = start.astype(complex), np.zeros(count)
    across = np.column_stack([points.real, points.imag]).astype(np.float32)
    for turn in range(_AREA_ROUNDS):
        nearness = across @ np.array([sites.real, sites.imag], np.float32)
        region = (nearness + ((weights - np.abs(sites) ** 2) / 2).astype(np.float32)).argmax(axis=1)
        held = np.bincount(region, minlength=count)
        sums = np.bincount(region, points.real, count) + 1j * np.bincount(
            region, points.imag, count
        )
        if turn < _AREA_ROUNDS - 15:  # the last rounds only settle the areas
            sites = np.where(held > 0, sums / held.clip(1), 0.9 * sites + 0.1 * points.mean())
        weights += 0.2 * whole * (wanted - held / len(points))
    return sites, weights


def regions(outline: np.ndarray, start: np.ndarray, sizes: np.ndarray) -> list[np.ndarray]:
    """Divide an outline into one for each size."""
    sites, weights = balanced(outline, start, sizes)
    levels = (np.abs(sites) ** 2 - weights) / 2
    found = []
    for site, level in zip(sites, levels, strict=True):
        own = outline
        for other, other_level in zip(sites, levels, strict=True):
            own = _cut(own, other - site, other_level - level)
        found.append(own)
    return found


def _cut(outline: np.ndarray, direction: complex, limit: float) -> np.ndarray:
    """The part of an outline whose product with `direction` is at most `limit`."""
    beyond = (outline * direction.conjugate()).real - limit
    if beyond.max(initial=0) <= 0:
        return outline
    following, next_beyond = _following(outline), _following(beyond)
    crosses = (beyond > 0) != (next_beyond > 0)
    crossings = outline + (following - outline) * beyond / np.where(
        crosses, beyond - next_beyond, 1
    )
    return np.array([outline, crossings]).T[np.array([beyond <= 0, crosses]).T]


def rounded(outline: np.ndarray, gap: float, radius: float) -> np.ndarray:
    """An outline drawn in by `gap`, with round corners."""
    inner, radius = outline, min(radius, 0.6 * depth(outline, np.array(centroid(outline))) - gap)
    for inwards, level in zip(*_sides(outline), strict=True):
        inner = _cut(inner, -inwards, -level - gap - radius)
    # The edge of the inner outline swept by a disc: in each direction, its farthest corner.
    turn = np.exp(2j * np.pi * np.arange(72) / 72)
    farthest = inner[(inner * turn[:, None].conj()).real.argmax(axis=1)]
    return farthest + max(radius, 0) * turn
