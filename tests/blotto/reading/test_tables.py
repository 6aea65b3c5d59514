"""Tables with a row for each entry, as people save them. In the short cases, " / " is a line break."""

import csv

import blotto_reference as reference
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamesbook import blotto

PLANS = [[2, 3, 5, 10], [6, 0, 4, 10], [9, 9, 1, 1], [0, 0, 0, 20], [4, 4, 4, 4]]
NAMES = ("Ann", "Bob", "Cy", "Di", "Ed")
CASTLES = "Castle 1,Castle 2,Castle 3,Castle 4"
PLACES = "North,South,East,West"


def layout(header, row):
    """Return a file with PLANS laid out as `row` says."""
    cells = [
        {
            "name": name,
            "plan": ",".join(map(str, plan)),
            "p": plan,
            "i": i,
            "id": 7919 * i % 1000,
            "total": sum(plan),
        }
        for i, (name, plan) in enumerate(zip(NAMES, PLANS, strict=True), start=1)
    ]
    return " / ".join([header, *(row.format(**each) for each in cells)])


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{plan}"),
        ("", "{name},{plan}"),
        ("", "{i},{name},{plan},{total},good luck"),
        ("", "{id},{plan}"),
        ("", "{i},{plan},{total}"),
        ("", "2024-03-0{i} 10:00,{name},{plan}"),
        ("", "170000000{i},{plan}"),
        ("Office cup / ", "{plan},{name}"),
        (f"Office cup,,, / Exported,2024 /  / Name,{CASTLES}", "{name},{plan} / ,,,,"),
        (
            f"Timestamp,Email,Your name,{CASTLES},Why?",
            '3/{i}/2024 9:00,x{i}@example.com,{name},{plan},"a, b / c"',
        ),
        (f"Team,{CASTLES},Age,Castle 1 comment", "{name},{plan},3{i},fine"),
        (f",Player,{PLACES},Total", "{i},{name},{plan},{total}"),
        (f"Lfd,Teilnehmer,{PLACES},Summe", "{i},{name},{plan},{total}"),
        (f"Name,{PLACES},Remaining", "{name},{plan},{i}"),
        ("Name,ID,Park Place,NO,TX", "{name},{plan}"),
        ("Name,Maine,NE-1,NE-2,Ohio", "{name},{plan}"),
        ("Name,Round 1,Round 2,Round 3,Round 4", "{name},{plan}"),
        ("Name,Castle 1 points,Castle 2 points,Castle 3 points,Castle 4 points", "{name},{plan}"),
        ("Name," + ",".join(f"Castle {c} (up to 20 points)" for c in range(1, 5)), "{name},{plan}"),
        (f"Dept,Name,Soldiers,,, / ,,{CASTLES}", "Sales {i},{name},{plan}"),
        ("|Name|C1|C2|C3|C4| / |:-|-:|---|:-:|--|", "|{name}|{p[0]}|{p[1]}|{p[2]}|{p[3]}|"),
        ("", "1/3/26,{plan},7 8 9"),
        ("1,2,3,4", "{plan}"),
        (",0,1,2,3", "{i},{plan}"),
        ("0,1,2,3,4", "{name},{plan}"),
        ("V1,V2,V3,V4", "{i},{plan}"),
        ("Castle 4,Castle 1,Castle 3,Castle 2", "{p[3]},{p[0]},{p[2]},{p[1]}"),
        ("Burg 2 - Ost,Burg 1 - Nord,Burg 4 - West,Burg 3 - Berg", "{p[1]},{p[0]},{p[3]},{p[2]}"),
        ("2nd,1st,3rd,4th", "{p[1]},{p[0]},{p[2]},{p[3]}"),
        (
            ",".join(f"Split 20 over castles 1-4 [Castle {c}]" for c in (2, 1, 3, 4)),
            "{p[1]},{p[0]},{p[2]},{p[3]}",
        ),
        (
            ",".join(f"Castle {c},Points - Castle {c}" for c in range(1, 5)),
            "{p[0]},0,{p[1]},0,{p[2]},0,{p[3]},0",
        ),
        ("sep=; / Name;A;B;C;D", "{name};{p[0]},0;{p[1]},0;{p[2]},0;{p[3]},0"),
        ("", "{name}  {p[0]} {p[1]}   {p[2]} {p[3]}"),
        ("", "{name}\t{p[0]}\t{p[1]}\t{p[2]}\t{p[3]}\tnot 1,2,3,4,5,6,7,8"),
        ("", "{p[0]}.000,{p[1]}.000,{p[2]}.000,{p[3]}.000"),
    ],
)
def test_layouts(read, header, row):
    # "1.000" alone could be a thousand.
    field = read(layout(header, row), soldiers=20 if ".000" in row else None)
    assert field.plans.tolist() == PLANS
    assert field.rules == blotto.Rules([1, 2, 3, 4], 20)
    assert field.names == (NAMES if "{name}" in row else None)


