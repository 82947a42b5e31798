import csv
import io
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dr_lessons.reporting import TableError, limits
from dr_lessons.reporting.reading import delimited

MEASURES = ["sales", "growth", "visits"]


def text(frame, **options):
    return frame.to_csv(**{"index": False, "lineterminator": "\n", **options})


def grouped(frame, thousands, point):
    marks = str.maketrans({",": thousands, ".": point})
    return frame.assign(**{name: [f"{x:,}".translate(marks) for x in frame[name]] for name in MEASURES})


def insert(content, line, extra):
    lines = content.split("\n")
    return "\n".join([*lines[:line], extra, *lines[line:]])


def assert_clean(table, shops):
    assert table.names == MEASURES
    np.testing.assert_array_equal(table.X, shops[MEASURES])


FORMS = {
    "plain": text,
    "semicolons": lambda f: text(f, sep=";"),
    "tabs": lambda f: text(f, sep="\t"),
    "bars": lambda f: text(f, sep="|"),
    "decimal commas": lambda f: text(f, sep=";", decimal=","),
    "quoted decimal commas": lambda f: text(f, decimal=","),
    "thousands commas": lambda f: text(grouped(f, ",", ".")),
    "thousands points": lambda f: text(grouped(f, ".", ","), sep=";"),
    "thousands spaces": lambda f: text(grouped(f, "\u00a0", ","), sep=";"),
    "thousands apostrophes": lambda f: text(grouped(f, "'", "."), sep=";"),
    "all quoted": lambda f: text(f, quoting=csv.QUOTE_ALL),
    "spaces after commas": lambda f: text(f, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "windows line ends": lambda f: text(f, lineterminator="\r\n"),
    "old mac line ends": lambda f: text(f, lineterminator="\r"),
    "title": lambda f: "Shops, by region\n\n" + text(f),
    "title above decimal commas": lambda f: "Shops, 2024\n\n" + text(f, sep=";", decimal=","),
    "padded title": lambda f: "Shops,,,,,,\n,,,,,,\n" + text(f),
    "separator line": lambda f: "sep=;\n" + text(f, sep=";"),
    "group names": lambda f: "Shop,,,,Figures,,\n" + text(f),
    "empty rows": lambda f: insert(insert(text(f), 3, ""), 6, "  ") + ",,,,,,\n\n",
    "comment": lambda f: insert(text(f), 5, "# moved in May"),
    "footnote": lambda f: text(f) + "\nSource: the annual count\n",
    "total": lambda f: text(f) + "Total,,,,1,2,3\n",
    "trailing separator": lambda f: text(f).replace("\n", ",\n"),
    "spaces in names": lambda f: text(f.rename(columns=lambda name: f" {name} ")),
    "pandas index": lambda f: text(f, index=True),
    "R row names": lambda f: text(f, index=True, index_label=False),
    "line break in a cell": lambda f: text(f.assign(name=f["name"] + "\nby the bridge")),
    "bar in every name": lambda f: text(f.assign(name=f["name"] + "|1")),
    "semicolons in every name": lambda f: text(f.assign(name=f["name"] + "; bar; shop")),
    "commas in every name": lambda f: text(f.assign(name=f["name"] + ", Oslo"), sep="|"),
    "bars and decimal commas": lambda f: text(f, sep="|", decimal=","),
    "currency": lambda f: text(f.assign(sales=[f"${x:,}" for x in f["sales"]])),
    "unit": lambda f: text(f.assign(growth=[f"{x} %" for x in f["growth"]])),
    "typographic minus": lambda f: text(f).replace(",-", ",\u2212"),
    "accountant's minus": lambda f: text(f.assign(growth=[f"({-x})" if x < 0 else x for x in f["growth"]])),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_way_of_saving_gives_the_clean_result(read, shops, form):
    assert_clean(read(FORMS[form](shops)), shops)


def test_workbook_with_a_title_a_margin_and_a_notes_sheet(read, shops, tmp_path):
    path = tmp_path / "shops.XLSX"
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        pd.DataFrame([["Notes"]]).to_excel(book, sheet_name="Read me", index=False, header=False)
        shops.to_excel(book, sheet_name="Data", index=False, startrow=3, startcol=1)
        book.sheets["Data"]["B2"] = "Shops"
    assert_clean(table := read(path), shops)
    assert table.skipped["opened"] == "dates or times"
    assert_clean(read(path, sheet="data"), shops)
    with pytest.raises(TableError, match=r'no sheet "x".*"Read me" and "Data"'):
        read(path, sheet="x")


def test_a_workbook_number_is_never_read_with_a_decimal_comma(read, tmp_path):
    pd.DataFrame({"a": [1.234, *["2,5", "3,5"] * 5], "b": range(11)}).to_excel(
        tmp_path / "t.xlsx", index=False
    )
    with pytest.raises(TableError, match=r'Row 2, column "a".*another decimal mark'):
        read(tmp_path / "t.xlsx")


def test_parquet_and_dataframes(read, shops, tmp_path):
    typed = shops.astype({"region": "category", "visits": "Int64"}).set_index("shop_id")
    typed.to_parquet(tmp_path / "shops.parquet")
    for source in (tmp_path / "shops.parquet", typed, shops.astype(object), shops.astype(str)):
        assert_clean(table := read(source), shops)
        assert table.skipped["shop_id"] == "row id"


@pytest.mark.parametrize(
    "mark", ["", " ", "NA", "n/a", "NaN", "null", "None", "-", "?", ".", "#N/A", "#DIV/0!"]
)
@pytest.mark.parametrize("row", [0, 450])
def test_missing_marks(read, planted, mark, row):
    frame = planted(500, 3).astype(object)
    frame.iloc[row, 1] = mark
    table = read(text(frame))
    assert table.missing == {"x1": 1}
    assert np.argwhere(np.isnan(table.X)).tolist() == [[row, 1]]


@pytest.mark.parametrize("word", ["oops", "about 3", "5k", "<0.5", "inf", "1e200", "2,5"])
@pytest.mark.parametrize("row", [0, 450])
def test_a_stray_cell_is_named_by_row_and_column(read, planted, word, row):
    frame = planted(500, 3).astype(object)
    frame.iloc[row, 1] = word
    content = "Title\n" + insert(text(frame), 1, "")
    with pytest.raises(TableError, match=f'Row {row + 4}, column "x1"'):
        read(content)
    assert read(content, drop=["x1"]).names == ["x0", "x2"]


@pytest.mark.parametrize(("separator", "mark", "decimal"), [(";", ".", "."), ("\t", ",", ",")])
def test_an_open_decimal_mark_is_asked_for(read, separator, mark, decimal):
    content = f"a{separator}b\n" + "".join(f"{i + 1}{mark}250{separator}{i % 3}\n" for i in range(12))
    with pytest.raises(TableError, match=r'Row 2, column "a".*--decimal'):
        read(content)
    assert read(content, decimal=decimal).X[0, 0] == 1.25
    assert read(content, decimal=",.".replace(decimal, "")).X[0, 0] == 1250


def test_thousands_points_that_start_late_are_not_decimals(read):
    content = "a;b\n" + "".join(f"{i % 9};{i},5\n" for i in range(400)) + "1.234;0,5\n"
    assert read(content).X[-1].tolist() == [1234, 0.5]


@pytest.mark.parametrize("first", ["{}", "1.00{}"])
@pytest.mark.parametrize(("last", "expected"), [('1.234,"2,5"', [1234, 2.5]), ('1.5,"2,500"', [1.5, 2500])])
def test_a_late_decimal_mark_settles_the_other_columns(read, first, last, expected):
    content = "a,b\n" + "".join(f"{first.format(i % 9)},{i % 7}\n" for i in range(400)) + last
    assert read(content).X[-1].tolist() == expected


def test_a_table_without_a_header_keeps_its_first_row(read, shops):
    table = read(text(shops[MEASURES], header=False))
    assert table.names == ["column 1", "column 2", "column 3"]
    np.testing.assert_array_equal(table.X, shops[MEASURES])


@pytest.mark.parametrize("names", [[2019, 2021], [0, 1, 2], [400.5, 402, 405, 406, 409, 411, 412, 420]])
def test_years_positions_and_wavelengths_are_names(read, planted, names):
    table = read(text(planted(20, len(names)), header=list(map(str, names))))
    assert (table.names, len(table.X)) == (list(map(str, names)), 20)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: insert(t, 5, "1,2"), "Row 6 has 2 cells where the others have 7"),
        (lambda t: insert(t, 5, "1,2,3,4,5,6,7,8"), "Row 6 has 8 cells"),
        (lambda t: t.replace(",growth,visits", ""), "header in row 1 has 5 names"),
        (lambda t: t.replace("Café Zoë 9", '"Café'), "Row 11"),
        (lambda t: t.split("\n")[0], "no rows"),
        (lambda t: "\n".join(t.split("\n")[:4]), "has 3 rows; a report needs at least 10"),
        (lambda t: "a\n" + "1.5\n2.5\n" * 9, "at least 2"),
        (lambda t: "", "empty"),
        (lambda t: "\n \n", "empty"),
        (lambda t: bytes(range(256)) * 9, "not text"),
    ],
)
def test_a_broken_file_gets_a_message(read, shops, change, message):
    with pytest.raises(TableError, match=re.escape(message)):
        read(change(text(shops)))


