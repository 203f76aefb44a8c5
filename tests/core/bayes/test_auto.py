import numpy as np
import pytest

from nbgui.core.bayes.auto.estimators import FOR_LABELS, FOR_NUMBERS, Shape, ratios
from nbgui.core.bayes.auto.fit import Outside, fit
from nbgui.core.bayes.auto.scale import number_scale
from nbgui.core.data.dataset import Attribute, Kind


def numbers(*columns):
    return [Attribute("x", Kind.NUMERIC, np.array(column, dtype=float)) for column in columns]


def labels(codes, count):
    return Attribute("l", Kind.NOMINAL, np.array(codes, dtype=np.int32), tuple(map(str, range(count))))


def fit_all(columns, classes, weights=None, **options):
    return fit(columns, classes, classes.max() + 1, weights, np.arange(len(classes)), **options)


def terms_of(fitted):
    return [term for term in (*fitted.singles.values(), *fitted.pairs) if term.weight]


def scores_of(fitted, rows, columns=None):
    """The formula at the top of docs/auto.md, for rows of these columns or of its own."""
    columns = columns or fitted.columns
    priors = np.where(fitted.rows.totals > 0, np.log(fitted.rows.totals + 1e-30), -np.inf)
    scores = (
        np.zeros((len(priors), len(rows))) + (priors if len(fitted.rows) else 0 * fitted.offsets)[:, None]
    )
    for term in terms_of(fitted):
        scores += term.weight * term.evidence(*(columns[index].numbers[rows] for index in term.columns))
    return scores + fitted.offsets[:, None]


def chances(scores):
    odds = np.exp(scores - scores.max(0))
    return odds / odds.sum(0)


def held_out_loss(columns, classes):
    train, test = np.split(np.arange(len(classes)), 2)
    scores = scores_of(fit(columns, classes, classes.max() + 1, None, train), test)
    return -np.log(chances(scores)[classes[test], np.arange(len(test))]).mean()


def mixed(count=600):
    """A shifted number, two that only work together, a label, and a long tail with a pile and gaps."""
    rng = np.random.default_rng(0)
    classes = rng.integers(2, size=count)
    a, b, c, d = rng.normal(size=(4, count))
    tail = np.where(rng.random(count) < 0.3, 0, np.exp(d + classes))
    tail[rng.random(count) < 0.1] = np.nan
    columns = numbers(a + classes, b, b * (2 * classes - 1) + 1.5 * c, tail)
    return [*columns, labels(rng.binomial(3, 0.4 + 0.2 * classes), 5)], classes


@pytest.mark.parametrize(
    "estimator", [e for e in FOR_LABELS + FOR_NUMBERS if e.shape in ("counts", "kernel")]
)
def test_leaving_a_row_out_equals_counting_without_it(estimator):
    counts = np.random.default_rng(0).integers(1, 9, (3, 7)).astype(float)
    shares = counts.sum(0) / counts.sum()
    table = ratios(estimator, shares, counts, np.ones_like(counts))
    ends = np.arcsin(np.clip(2 * np.append(0, shares.cumsum()) - 1, -1, 1)) / np.pi
    ranks = (ends[1:] + ends[:-1]) / 2

    def plain(counts, group, cell):
        near = np.arange(7) == cell
        if estimator.shape is Shape.KERNEL:
            near = np.exp(-0.5 * ((ranks - ranks[cell]) / estimator.width) ** 2)
        expected = (counts @ near).sum() * counts[group].sum() / counts.sum()
        return (counts[group] @ near + estimator.smoothing / 3) / (expected + estimator.smoothing / 3)

    areas = [sum(plain(counts, group, cell) * shares[cell] for cell in range(7)) for group in range(3)]
    for group, cell in np.ndindex(3, 7):
        without, other = counts.copy(), (group + 1) % 3
        without[group, cell] -= 1
        assert table.own[group, cell] == pytest.approx(plain(without, group, cell) / areas[group], 1e-5)
        assert table.others[other, cell] == pytest.approx(plain(without, other, cell) / areas[other], 1e-5)


