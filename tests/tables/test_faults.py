"""Kinds of file that were once misread, each with the table that it should give."""

from io import BytesIO

import numpy as np
import openpyxl
import pandas as pd
import pytest

import lecturekit as lk
from lecturekit.tables import bundled, values

same = pd.testing.assert_frame_equal


def read(content, **options):
    return lk.read_table(content.encode() if isinstance(content, str) else content, **options)


def saved(data, **options):
    return data.to_csv(**{"index": False, "lineterminator": "\n"} | options)


ELECTRIC = saved(lk.load("electric"))


@pytest.mark.parametrize(
    "content, line",
    [
        (ELECTRIC + "\n61083,180.90\n", 56),
        (ELECTRIC + "61083,181\n", 55),
        (ELECTRIC + ",180.9\n", 55),
        (ELECTRIC + "61083,3.41\n", 55),
        (ELECTRIC + "1152.5,3.41\n", 55),
        (ELECTRIC.replace("\n", "\n61083,180.90\n", 1), 2),
    ],
    ids=["AutoSum", "rounded", "one column", "sum and mean", "means", "first"],
)
def test_a_total_with_no_label(refused, content, line):
    with refused(f"skip=[{line}]", f"keep=[{line}]"):
        read(content)
    same(read(content, skip=[line]), lk.load("electric"))
    assert len(read(content, keep=[line])) == 54


@pytest.mark.parametrize("above", [False, True])
@pytest.mark.parametrize("sizes", [[20, 20, 11], [1, 30, 1, 18, 1], [3] * 17])
def test_subtotals_and_a_total_in_italian(refused, sizes, above):
    clean = lk.load("crime").iloc[:51]
    parts = []
    for _, group in clean.groupby(np.repeat(range(len(sizes)), sizes)[: len(clean)]):
        subtotal = group.sum(numeric_only=True).round(2).to_frame().T.assign(state="Parziale")
        parts += [subtotal, group] if above else [group, subtotal]
    parts.append(clean.sum(numeric_only=True).round(2).to_frame().T.assign(state="Totale"))
    table = pd.concat(parts, ignore_index=True)[clean.columns]
    lines = (table.index[table["state"].isin(["Parziale", "Totale"])] + 2).tolist()
    with refused(f"skip={lines}"):
        read(saved(table))
    same(read(saved(table), skip=lines), clean)


@pytest.mark.parametrize(
    "y, lines",
    [([12, 30, 25, 41, 18, 126], [7]), ([21, 32, 44, 97, 4, 11, 6, 21, 118], [5, 9, 10])],
)
def test_totals_in_a_single_short_column(refused, y, lines):
    with refused(f"skip={lines}"):
        read(saved(pd.DataFrame({"g": "a", "y": y})))


def test_advice_for_a_total_spares_the_data_below_it(refused):
    with refused("skip=[2] "):
        read("g,y\nTotal,6\na,1\nb,2\nc,3\n")


@pytest.mark.parametrize("name", bundled.LABELS)
def test_sound_data_are_read_in_any_order(name):
    clean = lk.load(name)
    for column in clean:
        assert len(read(saved(clean.sort_values(column, kind="stable")))) == len(clean)


def test_chance_sums_are_not_totals():
    rng = np.random.default_rng(1)
    tables = [
        rng.integers(0, rng.choice([2, 4, 10]), (rng.integers(3, 30), rng.integers(2, 6)))
        for _ in range(150)
    ]
    tables += [
        np.c_[2 ** np.arange(20), np.arange(20)],
        np.tile([[10, 1], [20, 2], [30, 3]], (9, 1)),
    ]
    for numbers in tables:
        assert read(saved(pd.DataFrame(numbers).add_prefix("x"))).shape == numbers.shape