@pytest.mark.filterwarnings("ignore:Some names are repeated")
@given(
    data=st.data(),
    castles=st.integers(2, 12),
    separator=st.sampled_from(",;\t|"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_saves_comes_back(
    tmp_path_factory, data, castles, separator, line_end, encoding, quoting
):
    rules = blotto.Rules(range(1, castles + 1), 100)
    plans = data.draw(st.lists(reference.plans(rules), min_size=1, max_size=4))
    names = [
        data.draw(st.sampled_from(["Zoë", "王伟", 'A "B" C', "Lee, Ann", "007", "NA", "=1+1"])) for _ in plans
    ]
    order = data.draw(st.permutations(range(castles)))
    path = tmp_path_factory.mktemp("csv") / "field.csv"
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=separator, lineterminator=line_end, quoting=quoting)
        writer.writerow(["Name", *(f"Castle {c + 1}" for c in order)])
        writer.writerows([name, *(plan[c] for c in order)] for name, plan in zip(names, plans, strict=True))
    field = blotto.read_field(path, soldiers=100)
    assert (list(map(tuple, field.plans)), list(field.names)) == (plans, names)


def test_every_bad_row_is_set_aside_with_its_spreadsheet_row(read):
    text = (
        "Cup /  / Name,C1,C2,C3 / Points,1,2,4 / ok,2,3,5 / few,1,1,1 / blank,,4,6 / dash,-,-,10 / gap,,4,5"
        " / over,9,9,9 / text,O,5,5 / half,2.5,2.5,5 / minus,-1,6,5 / long,2,3,5,1 / none,,, / Average,3,3,4"
    )
    with pytest.warns(blotto.FieldWarning, match="9 of 13"):
        field = read(text, values=[1, 2, 4])
    assert field.illegal == 6
    assert dict(zip(field.names, field.plans.tolist(), strict=True)) == {
        "ok": [2, 3, 5], "few": [1, 1, 1], "blank": [0, 4, 6], "dash": [0, 0, 10],
    }  # fmt: skip
    causes = {
        4: "'Points'",
        9: "blank",
        10: "27 soldiers",
        11: "'O'",
        12: "2.5",
        13: "negative",
        14: "extra",
        15: "blank",
        16: "'Average'",
    }
    assert field.rejected.row.tolist() == list(causes)
    assert all(cause in reason for cause, reason in zip(causes.values(), field.rejected.reason, strict=True))
    assert "zeros in rows 7, 8" in " ".join(field.notes)
    with pytest.raises(blotto.FieldError, match="row 4"):
        read(text, strict=True)


def test_the_first_row_of_a_file_without_a_header_is_an_entry(read):
    assert read("Zed,,,10 / Player,2,3,5 / Bob,6,0,4").names == ("Zed", "Player", "Bob")
    with pytest.warns(blotto.FieldWarning, match="row 1"):
        assert len(read("2p,3,5 / 2,3,5 / 6,0,4")) == 2
    with pytest.warns(blotto.FieldWarning, match="row 1: it has an extra number"):
        assert read("1,1,1,7 / 2,3,5 / 6,0,4 / 3,3,4").plans.shape == (3, 3)


def test_unused_template_rows_do_not_hide_the_castles(read):
    text = layout(f"No,Name,{PLACES},Total", "{i},{name},{plan},{total}") + "".join(
        f" / {i},,,,,,0" for i in range(6, 30)
    )
    with pytest.warns(blotto.FieldWarning, match="24 of 29"):
        assert read(text).plans.tolist() == PLANS


def test_budget_and_values_are_stated(read):
    assert "it is 20, the most common row total (4 of 5 rows)" in " ".join(read(layout("", "{plan}")).notes)
    assert read(layout("", "{plan}"), soldiers=25, values=[4, 3, 2, 0.5]).rules == blotto.Rules(
        [4, 3, 2, 0.5], 25
    )


def test_thousands_separators(read):
    field = read('C1,C2,C3 / "1,200","8,000",800 / "5,000","2,500.00","2,500" / 10 000,0,0')
    assert field.plans.tolist() == [[1200, 8000, 800], [5000, 2500, 2500], [10_000, 0, 0]]


@pytest.mark.parametrize(
    ("text", "cause", "remedy"),
    [
        (layout(f"Floor,{PLACES}", "{p[0]},{plan}"), "without column", {"columns": "B:E"}),
        (layout(f"{PLACES},Season", "{plan},7"), "7 in every row", {"columns": PLACES}),
        (layout(f"{PLACES},Keep", "{plan},"), "is empty", {"columns": [1, 2, 3, 4]}),
        (layout("Castle 1,Castle 2,Castle 4,Castle 5", "{plan}"), "missing or repeated", {"columns": "A:D"}),
        (
            layout("Castle 1,Castle 2,Castle 3,Castel four", "{plan}"),
            "completes the totals",
            {"columns": "A:D"},
        ),
    ],
)
def test_ambiguous_columns_are_refused_until_named(read, text, cause, remedy):
    with pytest.raises(blotto.FieldError, match=f"{cause}.*columns="):
        read(text)
    assert read(text, **remedy).plans.tolist() == PLANS


def test_letters_and_headers_are_not_mixed(read):
    text = layout("Name,A,B,C,D", "{name},{plan}")
    assert read(text, columns="B:E").plans.tolist() == read(text, columns="A,B,C,D").plans.tolist() == PLANS
    with pytest.raises(blotto.FieldError, match="headers or letters"):
        read(text, columns="A:D")


def test_a_row_that_could_be_a_header_or_a_plan(read):
    text = "1,2,3,4 / 4,3,2,1 / 0,0,5,5"
    with pytest.raises(blotto.FieldError, match="Set header"):
        read(text)
    assert (len(read(text, header=0)), len(read(text, header=1))) == (3, 2)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "empty"),
        (CASTLES, {}, "no entries"),
        ("Dear all, / the results are in.", {}, "no table"),
        (b"PK\x03\x04" + bytes(200), {}, "not plain text"),
        ('C1,C2,Note / 4,6,"oops / 5,5,fine / 3,7,fine', {}, "Line 2 has a quotation mark"),
        ('Name,C1,C2,C3 / "Ann,2,3,5 / Bob,6,0,4 / Cy 6",3,3,4', {}, "Line 2 has a quotation mark"),
        ("Name,C1,C2 / Ann,4,6 / Name,C2,C1 / Cy,1,9", {}, "Row 3 repeats the header in another order"),
        ("2,3,5 / 1,4,5", {}, "castle or the total"),
        ("A,B,C / x2,3,5 / x 6,0,4 / x 9,1,0 / x 2,4,4", {}, "cell of its own"),
        ("Ann 2,3,5 / Bob 6,0,3", {}, "the name or to the plan. Set soldiers"),
        ('"1,000","9,000" / "5,000","5,000"', {}, "thousands or a decimal"),
        ("C1,C2 / 4,6", {"values": [1, 2, 3]}, "3 values for 2 castles"),
        ("C1,C2 / 4,6", {"columns": "C1,C9"}, "no column 'C9'"),
        ("C1,C2 / 4,6", {"soldiers": 5}, "No entry is legal"),
        ("C1,C2 / 4,6", {"encoding": "klingon"}, "not an encoding"),
        (b"Name,C1,C2\n\xe9,4,6", {"encoding": "utf-8"}, "not valid utf-8"),
        ("N,S,W / 400000,500000,100000 / 1,999999,0", {}, "limit is 100,000"),
        pytest.param(",".join(["1"] * 201), {}, "limit is 200", id="castles"),
        pytest.param('"a",4,6\n' * 260_000, {}, "more than 250,000", id="entries"),
    ],
)
def test_refusals_name_the_file_and_the_cause(read, text, options, cause):
    with pytest.raises(blotto.FieldError, match=f"field.csv: .*{cause}"):
        read(text, **options)


