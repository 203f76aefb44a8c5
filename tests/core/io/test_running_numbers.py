import pytest

from nbgui.core.data.dataset import Kind


def table(numbers, header="seq,x,y\n"):
    return header + "".join(f"{n},{at % 3}.5,{'ab'[at > 3]}\n" for at, n in enumerate(numbers))


@pytest.mark.parametrize("header", ["seq,x,y\n", ""])
@pytest.mark.parametrize(
    ("numbers", "kind"),
    [
        (range(1, 31), Kind.TEXT),
        (range(6), Kind.TEXT),
        (range(1001, 1013), Kind.TEXT),
        (range(30, 0, -1), Kind.TEXT),
        ([*range(1, 20), *range(25, 40)], Kind.TEXT),
        ([*range(1, 20), "", *range(21, 40)], Kind.TEXT),
        (range(1, 5), Kind.NUMERIC),
        (range(20, 27), Kind.NUMERIC),
        (range(0, 60, 2), Kind.NUMERIC),
        (sorted([*range(30), 4, 9]), Kind.NUMERIC),
        ([n + 0.5 for n in range(30)], Kind.NUMERIC),
    ],
)
def test_a_running_number_is_set_aside_whatever_its_name(read, header, numbers, kind):
    assert read(table(numbers, header)).dataset.attributes[0].kind is kind


def test_the_user_has_the_last_word(read):
    for options in ({"kinds": {"seq": Kind.NUMERIC}}, {"target": "seq"}):
        assert read(table(range(1, 31)), **options).dataset.attributes[0].kind is Kind.NUMERIC


def test_it_is_not_the_default_class(read):
    assert read("x,y,seq\n" + "".join(f"{n % 3},{'ab'[n % 2]},{n}\n" for n in range(20))).target == 1