def test_an_open_quote_in_the_last_column_does_not_swallow_rows(read, planted):
    content = text(planted(300, 3).assign(note=["ok"] * 250 + ["odd"] + ["ok"] * 49))
    with pytest.raises(TableError, match=r"Row 252.*quote"):
        read(content.replace("odd", '"odd'))


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet"])
def test_a_file_that_is_not_what_its_name_says(read, tmp_path, name):
    (tmp_path / name).write_text("a,b\n1,2\n")
    with pytest.raises(TableError, match="Cannot read"):
        read(tmp_path / name)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CELLS", "MAX_COLUMNS", "MAX_SHORT_SIDE"])
def test_limits_are_checked_before_parsing(read, shops, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 5)
    monkeypatch.delattr(delimited, "_Body")
    with pytest.raises(TableError, match=r"limit|at most"):
        read(text(shops))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.integers(0, 10**6),
    st.sampled_from(",;\t"),
    st.sampled_from([(".", ""), (".", ","), (",", ""), (",", "."), (",", " ")]),
    st.integers(0, 4),
    st.integers(2, 5),
)
def test_numbers_are_read_rightly_or_asked_about(read, seed, separator, marks, digits, width):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(12, width)) * 10.0 ** rng.integers(1, 7, width)).round(digits)
    respell = str.maketrans({".": marks[0], ",": marks[1]})
    rows = [[f"{x:,.{digits}f}".translate(respell) for x in row] for row in X]
    csv.writer(file := io.StringIO(), delimiter=separator).writerows([list("abcde"[:width]), *rows])
    try:
        table = read(file.getvalue())
    except TableError as error:
        assert "--decimal" in str(error)
        table = read(file.getvalue(), decimal=marks[0])
    if (separator, marks, digits) != (",", (",", "."), 0):  # Between commas, a lone point is a decimal point.
        np.testing.assert_allclose(table.X, X)