@pytest.mark.parametrize("question", ["How old?", '"How old\nare you?"'])
@pytest.mark.parametrize("answers", [[31, 45, 27, 52], ["old", "young", "old", "old"]])
def test_a_survey_export(refused, question, answers):
    content = f'Q1,Q2\n{question},Where?\n{{"ImportId":"QID1"}},{{"ImportId":"QID2"}}\n'
    content += "".join(f"{answer},here\n" for answer in answers)
    skip = range(2, 4 + question.count("\n"))
    with refused("header=1 if the names are ['Q1', 'Q2']", "questions"):
        read(content)
    for header in [None, 1]:
        same(read(content, header=header, skip=skip), pd.DataFrame({"Q1": answers, "Q2": "here"}))


def test_a_skipped_line_does_not_make_a_title_of_the_names(refused):
    with refused("header=1 if the names are ['x', 'y']", "units"):
        read("x,y\nLength,Mass\nm,kg\n1,2\n3,5\n4,4\n", skip=[2])


def test_units_do_not_outrank_names(refused):
    with refused("header=1 if the names are ['id', '2019', 'score']", "units"):
        read("id,2019,score\ncode,kg,points\na,1,2\nb,3,5\nc,4,4\n")


@pytest.mark.parametrize("code", [":", "n.a.", "secret"])
@pytest.mark.parametrize("row", range(4))
def test_a_year_as_a_name(refused, row, code):
    clean = pd.DataFrame({"geo": ["AT", "BE", "CZ", "DE", "EE"], "2020": [1.5, 7, 2.5, 6, 3]})
    clean.loc[row, "2020"] = np.nan
    content = saved(clean, na_rep=code)
    with refused("Pass header=1 if the names are ['geo', '2020']"):
        read(content)
    same(read(content, header=1, missing=code), clean)


@pytest.mark.parametrize(
    "cell, flag",
    [("7.1 b", "b"), ("7.1*", "*"), ("7.1 (p)", "(p)"), ("7.1[2]", "[2]"), ("~7.1", "~")],
)
def test_a_flagged_number(refused, cell, flag):
    content = f"g,y\na,{cell}\nb,2.5\nc,3\n"
    with refused(f"{cell!r} on line 2", f"flags={[flag]}"):
        read(content)
    assert read(content, flags=[flag])["y"].tolist() == [7.1, 2.5, 3]


def test_a_column_in_which_most_numbers_are_flagged(refused):
    with refused("flags=['b', 'e']"):
        read("x,y\n1,7.1 b\n5,2.5 e\n2,3.5 e\n4,4\n")


@pytest.mark.parametrize("code", ["#N/A", "N/A", "NULL", "."])
def test_a_missing_truth_value(code):
    column = read(f"x,t\n1,TRUE\n5,{code}\n2,FALSE\n")["t"]
    pd.testing.assert_series_equal(column, pd.Series([True, np.nan, False], name="t"))


def test_no_error_becomes_a_level(refused):
    assert read("x,g\n1,yes\n5,#N/A\n2,no\n")["g"].isna().tolist() == [False, True, False]
    for first, odd, last in [("TRUE", "?", "FALSE"), ("yes", "#REF!", "no")]:
        content = f"x,g\n1,{first}\n5,{odd}\n2,{last}\n"
        with refused(f"missing={[odd]}"):
            read(content)
        assert read(content, missing=odd)["g"].isna().tolist() == [False, True, False]
        assert read(content, labels="g")["g"].tolist() == [first, odd, last]


def test_a_cell_merged_over_its_rows():
    book, file = openpyxl.Workbook(), BytesIO()
    rows = [["Trial"], [], ["g", "y", "dose"], ["a", 1, 5], [None, 4], ["b", 2], [None, 7, 9]]
    for row in [*rows, [None, 3, 8]]:
        book.active.append(row)
    for area in ["A1:C2", "A4:A5", "A6:A7", "C4:C6"]:
        book.active.merge_cells(area)
    book.save(file)
    expected = {"g": [*"aabb", np.nan], "y": [1, 4, 2, 7, 3], "dose": [5, 5, 5, 9, 8]}
    same(read(file.getvalue()), pd.DataFrame(expected))


