"""Whether a plotted series is the committed one: by value, within a bound, or by distribution.

A series is an array with a row for each of its columns in the CSV file. Each measure here gives a
difference as a multiple of what is allowed, so that more than 1 fails.
"""

import csv
import itertools

import numpy as np

OF_SPAN = 1e-5  # by value: this share of what the panel's series span along that axis
OF_SIZE = 1e-7  # and this share of the value, since the file holds nine digits
ON_LOG_AXES = 1e-4  # or this share of the value alone
STANDARD_ERRORS = 3.0  # by distribution: this much sampling error, and the declared wander


def read(path):
    """A figure's CSV file as {"panel | series": (quantities, values)}."""
    with path.open(encoding="utf-8", newline="") as file:
        columns = list(zip(*csv.reader(file)))
    found = {}
    for heading, *cells in columns:
        panel, name, quantity = heading.removeprefix("panel ").split(" | ", 2)
        quantities, values = found.setdefault(f"{panel} | {name}", ([], []))
        quantities.append(quantity)
        values.append([float(cell) for cell in cells if cell])
    return {title: (names, np.array(values)) for title, (names, values) in found.items()}


def compare(new, old, rules):
    """For each series of two figures, (title, difference over what is allowed, explanation)."""
    for title in sorted(new.keys() ^ old.keys()):
        yield title, np.inf, "is new" if title in new else "is missing"
    for title in (title for title in old if title in new):
        if new[title][0] != old[title][0]:
            yield title, np.inf, f"shows {new[title][0]}, not {old[title][0]}"
            continue
        rule, values = rules.get(title, {}), new[title][1]
        excess, how = by_value(values, old, title, rules)
        if excess > 1 and rule.get("chaotic"):
            # Two runs of one system may have one distribution, and still be swapped.
            rivals = (t for t in old if t != title and len(np.unique(old[t][1][-1])) > 1)
            others = (t for t in rivals if by_value(values, old, t, rules)[0] <= 1)
            if other := next(others, None):
                excess, how = np.inf, f"has the values of {other}"
            else:
                excess, how = by_distribution(values, old[title][1], rule)
        yield title, excess, how


def by_value(new, figure, title, rules):
    (quantities, old), rule = figure[title], rules.get(title, {})
    if new.shape != old.shape:
        return np.inf, f"has {new.shape[1]} points, not {old.shape[1]}"
    worst = 0.0, "is the same"
    for k, (quantity, a, b) in enumerate(zip(quantities, new, old)):
        finite = np.isfinite(b)
        if not np.array_equal(np.where(np.isfinite(a), 0, a), np.where(finite, 0, b), True):
            return np.inf, f"has its gaps elsewhere in {quantity}"
        a, b = a[finite], b[finite]
        if np.array_equal(a, b):
            continue
        if "log" in rule and rule["log"][k]:
            allowed = ON_LOG_AXES * abs(b)
        else:
            allowed = OF_SPAN * span(figure, title, quantity) + OF_SIZE * abs(b)
        allowed = np.maximum(allowed + (rule.get("round_off", 0) if k else 0), 1e-100)
        off = abs(a - b)
        if (excess := (off / allowed).max()) > worst[0]:
            largest = off[off > allowed].max() if excess > 1 else off.max()
            count = f"{(off > allowed).sum()} of {len(b)} values out of tolerance"
            worst = excess, f"differs by up to {largest:.2g} in {quantity}, with {count}"
    return worst


def span(figure, title, quantity):
    """The range of a quantity over every series in the same panel."""
    panel = title.split(" | ")[0] + " | "
    alike = [
        column
        for other, (quantities, values) in figure.items()
        for name, column in zip(quantities, values)
        if other.startswith(panel) and name == quantity
    ]
    values = np.concatenate(alike)
    return np.ptp(values[np.isfinite(values)])


def by_distribution(new, old, rule):
    """Curves and maps on a fixed grid are compared place by place, and the rest as clouds."""
    shared = 0
    while new.shape == old.shape and shared < min(2, len(old) - 1):
        if not np.allclose(new[shared], old[shared], rtol=OF_SIZE, atol=0, equal_nan=True):
            break
        shared += 1
    new, old = (_as_drawn(values, rule) for values in (new, old))
    if not shared and new.shape == old.shape and old.shape[1] > 1 and (np.diff(old[0]) > 0).all():
        moved, steps = abs(new[0] - old[0]).max() / np.ptp(old[0]), np.diff(old[0])
        shared = int(moved <= rule["chaotic"])  # a curve whose x varies a little
        if not shared and np.allclose(steps, steps[0], rtol=1e-3, atol=0):
            return moved / rule["chaotic"], f"has its even steps moved by {moved:.0%} of their span"
    pairs = zip(new[shared:], old[shared:]) if shared else []
    found = [_on_a_grid(old[:shared], a, b, rule["chaotic"]) for a, b in pairs]
    if not shared or np.unique(old[:shared], axis=1).shape[1] < old.shape[1] / 2:
        found.append(_as_clouds(new, old, rule["chaotic"]))  # many points at each x are a cloud too
    return max(found)