@pytest.mark.parametrize("column", [0, 3])
def test_densities_integrate_to_one_and_have_the_ratios_of_the_evidence(column):
    term = fit_all(*mixed()).single(column)
    places = np.sinh(np.linspace(-6, 6, 20_000))
    heights = term.density(places)
    assert np.trapezoid(heights, places) + term.density.pile_masses.sum(1) == pytest.approx(1, abs=1e-4)
    assert term.density.piles.tolist() == ([0] if column == 3 else [])
    inner, evidence = heights[:, 9000:13000], term.evidence(places[9000:13000])
    assert np.log(inner[0] / inner[1]) == pytest.approx(evidence[0] - evidence[1])


def test_label_tables():
    columns, classes = mixed()
    term = fit_all(columns, classes).single(4)
    assert term.label_counts[1].tolist() == np.bincount(columns[4].values[classes == 1], minlength=5).tolist()
    assert term.label_probabilities.sum(1) == pytest.approx(1)
    assert not term.evidence(np.array([4, np.nan])).any()


def test_copies_share_one_weight():
    columns, classes = mixed()
    alone, copied = fit_all(columns, classes), fit_all(columns + columns[:1] * 9, classes)
    assert copied.single(0).weight == pytest.approx(alone.single(0).weight / 10, 1e-3)
    assert copied.repeats(0)[0] >= 5
    assert copied.repeats(0)[1] == pytest.approx(1)


@pytest.mark.parametrize(
    "change", [lambda x: np.exp(3 * x), lambda x: np.where(np.arange(len(x)) % 199, x, 1e12)]
)
def test_stretches_and_outliers_change_little(change):
    columns, classes = mixed(1600)
    changed = numbers(*(change(column.values) for column in columns[:3])) + columns[3:]
    assert held_out_loss(changed, classes) == pytest.approx(held_out_loss(columns, classes), 0.03)


def test_a_far_value_is_no_evidence_and_bends_no_curve():
    classes = np.arange(100) % 2
    x = np.random.default_rng(0).normal(5 * classes)
    clean = fit_all(numbers(x), classes).single(0)
    spoilt = fit_all(numbers(np.append(x, [1e9, 1e9])), np.append(classes, [0, 1])).single(0)
    assert clean.evidence(np.array([-1e9, 1e9])) == pytest.approx(0, abs=1e-9)
    assert spoilt.evidence(x) == pytest.approx(clean.evidence(x), abs=0.01)


@pytest.mark.parametrize("fine_ends", [False, True])
def test_long_columns_fall_into_the_same_cells(fine_ends):
    (column,) = numbers(np.append(np.random.default_rng(0).normal(size=60_000), [1e9, -1e9, np.nan, np.inf]))
    scale = number_scale(column.values, 16, fine_ends)
    assert np.array_equal(scale.row_cells(column, np.arange(60_004)), scale.cells(column.values))


def test_a_rare_class_far_from_the_rest_is_found():
    classes = np.select([np.arange(1000) < 12, np.arange(1000) < 24], [1, 2])
    x = np.random.default_rng(0).normal(np.array([0, 1e4, -1e4])[classes])
    assert np.array_equal(scores_of(fit_all(numbers(x), classes), np.arange(1000)).argmax(0), classes)


def test_a_gap_keeps_a_class_away_from_its_neighbour_and_curves_stop_near_zero():
    rng, classes = np.random.default_rng(0), np.arange(150) % 3
    x = rng.uniform(np.array([0.1, 3, 4.5])[classes], np.array([1, 5, 7])[classes])
    term, places = fit_all(numbers(x), classes).single(0), np.linspace(-3, 0, 300)
    assert chances(term.evidence(x[classes == 0]))[0].min() > 0.9
    assert np.trapezoid(term.density(places), places).max() < 0.01


