"""Spoil the committed figures' numbers, and see that the comparison notices."""

import itertools
import shutil

import compare_figures
import numpy as np
import pytest
import series

RULES = compare_figures.declared()
FILES = sorted(
    set(compare_figures.FIGURES.glob("*.csv")) - set(compare_figures.FIGURES.glob("*claims.csv"))
)
CHAOTIC = {"a | it": {"chaotic": 0.04}}


def fails(figure, rules, changes):
    new = figure | {title: (figure[title][0], values) for title, values in changes.items()}
    return any(not excess <= 1 for _, excess, _ in series.compare(new, figure, rules))


def spoilt(figure, title, rule):
    """Wrong versions of a series. One that may wander far is only asked to stay near its place."""
    quantities, values = figure[title]
    k = len(values) - 1
    log = rule.get("log", [False] * len(values))[k]
    last, wander = values[k], rule.get("chaotic", 0)
    shown = last[np.isfinite(last)]
    if not len(shown):
        return
    size, span = abs(shown).max(), np.ptp(shown)
    changes = {"moved": (last + size) * 1e3 if log else last + 10 * size + 1}
    visible = 1e-3 * max(size, series.span(figure, title, quantities[k]))
    if span > visible + 10 * rule.get("round_off", 0):
        if not wander:
            changes["scaled"] = 0.8 * last
        if not wander or (wander < 0.1 and len(shown) >= 500):
            changes["inverted"] = shown.max() + shown.min() - last
    for name, column in changes.items():
        if not np.allclose(column, last, rtol=1e-3, atol=0, equal_nan=True):
            yield name, np.vstack([values[:k], column])


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_no_committed_series_is_exempt(path):
    figure, rules = series.read(path), RULES[path.stem]
    assert not fails(figure, rules, {})
    unseen = [
        f"{title}, {name}"
        for title in figure
        for name, wrong in spoilt(figure, title, rules.get(title, {}))
        if not fails(figure, rules, {title: wrong})
    ]
    chaotic = [title for title, rule in rules.items() if "chaotic" in rule]
    for a, b in itertools.pairwise(chaotic):
        one, other = figure[a][1], figure[b][1]
        if len(one) == len(other) and series.by_value(one, figure, b, rules)[0] > 1:
            unseen += [f"{a}, swapped"] * (not fails(figure, rules, {a: other, b: one}))
    assert not unseen, "declare less, or plot something that repeats"


def test_one_figures_file_for_anothers(tmp_path):
    shutil.copy(FILES[0], tmp_path)
    assert not compare_figures.folder_faults(tmp_path, RULES)
    shutil.copy(FILES[1], tmp_path / FILES[0].name)
    assert compare_figures.folder_faults(tmp_path, RULES)


def cloud(rng):
    """A tilted disc, whose mirror image has the same distribution along each axis."""
    radius, angle = np.sqrt(rng.random(2500)), 2 * np.pi * rng.random(2500)
    return radius * np.array([np.cos(angle), np.cos(angle + 1)])


def basin(rng):
    """Half ones and half zeros, with a ragged border."""
    x, y = np.mgrid[-1:1:40j, -1:1:40j].reshape(2, -1)
    return np.array([x, y, x + 0.3 * y + 0.2 * rng.normal(size=x.size) > 0])


def histogram(rng):
    density, edges = np.histogram(rng.gamma(3, size=50_000), 60, (0, 12), density=True)
    return np.array([edges[1:], density])


@pytest.mark.parametrize(
    ("sample", "spoil"),
    [
        (cloud, lambda v: 0.8 * v),
        (cloud, lambda v: v * [[-1], [1]]),
        (cloud, lambda v: np.array([v[0], np.roll(v[1], 1)])),
        (cloud, lambda v: v[:, :1200]),
        (basin, lambda v: np.array([*v[:2], 1 - v[2]])),
        (basin, lambda v: np.array([*v[:2], v[2].reshape(40, 40)[::-1].ravel()])),
        (basin, lambda v: np.array([*v[:2], v[2].reshape(40, 40).T.ravel()])),
        (basin, lambda v: np.array([*v[:2], v[2] * np.nan])),
        (histogram, lambda v: v * [[1], [0.8]]),
        (histogram, lambda v: v * [[0.8], [1]]),
        (histogram, lambda v: np.array([v[0], v[1][::-1]])),
    ],
)
def test_another_sample_passes_and_a_spoilt_one_fails(sample, spoil):
    rng = np.random.default_rng(0)
    for _ in range(10):
        old, new = sample(rng), sample(rng)
        figure = {"a | it": (["x", "y", "value"][: len(old)], old)}
        assert not fails(figure, CHAOTIC, {"a | it": new})
        assert fails(figure, CHAOTIC, {"a | it": spoil(new)})


def test_by_value_and_by_a_bound():
    values = np.array([[1, 2, 3], [1, 1e-6, 1e-15]])
    figure = {"a | it": (["x", "y"], values)}
    log = {"log": [False, True]}
    for rule, factors, wrong in [
        ({}, [1 + 1e-7, 1, 3], False),
        ({}, [1.001, 1, 1], True),
        ({}, [1, 1, np.nan], True),
        (log, [1, 1, 3], True),
        (log | {"round_off": 1e-12}, [1, 1, 3], False),
        (log | {"round_off": 1e-12}, [1, 1, 1e4], True),
        (log | {"round_off": 1e-12}, [1, 1.01, 1], True),
    ]:
        assert fails(figure, {"a | it": rule}, {"a | it": values * [[1, 1, 1], factors]}) == wrong