def test_legacy_encodings_are_never_guessed_silently(read):
    with pytest.warns(blotto.FieldWarning, match="set encoding"):
        assert read("Name,C1,C2\nZoë Müller,4,6".encode("cp1252")).names == ("Zoë Müller",)
    assert read("Name,C1,C2\nЮлия,4,6".encode("cp1251"), encoding="cp1251").names == ("Юлия",)


@pytest.mark.parametrize(
    ("labels", "values"),
    [
        ("3 points,5 points,8 points,13 points", [3, 5, 8, 13]),
        ("North Castle (4 pts),South Castle (3 pts),East Castle (2 pts),West Castle (1 pt)", [4, 3, 2, 1]),
        ("Castle 1 - worth 9,Castle 2 (Points: 2.5),Castle 3 [7 VP],Castle 4 (1-point)", [9, 2.5, 7, 1]),
    ],
)
def test_points_in_the_header_are_values_and_never_an_order(read, labels, values):
    text = layout(f"Name,{labels}", "{name},{plan}")
    field = read(text)
    assert (field.plans.tolist(), field.rules) == (PLANS, blotto.Rules(values, 20))
    with pytest.warns(blotto.FieldWarning, match="values was used instead"):
        assert read(text, values=[1, 1, 1, 2]).rules.values == (1, 1, 1, 2)


