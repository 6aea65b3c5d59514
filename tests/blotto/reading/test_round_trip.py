"""Random fields, written in every layout, read back right or are refused with the choice named."""

import csv
import io
import re
import warnings
from collections import Counter

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from gamesbook import blotto

NAMES = [
    "Ann",
    "Bob Lee",
    "Zoë",
    "王伟",
    "R2D2",
    "Team 7",
    "Max",
    "O'Neil",
    "Average Joe",
    "cy",
    "Di-Di",
    "Jan",
]
PLACES = ["North", "South", "East", "West", "Hill", "Dale", "Moor", "Port"]
COMMENTS = ["", "Good luck, all", "I like 7 and 9", "write to me: x@example.com"]


def table(rng, rows):
    text = io.StringIO()
    csv.writer(text, delimiter=rng.choice(",;\t"), lineterminator=rng.choice(["\n", "\r\n"])).writerows(rows)
    return text.getvalue()


def castles(rng, plans):
    count = len(plans[0])
    return rng.choice(
        [[f"Castle {c + 1}" for c in range(count)], [f"C{c + 1}" for c in range(count)], PLACES[:count]]
    )


def typed(rng, plan):
    return rng.choice(["{}", "[{}]", "({})"]).format(
        rng.choice([",", ", ", " ", "-", "/"]).join(map(str, plan))
    )


def form(rng, names, labels, answers):
    rows = [["Timestamp", "Username", "Name or alias", *labels, "A message for the other players?"]]
    for i, (name, cells) in enumerate(zip(names, answers, strict=True)):
        rows.append(
            [f"2026/03/01 9:{i:02}:00 AM", f"user{i}@example.com", name, *cells, rng.choice(COMMENTS)]
        )
    return table(rng, rows)


def as_rows(rng, names, plans):
    header = rng.choice([[], [["Name", *castles(rng, plans)]]])
    return table(rng, header + [[name, *plan] for name, plan in zip(names, plans, strict=True)])


def as_form(rng, names, plans):
    return form(rng, names, castles(rng, plans), plans)


def as_cells(rng, names, plans):
    return form(rng, names, ["Your plan"], [[typed(rng, plan)] for plan in plans])


def as_columns(rng, names, plans):
    rows = [[label, *sent] for label, *sent in zip(castles(rng, plans), *plans, strict=True)]
    return table(rng, [[rng.choice(["", "Name", "Castle"]), *names], *rows])


def as_long(rng, names, plans):
    labels = rng.choice([castles(rng, plans), range(1, len(plans[0]) + 1)])
    rows = [
        [name, *pair]
        for name, plan in zip(names, plans, strict=True)
        for pair in zip(labels, plan, strict=True)
    ]
    if rng.random() < 0.5:
        rows.sort(key=lambda row: list(labels).index(row[1]))
    return table(rng, [["Name", rng.choice(["Castle", "variable"]), "Soldiers"], *rows])


def as_markdown(rng, names, plans):
    rows = [["Name", *castles(rng, plans)], ["---"] * (len(plans[0]) + 1)]
    rows += [[name, *plan] for name, plan in zip(names, plans, strict=True)]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def as_lines(rng, names, plans):
    shape = rng.choice(
        [
            "{name}: {plan}",
            "{i}. {name}: {plan}",
            "[01/03/2026, 10:{i:02}:00] {name}: mine is {plan} good luck",
            "3/1/26, 9:{i:02} PM - {name}: {plan}",
            "{name}  9:{i:02} AM\n{plan}\n",
        ]
    )
    pairs = enumerate(zip(names, plans, strict=True), start=1)
    return "\n".join(shape.format(i=i, name=name, plan=typed(rng, plan)) for i, (name, plan) in pairs)


def as_frame(rng, names, plans):
    return pd.DataFrame(plans, index=names, columns=castles(rng, plans))


LAYOUTS = [as_rows, as_form, as_cells, as_columns, as_long, as_markdown, as_lines, as_frame]


def random_field(rng):
    """Return a budget, names and plans. From four entries on, one may send too few soldiers."""
    budget, count, names = rng.choice([20, 50, 100]), rng.randint(3, 8), rng.sample(NAMES, rng.randint(3, 10))
    cuts = [sorted(rng.randint(0, budget) for _ in range(count - 1)) for _ in names]
    plans = [[b - a for a, b in zip([0, *each], [*each, budget], strict=True)] for each in cuts]
    if len(plans) > 3 and rng.random() < 0.3:
        plan = rng.choice(plans)
        plan[plan.index(max(plan))] -= 1
    return budget, names, plans


def round_trip(rng, write):
    """Return "read" or "refused", and fail if the field came back wrong."""
    budget, names, plans = random_field(rng)
    saved = write(rng, names, plans)
    try:
        with warnings.catch_warnings(action="ignore", category=blotto.FieldWarning):
            field = blotto.read_field(io.StringIO(saved) if isinstance(saved, str) else saved)
    except blotto.FieldError as error:
        if not re.search(r"[Ss]et (layout|columns|soldiers|header)|columns=", str(error)):
            raise AssertionError(saved) from error
        return "refused"
    assert (field.plans.tolist(), field.names) == (plans, tuple(names)), saved
    assert field.rules == blotto.Rules(range(1, len(plans[0]) + 1), budget), saved
    assert not re.search("@|Good luck", " ".join(field.notes)), saved
    return "read"


def test_a_field_comes_back_from_every_layout():
    outcomes = Counter()

    @settings(max_examples=25)
    @given(st.randoms(use_true_random=True))
    def check(rng):
        outcomes.update(round_trip(rng, write) for write in LAYOUTS)

    check()
    assert outcomes["refused"] < 0.02 * outcomes.total()