def test_a_column_of_names_as_the_index(refused):
    clean = lk.load("crime").set_index("state")
    same(read(saved(clean, index=True), index="state"), clean)
    unnamed = read(saved(clean.rename_axis(None), index=True), index="column_1")
    same(unnamed, clean, check_names=False)
    with refused("line 3", "repeats"):
        read("g,y\na,1\na,2\n", index="g")
    with refused("line 3 has no name"):
        read("g,y\na,1\n,2\n", index="g")
    with refused("no column called 'h'"):
        read("g,y\na,1\nb,2\n", index="h")


def test_an_open_file_in_another_encoding(tmp_path, refused):
    path = tmp_path / "cp1252.csv"
    path.write_bytes("g,y\né,1\nb,2\n".encode("cp1252"))
    with path.open(encoding="utf-8") as file, refused("Line 2", "encoding='cp1252'"):
        lk.read_table(file)
    with path.open(encoding="utf-8") as file:
        assert lk.read_table(file, encoding="cp1252")["g"].tolist() == ["é", "b"]
    with refused("can't be read"):
        lk.read_table(file)


def long_table(rows=600):
    rng = np.random.default_rng(2)
    return pd.DataFrame(
        {
            "g": rng.choice(["a", "b, c", "None", "NA"], rows),
            "n": rng.integers(0, 99, rows),
            "t": rng.random(rows) < 0.5,
            "x": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(size=rows)),
        }
    )


@pytest.mark.parametrize(
    "options", [{}, {"index": True}, {"lineterminator": "\r\n"}, {"na_rep": "NA"}, {"quoting": 1}]
)
def test_a_long_file_is_read_exactly(options):
    clean = long_table()
    table = read("A title\n\n" + saved(clean, **options))
    same(table, clean.assign(g=clean["g"].mask(clean["g"] == "NA")), rtol=1e-15)


LINE = 602  # the first after the long table, and far below the lines that settle the layout


@pytest.mark.parametrize(
    "cell, value",
    [('"1,234.0"', 1234), ("1 234", 1234), (" 5 ", 5), ("1.0", 1), ("−1", -1)]
    + [("#N/A", np.nan), ("NA ", np.nan), ("", np.nan)],
)
def test_a_number_far_down_may_be_spelt_in_another_way(cell, value):
    clean = long_table()
    column = read(saved(clean) + f"a,{cell},True,1.5\n")["n"]
    np.testing.assert_array_equal(column, [*clean["n"], value])


ODD_CELLS = ["inf", "NAN", "?", "7 b", '"1,5"', '"a\nb"', "#REF!", "Total"]
ODD_LINES = [f"a,{cell},True,1.5" for cell in [*ODD_CELLS, "$3", "TRUE", "9" * 17, "1e999", '"']]
ODD_LINES += [f"a,1,{cell},2" for cell in [*ODD_CELLS, "1.0"]]
ODD_LINES += ["#REF!,1,True,2", "Total,1,True,2", '",1,True,2']
ODD_LINES += ["a,1,True", '"b, c",1,True', "a,1,True,2,3", "a,1,True,2,,3"]


@pytest.mark.parametrize("line", ODD_LINES)
def test_a_fault_far_down_is_refused_by_its_line(refused, line):
    with refused(f"ine {LINE} "):
        read(saved(long_table()) + line + "\n")


@pytest.mark.parametrize("line", ["", ",,,", '"","","",""', "# note,,,", "---,,,", "\nEnd"])
def test_a_line_without_data_far_down_is_passed_over(line):
    content = saved(long_table())
    same(read(content + line + "\n"), read(content))


def test_one_row_may_end_in_a_separator():
    content = saved(long_table()) + "a,1,True,2"
    same(read(content + ",\n"), read(content))


@pytest.mark.parametrize("cell", ["1.5", "0.125", "1.2345", "1234.567", "01.05.2020"])
def test_a_misplaced_thousands_mark_is_not_dropped(refused, cell):
    content = "g;y\n" + "".join(f"a;1.{n},5\n" for n in range(100, 700))
    assert read(content)["y"].iloc[-1] == 1699.5
    with refused(f"{cell!r} on line {LINE}"):
        read(f"{content}a;{cell}\n")