def _as_drawn(values, rule):
    """Logarithms where the axis has them, and NaN for whatever is not drawn."""
    values = values.copy()
    for k, column in enumerate(values):
        if k and "round_off" in rule:
            column[abs(column) < rule["round_off"]] = rule["round_off"]
        if "log" in rule and rule["log"][k]:
            column[:] = np.log10(np.where(column > 0, column, np.nan))
    return np.where(np.isfinite(values), values, np.nan)


def _on_a_grid(grid, new, old, wander):
    """The values in each block of the grid, from the whole down to blocks of a few points."""
    if np.isnan(old).all():
        return (0.0 if np.isnan(new).all() else np.inf), "was empty"
    slack = wander * (np.nanmax(old) - np.nanmin(old)) + OF_SIZE * np.nanmax(abs(old))
    ranks = [np.unique(axis, return_inverse=True)[1] for axis in grid]
    worst = 0.0, "has the same distribution"
    for parts in (1, 2, 4, 8, 16):
        if parts > 1 and len(old) < (3 * parts if len(grid) == 1 else (4 * parts) ** 2):
            break
        blocks = sum(r * parts // (r.max() + 1) * parts**k for k, r in enumerate(ranks))
        for block in np.unique(blocks):
            inside = blocks == block
            excess = _as_samples(new[inside], old[inside], slack)
            where = f"{inside.sum()} points from row {inside.argmax() + 2}"
            worst = max(worst, (excess, f"differs most in distribution over {where}"))
    return worst


def _as_samples(new, old, slack):
    """The mean distance between like quantiles, and the share of gaps."""
    gaps = abs(np.isnan(new).mean() - np.isnan(old).mean()) / (0.04 + 2 / len(old) ** 0.5)
    new, old = new[~np.isnan(new)], old[~np.isnan(old)]
    if not (len(new) and len(old)):
        return gaps
    levels = (np.arange(200) + 0.5) / 200
    a, b = (np.sort(values)[(levels * len(values)).astype(int)] for values in (new, old))
    error = np.sqrt(old.var() / _independent(old) + new.var() / _independent(new))
    return max(gaps, abs(a - b).mean() / (slack + STANDARD_ERRORS * error + 1e-100))


def _independent(values):
    """About how many independent samples there are: one for each crossing of the mean."""
    crossings = np.count_nonzero(np.diff(values > values.mean()))
    return min(len(values), 1 + 2 * crossings)


def _as_clouds(new, old, wander):
    """The share of the points in every box of a coarse grid, which sees their joint structure."""
    new, old = (values[:, ~np.isnan(values).any(axis=0)][:3] for values in (new, old))
    n, m = new.shape[1], old.shape[1]
    if not (n and m) or abs(n - m) > (0.2 + wander) * m + STANDARD_ERRORS * m**0.5:
        return (np.inf if n != m else 0.0), f"has {n} points, not {m}"
    edges = []
    for low, high in np.quantile(old, [0.01, 0.99], axis=1).T:
        # Offset by an odd fraction, so that no much repeated value lies on an edge.
        steps = np.linspace(-0.0137, 1.0211, 13 if len(old) == 2 else 6)
        edges.append([-np.inf, *(low + steps * ((high - low) or abs(low) or 1)), np.inf])
    ours, theirs = np.histogramdd(new.T, edges)[0], np.histogramdd(old.T, edges)[0]
    excess, error = ours / n - theirs / m, np.sqrt((1 / n + 1 / m) / 2)
    # Cell by cell, for structure that no one box holds: chi-squared, less what chance gives.
    pooled = (ours + theirs)[ours + theirs > 0] / (n + m)
    beyond_chance = (excess[ours + theirs > 0] ** 2 / pooled).sum() - 2 * error**2 * len(pooled)
    by_chance = STANDARD_ERRORS * 2 * error**2 * np.sqrt(2 * len(pooled))
    scattered = np.sqrt(max(beyond_chance, 0)) / (4 * wander + np.sqrt(by_chance))
    for axis, cuts in enumerate(edges):
        running = np.insert(excess.cumsum(axis), 0, 0, axis)
        starts, stops = np.transpose(list(itertools.combinations(range(len(cuts)), 2)))
        excess = running.take(stops, axis) - running.take(starts, axis)
    share = abs(excess).max()
    boxed = share / (wander + STANDARD_ERRORS * error)
    return max(boxed, scattered), f"has at least {share:.0%} of its points elsewhere"