def test_points_that_rest_on_a_guess_are_shown(read):
    with pytest.warns(blotto.FieldWarning, match="their points, set values"):
        field = read(layout("Team,3,5,8,13", "{name},{plan}"))
    assert (field.plans.tolist(), field.names, field.rules) == (PLANS, NAMES, blotto.Rules([1, 2, 3, 4], 20))
    with pytest.warns(blotto.FieldWarning, match="Set aside|from a row of the file: 3, 5, 8, 13"):
        field = read(layout(f"Name,{PLACES} / Point values,3,5,8,13", "{name},{plan}"))
    assert (field.rules.values, len(field.cautions), field.illegal) == ((3, 5, 8, 13), 1, 0)


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("Valeur,1,2,3,4", ""),
        (",1,2,3,4", ""),
        ("", "Average allocation,4,3,3,9"),
        ("", "Ensemble,21,16,14,45"),
        ("", "Total,21,16,14,45 / Max,9,9,5,20 / Min,0,0,0,1"),
        ("", "Send any questions to the front desk"),
    ],
)
def test_rows_that_are_no_entries_are_set_aside_but_not_illegal(read, above, below):
    with pytest.warns(blotto.FieldWarning, match="Set aside"):
        field = read(layout(f"Name,{PLACES} / {above}", "{name},{plan}") + f" / {below}")
    assert (field.plans.tolist(), field.illegal, field.cautions) == (PLANS, 0, ())
    assert "desk" not in field.rejected.to_csv()


@pytest.mark.parametrize("name", ["Max", "Min", "Max Power", "Average Joe", "Point Break"])
def test_a_name_is_no_summary(read, name):
    assert read(f"Name,{PLACES} / Ann,2,3,5,10 / {name},2,4,6,7 / Bob,6,0,4,10").names == ("Ann", name, "Bob")


@pytest.mark.parametrize(("above", "below"), [("Wert,1,2,4,8", ""), ("", "Average Joe,0,0,10,10")])
def test_a_doubtful_row_plays_with_a_caution(read, above, below):
    with pytest.warns(blotto.FieldWarning, match="may be playing as an entry"):
        field = read(f"Name,{PLACES} / {above} / A,2,3,5,10 / B,6,0,4,10 / C,9,9,1,1 / {below}")
    assert len(field) == 4


def test_a_number_beside_the_castles_is_accounted_for(read):
    with pytest.warns(blotto.FieldWarning, match="2 of 5"):
        field = read("Name,A,B,C,Comment / Ann,2,3,5, / Bob,1,3,5,1 / Cy: 0,4,6 / Di,3,3,4,a / Ed,0,5,5,b")
    assert field.names == ("Ann", "Di", "Ed")


def test_an_entry_that_counts_upwards_is_no_header(read):
    assert len(read("Name,C1,C2,C3,C4 / Team 1,4,2,1,3 / Team 2,4,0,0,3 / Team 3,0,2,1,7")) == 3
    assert len(read("Ann,3,4,2,1,0 / Bob,0,7,0,0,0 / Cy,1,6,2,0,1")) == 3


@pytest.mark.slow
@pytest.mark.parametrize(("entries", "castles"), [(100_000, 10), (300, 100)])
def test_large_fields_are_within_the_limits(tmp_path, entries, castles):
    rules = blotto.Rules(range(1, castles + 1), 10_000)
    plans = blotto.random_plans(rules, entries)
    np.savetxt(tmp_path / "large.csv", plans, "%d", ",")
    field = blotto.read_field(tmp_path / "large.csv")
    assert field.rules == rules
    assert np.array_equal(field.plans, plans)
