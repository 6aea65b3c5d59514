"""Workbooks, open files and DataFrames."""

import datetime
import io
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from gamesbook import blotto
from gamesbook.blotto.reading import workbooks

PLANS = [[2, 3, 5, 10], [6, 0, 4, 10], [9, 9, 1, 1], [0, 0, 0, 20], [4, 4, 4, 4]]
NAMES = ("Ann", "Bob", "Cy", "Di", "Zoë")
FRAME = pd.DataFrame(PLANS, pd.Index(NAMES, name="Name"), ["North", "South", "East", "West"])


def workbook(rows, style="General", **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for address, value in cells.items():
        book.active[address] = value
        book.active[address].number_format = style
    book.save(file := io.BytesIO())
    file.seek(0)
    return file


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Entries")
    for row in ([], [None, "Office cup"], [None, "When", "First name", "Surname", 1, 2, 3, 4]):
        sheet.append(row)
    for name, plan in zip(NAMES, PLANS, strict=True):
        sheet.append([None, datetime.datetime(2024, 3, 1, 9), name, "Lee", *map(float, plan)])
    sheet.append([None, None, "Flo", "Lee", 1.125, 1, 1, 1])
    book.save(tmp_path / "cup.XLSX")
    with pytest.warns(blotto.FieldWarning, match=r"row 9: castle 1 has 1\.125"):
        field = blotto.read_field(tmp_path / "cup.XLSX")
    assert (field.plans.tolist(), field.names[0], field.rows.tolist()) == (PLANS, "Ann Lee", [4, 5, 6, 7, 8])


def test_a_workbook_with_two_tables_asks_which(tmp_path):
    with pd.ExcelWriter(tmp_path / "cup.xlsx") as writer:
        for name, plans in (("Spring", PLANS), ("Autumn", PLANS[::-1])):
            pd.DataFrame(plans).to_excel(writer, sheet_name=name)
    with pytest.raises(blotto.FieldError, match=r"sheet.*Spring.*Autumn"):
        blotto.read_field(tmp_path / "cup.xlsx")
    assert blotto.read_field(tmp_path / "cup.xlsx", sheet="Autumn").plans.tolist() == PLANS[::-1]


@pytest.mark.parametrize("cell", ["XFD1048576", "Z1048576", "XFD1", "ALL200000"])
@pytest.mark.parametrize("value", [" ", 1e10])
@pytest.mark.filterwarnings("ignore:Set aside")
def test_a_far_cell_costs_nothing(cell, value):
    file = workbook([[], *PLANS], **{cell: value})
    tracemalloc.start()
    try:
        field = blotto.read_field(file)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (field.plans.tolist(), field.rows.tolist(), field.illegal) == (PLANS, [2, 3, 4, 5, 6], 0)
    assert peak < 5e6
    assert ("far to the right" in " ".join(field.notes)) == (value != " " and cell[0] != "Z")


def test_a_damaged_workbook_is_refused_and_never_crashes_the_process():
    for file in (workbook(PLANS, "[h]:mm:ss", E2=1e10), io.BytesIO(workbook(PLANS).read()[:2000])):
        with pytest.raises(blotto.FieldError, match="does not open as a workbook"):
            blotto.read_field(file)


def test_an_error_cell_sets_its_row_aside():
    with pytest.warns(blotto.FieldWarning, match="row 2: castle 2 has '#REF!'"):
        field = blotto.read_field(workbook(PLANS, B2="#REF!"))
    assert (len(field), field.illegal) == (4, 1)


def ods(*rows):
    """Return a workbook as LibreOffice saves it. A row is a list of cells, or a number of empty rows."""

    def cell(value):
        if isinstance(value, int):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        if isinstance(value, range):
            return f'<table:table-cell table:style-name="a" table:number-columns-repeated="{len(value)}"/>'
        error = ' office:string-value="" calcext:value-type="error"' * (value in ("#REF!", "Err:502"))
        return (
            f'<table:table-cell office:value-type="string"{error}><text:p>{value}</text:p></table:table-cell>'
        )

    body = "".join(
        f'<table:table-row table:number-rows-repeated="{row}">{cell(range(16384))}</table:table-row>'
        if isinstance(row, int)
        else f"<table:table-row>{''.join(map(cell, row))}</table:table-row>"
        for row in rows
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<body><table:table table:name="Cup">{body}</table:table></body>')
    file.seek(0)
    return file


@pytest.mark.parametrize("error", ["#REF!", "Err:502"])
def test_an_ods_shows_its_errors_and_pays_nothing_for_a_far_cell(error):
    file = ods(*PLANS, 50, [error, 5, 5, 10], 1_000_000, [range(16_000), "x"], 48_000)
    with pytest.warns(blotto.FieldWarning, match=f"row 56: castle 1 has '{error}'"):
        field = blotto.read_field(file)
    assert (field.plans.tolist(), field.illegal, field.cautions) == (PLANS, 1, ())
    assert "far to the right" in " ".join(field.notes)


def test_a_blank_has_a_caution_where_it_could_be_an_error(monkeypatch):
    monkeypatch.setattr(workbooks, "compact", lambda data: (data, None, False))  # as for .xls and .xlsb
    assert not blotto.read_field(workbook(PLANS)).cautions
    with pytest.warns(blotto.FieldWarning, match="zeros in row 2.*looks blank too"):
        assert blotto.read_field(workbook(PLANS, B2="#REF!")).plans.tolist() == PLANS


def test_lines_pasted_into_a_workbook():
    field = blotto.read_field(workbook([f"{name}: {plan}"] for name, plan in zip(NAMES, PLANS, strict=True)))
    assert (field.plans.tolist(), field.names) == (PLANS, NAMES)


@pytest.mark.parametrize(
    "source",
    [
        FRAME,
        FRAME.reset_index().set_axis([7, 3, 9, 1, 2]),
        FRAME.replace(0, np.nan),
        FRAME.astype("Int64").replace(0, pd.NA),
        FRAME.set_axis([1, 2, 3, 4], axis=1),
        pd.DataFrame({"Player": NAMES, "Plan": list(np.array(PLANS))}),
        pd.read_csv(io.StringIO(FRAME.to_csv()), header=None),
        io.StringIO("\ufeff" + FRAME.to_csv()),
        io.BytesIO(FRAME.to_csv().encode("utf-16")),
        workbook([["Name", *FRAME], *FRAME.reset_index().to_numpy().tolist()]),
    ],
)
def test_tables_and_open_files(source):
    field = blotto.read_field(source)
    assert (field.plans.tolist(), field.names, field.rows.tolist()) == (PLANS, NAMES, [2, 3, 4, 5, 6])


def test_an_open_file_stays_open_and_is_named_in_a_refusal(tmp_path):
    (tmp_path / "cup.csv").write_bytes(FRAME.to_csv().encode("cp1252"))
    with (tmp_path / "cup.csv").open(encoding="utf-8") as file:
        with pytest.raises(blotto.FieldError, match=r"cup\.csv: .*'rb'"):
            blotto.read_field(file)
        assert not file.closed


@pytest.mark.filterwarnings("ignore::gamesbook.blotto.FieldWarning")
def test_the_files_that_once_went_wrong(shared):
    entries = {
        3: "average_row castle_points_in_header points_row stray_Z stray_lastcol",
        4: "brackets brackets_with_scores chat max message_column plan_in_one_cell resubmit username_column",
        8: "decimal_comma_spaces long merged_header plan_in_one_cell_quoted table transposed",
    }
    for count, stems in entries.items():
        for stem in stems.split():
            (path,) = shared("cases/fields").glob(f"{stem}.*")
            field = blotto.read_field(path, step=0.5 if "decimal" in stem else 1)
            shape = (3, 6) if "stray" in stem else (4, 20)
            assert (len(field), field.illegal, field.rules.castles, field.rules.soldiers) == (
                count,
                0,
                *shape,
            )
            assert field.names is None or field.names[0] in ("Ann", "Red Team")