def test_near_copies_change_little():
    columns, classes = mixed()
    near = numbers(*np.random.default_rng(1).normal(columns[0].values, 0.03, (10, 600)))
    assert held_out_loss(columns + near, classes) == pytest.approx(held_out_loss(columns, classes), 0.02)


def test_a_few_rows_are_used_with_caution():
    rng, classes, rows = np.random.default_rng(0), np.arange(12) % 2, np.arange(12)
    weak = labels(np.where(rows < 4, 1 - classes, classes), 2)
    noise = [labels(codes, 3) for codes in rng.integers(3, size=(3, 12))]
    assert 0.52 < chances(scores_of(fit_all([weak], classes), rows))[1, -1] < 0.67
    assert (
        chances(scores_of(fit_all([labels(classes, 2), *noise], classes), rows))[classes, rows].min() > 0.85
    )


def test_with_nothing_known_the_answer_is_the_class_sizes():
    columns, classes = mixed()
    unknown = scores_of(fit_all(columns[:3], classes), [0], numbers(*[[np.nan]] * 3))
    assert chances(unknown)[:, 0] == pytest.approx(np.bincount(classes) / 600)


def test_noise_is_not_believed():
    classes = np.arange(200) % 2
    tables = (np.random.default_rng(seed).normal(size=(2000, 200)) for seed in range(4))
    assert np.mean([held_out_loss(numbers(*table), classes) for table in tables]) < 0.73


def test_a_pair_that_only_works_together_is_joined():
    table = np.random.default_rng(0).normal(size=(12, 800))
    classes = 1 * (table[2] * table[9] > 0)
    strongest = max(fit_all(numbers(*table), classes).pairs, key=lambda pair: pair.weight)
    assert strongest.columns == (2, 9)
    assert not strongest.evidence(np.array([np.nan]), np.array([1.0])).any()
    assert not strongest.evidence(np.array([1e9]), np.array([1.0])).any()
    assert held_out_loss(numbers(*table), classes) < 0.2
    assert all(
        2 not in pair.columns for pair in fit_all(numbers(*table), classes, fixed_weights={2: 0}).pairs
    )


def test_row_weights():
    columns, classes = mixed()
    rows, weights = np.arange(600), np.random.default_rng(1).integers(3, size=600) * (1.1 + 3 * classes)
    weighted = fit_all(columns, classes, weights)
    assert weighted.rows.totals * weighted.rows.unit == pytest.approx(np.bincount(classes, weights))
    for same in (
        fit_all(columns, classes, weights / weights.sum()),
        fit(columns, classes, 2, weights, rows[weights > 0]),
    ):
        assert scores_of(same, rows) == pytest.approx(scores_of(weighted, rows), abs=1e-3)


@pytest.mark.parametrize(
    "weights", [[500, 100, 100, 500], [500] * 4, [1, 700, 31, 2], [90_001, 300, 5, 40_000]]
)
def test_a_frequency_table_is_its_cases_written_out(weights):
    columns, classes, rows = [labels([0, 0, 1, 1], 2)], np.array([0, 1, 0, 1]), np.arange(4)
    cases = rows.repeat(weights)
    counted = fit_all(columns, classes, np.array(weights, float))
    written = fit_all([columns[0].take(cases)], classes[cases])
    assert chances(scores_of(counted, rows)) == pytest.approx(
        chances(scores_of(written, rows, columns)), abs=0.005
    )


def test_copied_rows_are_one_row_with_a_weight():
    columns, classes = mixed(200)
    weights = np.random.default_rng(1).integers(4, size=200)
    cases = np.arange(200).repeat(weights)
    written = fit_all([column.take(cases) for column in columns], classes[cases])
    counted = fit_all(columns, classes, 1.0 * weights)
    assert len(written.rows) == np.count_nonzero(weights)
    assert scores_of(counted, cases) == pytest.approx(scores_of(written, cases, columns), abs=1e-3)