@pytest.mark.parametrize("sep", ";\t")
def test_the_first_mark_may_come_far_down(refused, sep):
    content = f"g{sep}y\n" + "".join(f"a{sep}{n}\n" for n in range(300, 900))
    for cell in ["2,5", "2.5"]:
        assert read(f"{content}a{sep}{cell}\n")["y"].iloc[-1] == 2.5
    for cell in ["1,000", "1.000"]:
        with refused(f"line {LINE}", "decimal="):
            read(f"{content}a{sep}{cell}\n")


def test_lines_are_counted_through_empty_lines_and_tall_cells(refused):
    with refused("'?' on line 8"):
        read('g,y\n"a\n\nb",1\n\nc,2\nd,4\ne,?\n')


def test_stray_quotation_marks_swallow_no_rows(refused):
    with refused("Line 3", "quotation mark"):
        read('y,g\n1,a\n2,"b\n3,c\n4,"d\n5,e\n')


@pytest.mark.parametrize(
    "spelling, options",
    [
        ({"sep": ";", "decimal": ","}, {}),
        ({"na_rep": "?"}, {"missing": "?"}),
        ({"na_rep": "-99"}, {"missing": "-99"}),
    ],
)
def test_decimal_commas_and_missing_codes_are_left_to_pandas(monkeypatch, spelling, options):
    """Converting numbers from text ourselves is many times slower."""
    clean = long_table()[["n", "x"]]
    monkeypatch.setattr(values, "convert", lambda *_: pytest.fail("A column was read as text."))
    same(read(saved(clean, **spelling), **options), clean)


COMMENTS = (
    "# Monthly means\n#\n# Contact: the laboratory, room 12\n#\n\n# Missing months are NaN.\n#\n"
)
MONTHS = pd.DataFrame({"year": 1958, "month": [3, 4, 5, 6], "mean": [315.7, 317.45, np.nan, 317.2]})


@pytest.mark.parametrize(
    "names", ["# year month mean\n", "#year  month    mean\n#\n", "year month mean\n"]
)
def test_aligned_text_under_comments_takes_its_names_from_the_last(names):
    same(read(COMMENTS + names + MONTHS.to_string(index=False, header=False)), MONTHS)


def test_comments_without_names_are_settled_by_one_message(refused):
    content = COMMENTS + MONTHS.to_string(index=False, header=False)
    with refused("line 8", "header=False"):
        read(content)
    same(read(content, header=False).set_axis(MONTHS.columns, axis=1), MONTHS)


@pytest.mark.parametrize(
    "content", ["g\na\nb\n\nc\nd\n", "g h\na b\nb c\n\nc d\nd e\n", "g,h\na,b\nb,c\n\nc,d\nd,e\n"]
)
def test_labels_after_an_empty_line_are_not_notes(content):
    assert read(content)["g"].tolist() == ["a", "b", "c", "d"]


def test_a_total_under_a_long_file(refused):
    table = long_table(4000)
    with refused("skip=[4002]"):
        read(saved(table) + f",{table['n'].sum()},,{table['x'].sum()}\n")


def test_a_minus_sign_is_never_dropped_as_a_flag(refused):
    with refused("'4-' on line 3", "missing="):
        read("g,y\na,-1\nb,4-\nc,2\n")
    assert read("g,y\na,-1\nb,4-\nc,2\n", flags="-")["y"].tolist() == [-1, 4, 2]


def test_every_number_may_have_a_flag():
    assert read("g,y\na,5 b\nb,4 b\n", header=1, flags="b")["y"].tolist() == [5, 4]


def test_a_markdown_table_in_its_fence():
    content = "```\n| x | y |\n|---|--:|\n| 1 | 2.5 |\n| 3 | 4 |\n```\n"
    same(read(content), pd.DataFrame({"x": [1, 3], "y": [2.5, 4]}))


def test_rows_that_repeat_their_group_are_not_subtotals():
    rng = np.random.default_rng(3)
    groups = pd.DataFrame(rng.uniform(1, 9, (40, 3)).round(2)).add_prefix("x")
    table = groups.loc[groups.index.repeat(3)].assign(y=rng.integers(1, 30, 120))
    assert len(read(saved(table))) == 120
