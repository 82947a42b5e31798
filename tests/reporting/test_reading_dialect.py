import csv
import io

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dr_lessons.reporting import TableError, report
from dr_lessons.reporting.limits import SEPARATORS
from dr_lessons.reporting.reading import dialect


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("name", ["größe", "price €", "µg", "°C", "año"])
def test_encodings(read, encoding, name):
    content = f"{name},b\n" + "".join(f"{i * i}.5,{i % 3}\n" for i in range(10))
    assert read(content, encoding).names == [name, "b"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_the_first_accent_may_be_the_last_character_of_a_large_file(read, encoding):
    rows = "".join(f"{i % 7},{i % 5},{'n' * 300}{i}\n" for i in range(30_000))
    assert read(f"a,b,name\n{rows}1,2,Zoë", encoding).keys["name"][-1].as_py() == "Zoë"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("block", range(20, 26))
def test_a_block_may_end_at_any_byte(read, monkeypatch, encoding, block):
    monkeypatch.setattr(dialect, "BLOCK_BYTES", block)
    for shift in range(block):
        names = [f"n{i}" for i in range(11)] + ["x" * shift + "ë 5€"]
        content = "name,a,b\n" + "".join(f"{name},{i % 7},{i % 5}\n" for i, name in enumerate(names))
        assert read(content, encoding).keys["name"].to_pylist() == names


@pytest.mark.parametrize("cut", range(3))
def test_the_sample_may_end_inside_a_character(read, cut):
    names = ["x" * cut] + [f"{'東京' * 500}{i}" for i in range(300)]
    content = "name,a,b\n" + "".join(f"n{name},{i % 7},{i % 5}\n" for i, name in enumerate(names))
    assert read(content).keys["name"][-1].as_py() == f"n{names[-1]}"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.integers(0, 10**6),
    st.sampled_from(list(SEPARATORS)),
    st.sampled_from([";", ",", "|", "; ", ", "]),
    st.sampled_from(".,"),
    st.sampled_from(["", "Shops\n\n", "Shops, by region; 2024\n"]),
    st.integers(2, 5),
    st.integers(1, 4),
)
def test_other_separators_inside_cells_never_change_the_numbers(
    read, seed, separator, between_tags, point, title, width, n_tags
):
    rng = np.random.default_rng(seed)
    X = rng.normal(30, 40, (15, width)).round(2)
    file = io.StringIO()
    writer = csv.writer(file, delimiter=SEPARATORS[separator])
    writer.writerow([*"abcde"[:width], "tags"])
    for row in X:
        tags = between_tags.join(rng.choice(["red", "dark blue", "oak"], n_tags))
        writer.writerow([*(f"{x:.2f}".replace(".", point) for x in row), tags])
    try:
        table = read(title + file.getvalue())
    except TableError as error:
        assert "--separator" in str(error)
        assert n_tags > width  # Only where the tags make more cells than the real separator does.
        table = read(title + file.getvalue(), separator=separator)
    np.testing.assert_array_equal(table.X, X)


@pytest.mark.parametrize("width", [2, 3, 6])
@pytest.mark.parametrize("separator", ";\t|")
def test_decimal_commas_without_a_header_are_not_separators(read, planted, separator, width):
    frame = planted(20, width).round(2)
    content = frame.to_csv(sep=separator, decimal=",", header=False, index=False)
    np.testing.assert_array_equal(read(content).X, frame)


def test_a_separator_that_cannot_apply_is_refused(shops, tmp_path):
    shops.to_csv(path := tmp_path / "shops.csv", index=False)
    assert report(path, separator="comma").columns_used == ["sales", "growth", "visits"]
    for source, separator, message in [
        (path, "tab", "split at tabs"),
        (path, ":", "one of comma, semicolon, tab, bar"),
        (shops, "comma", "Only a text file"),
    ]:
        with pytest.raises(TableError, match=message):
            report(source, separator=separator)


@pytest.mark.parametrize(("rows", "width"), [(12, 3), (300, 3), (40, 3000)])
@pytest.mark.parametrize("separator", ";\t")
def test_commas_in_titles_and_footnotes_have_no_say(read, planted, separator, rows, width):
    frame = planted(rows, width).round(2)
    titles = "".join(f"# Run {i}, by day, by site\n" for i in range(rows // 6))
    content = titles + frame.to_csv(sep=separator, decimal=",", index=False) + "Source: the lab, 2024\n"
    np.testing.assert_array_equal(read(content).X, frame)


@pytest.mark.parametrize("written", ["1 234,5{}", "1'234,5{}", "1234,5{} kg", "1.234,5{} €"])
@pytest.mark.parametrize("width", [2, 9])
def test_grouped_digits_and_units_do_not_hide_the_separator(read, written, width):
    digits = np.random.default_rng(0).integers(0, 10, (12, width))
    rows = ["abcdefghi"[:width], *(map(written.format, row) for row in digits)]
    np.testing.assert_allclose(read("\n".join(map(";".join, rows))).X, 1234.5 + digits / 100)