@pytest.mark.parametrize(
    "weights",
    [np.full(400, 1e6), np.full(400, 0.01), np.where(np.arange(400) < 4, 500.0, 1), 900.0 + np.arange(400)],
)
def test_heavy_rows_do_not_make_noise_believed(weights):
    columns, classes = numbers(*np.random.default_rng(0).normal(size=(10, 400))), np.arange(400) % 2
    found = chances(scores_of(fit(columns, classes, 2, weights, np.arange(100)), np.arange(100, 400)))
    assert -np.log(found[classes[100:], np.arange(300)]).mean() < 0.74


@pytest.mark.parametrize(("count", "extra"), [(600, 0), (70_000, 0), (200, 400)])
def test_a_fold_equals_its_training_rows_alone(count, extra):
    columns, classes = mixed(count)
    columns += numbers(*np.random.default_rng(1).normal(size=(extra, count)) + 0.5 * classes)
    train = np.flatnonzero(np.arange(count) % 10)
    fold = fit(columns, classes, 2, None, train)
    alone = fit_all([column.take(train) for column in columns], classes[train])
    assert np.array_equal(scores_of(fold, train), scores_of(alone, np.arange(len(train))))


def test_forgetting_and_learning_in_batches_gives_the_term_again():
    columns, classes = mixed()
    weights = np.random.default_rng(1).uniform(1, 3, 600)
    fitted = fit_all(columns, classes, weights)
    assert fitted.pairs
    for term in terms_of(fitted):
        values = [columns[index].numbers for index in term.columns]
        again = term.forget()
        assert again.evidence(*values) == pytest.approx(0, abs=1e-9)
        for batch in np.array_split(np.arange(600), 3):
            again = again.learn([part[batch] for part in values], classes[batch], weights[batch])
        assert again.evidence(*values) == pytest.approx(term.evidence(*values), abs=1e-9)
        assert again.seen == pytest.approx(np.bincount(classes, weights * ~np.isnan(sum(values))))


def test_outside_terms_are_weighed_and_fixed_weights_are_kept():
    rng = np.random.default_rng(0)
    classes = rng.integers(2, size=4000)
    x, y = rng.normal(size=(2, 4000)) + classes
    fourfold = Outside(lambda rows: -2 * (x[rows] - np.arange(2)[:, None]) ** 2)
    fitted = fit_all(numbers(y), classes, fixed_weights={0: 0.7}, outside=[fourfold])
    assert fitted.single(0).weight == 0.7
    assert fitted.outside_weights == pytest.approx([0.25], abs=0.03)


def test_values_missing_in_one_class_and_a_class_without_rows():
    rng, classes = np.random.default_rng(0), np.arange(60) % 2
    columns = numbers(np.where(classes, rng.normal(50, 5, 60), np.nan), rng.normal(10 + 6 * classes))
    cases = numbers([np.nan, 50, 0], [10, 10, 16])
    found = chances(scores_of(fit(columns, classes, 3, None, np.arange(60)), np.arange(3), cases))
    assert found.argmax(0).tolist() == [0, 0, 1]
    assert not found[2].any()


@pytest.mark.parametrize(("count", "class_count"), [(0, 2), (1, 1), (2, 2), (14, 2), (300, 3), (1200, 1000)])
def test_awkward_tables(count, class_count):
    rng, rows = np.random.default_rng(0), np.arange(count)
    classes = rows % class_count
    x = rng.normal(size=count) + classes % 3
    columns = numbers(
        x * 1e300, x * 1e-300, 1.7e12 + x.round(1), 10 ** rng.uniform(-300, 300, count), 0 * x, x * np.nan
    )
    columns += [labels(rng.integers(10_000, size=count), 10_000), labels(np.full(count, -1), 0)]
    for some in ([], columns):
        fitted = fit(some, classes, class_count, None, rows)
        assert np.isfinite(chances(scores_of(fitted, rows))).all()
    for index in range(6):
        density = fitted.single(index).density
        assert np.isfinite(density(np.array([-1e300, 0, 1, 1e300]))).all()
        assert (density.pile_masses.sum(1) < 1.001).all()
