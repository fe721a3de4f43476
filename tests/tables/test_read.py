import csv
import zipfile
from io import BytesIO, StringIO

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lecturekit as lk
from lecturekit.tables import limits


def saved(data, **options):
    return data.to_csv(**{"index": False, "lineterminator": "\n"} | options)


def european(data):
    return saved(data, sep=";", decimal=",")


def workbook(data, title=None, notes=False, **options):
    file = BytesIO()
    with pd.ExcelWriter(file) as writer:
        if notes:
            pd.DataFrame({"Read me": ["Collected in 1985"]}).to_excel(
                writer, sheet_name="n", index=False
            )
        data.to_excel(writer, sheet_name="data", **{"index": False} | options)
        if title:
            writer.sheets["data"]["A1"] = title
    return file.getvalue()


def from_one(data):
    return data.set_axis(range(1, len(data) + 1))


FORMS = {
    "plain": saved,
    "semicolons and decimal commas": european,
    "semicolons and points": lambda d: saved(d, sep=";"),
    "commas and quoted decimal commas": lambda d: saved(d, decimal=","),
    "tabs": lambda d: saved(d, sep="\t"),
    "tabs and decimal commas": lambda d: saved(d, sep="\t", decimal=","),
    "pipes": lambda d: saved(d, sep="|"),
    "byte-order mark and CRLF": lambda d: "\ufeff" + european(d).replace("\n", "\r\n"),
    "old Mac line ends": lambda d: saved(d).replace("\n", "\r"),
    "Excel's hint": lambda d: "sep=;\n" + european(d),
    "title": lambda d: "Table 5\n" + saved(d),
    "title with a comma": lambda d: "Readings, second series\n\n" + saved(d),
    "title over semicolons": lambda d: "Readings, 1985, revised\n" + european(d),
    "padded title": lambda d: "Table 5" + "," * (d.shape[1] - 1) + "\n,\n" + saved(d),
    "comments": lambda d: "# from the lab, checked\n" + saved(d) + "# end\n",
    "note below": lambda d: saved(d) + "\nSource: the yearbook\n",
    "empty rows": lambda d: saved(d).replace("\n", "\n\n,,\n"),
    "stray spaces": lambda d: saved(d).replace(",", " , ").replace("\n", " \n"),
    "rows that end in a comma": lambda d: saved(d).replace("\n", ",\n"),
    "the same but for the header": lambda d: saved(d).replace("\n", ",\n").replace(",\n", "\n", 1),
    "all quoted": lambda d: saved(d, quoting=csv.QUOTE_ALL),
    "write.csv": lambda d: saved(
        from_one(d), index=True, na_rep="NA", quoting=csv.QUOTE_NONNUMERIC
    ),
    "write.table": lambda d: saved(
        from_one(d), index=True, index_label=False, sep=" ", na_rep="NA"
    ),
    "write.table with commas": lambda d: saved(
        from_one(d).rename(str), index=True, index_label=False, quoting=csv.QUOTE_NONNUMERIC
    ),
    "one space": lambda d: saved(d, sep=" ", na_rep="NA"),
    "one space and decimal commas": lambda d: saved(d, sep=" ", decimal=",", na_rep="NA"),
    "aligned": lambda d: d.to_string(index=False),
    "aligned with blanks": lambda d: d.to_string(index=False, na_rep="", col_space=18),
    "aligned under a title": lambda d: "Table of readings\n\n" + d.to_string(),
    "xlsx": workbook,
    "xlsx with row numbers": lambda d: workbook(d, index=True),
    "xlsx with a title and margins": lambda d: workbook(d, "Table 5", startrow=3, startcol=2),
    "xlsx after a sheet of notes": lambda d: workbook(d, notes=True),
}


def read(content, **options):
    return lk.read_table(content.encode() if isinstance(content, str) else content, **options)


@pytest.mark.parametrize("name", ["cars", "electric", "windmill", "birthweight", "crime"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(name, form):
    clean = lk.load(name)
    pd.testing.assert_frame_equal(read(FORMS[form](clean)), clean, check_exact=False, rtol=1e-14)


def test_every_kind_of_source(tmp_path):
    path = tmp_path / "é x.csv"
    path.write_bytes(b"x,y\n1,2.5\n")
    upload = {"name": "a.csv", "content": memoryview(path.read_bytes())}
    with path.open("rb") as file:
        for source in [path, str(path), file, StringIO("x,y\n1,2.5\n"), upload, (upload,)]:
            assert lk.read_table(source).to_dict("list") == {"x": [1], "y": [2.5]}


@pytest.mark.parametrize(
    "content, expected",
    [
        ("g,y\nNone,1,\nnull,2,\nNA,3,\n", {"g": ["None", "null", np.nan], "y": [1, 2, 3]}),
        ("x;y\n1.234,5;1.234\n2,5;987\n", {"x": [1234.5, 2.5], "y": [1234, 987]}),
        ('x,y\n"1,234.5",−2\n3,1e-3\n', {"x": [1234.5, 3], "y": [-2, 0.001]}),
        ("x;y\n1 234,5;12%\n2;7,5 %\n", {"x": [1234.5, 2], "y": [0.12, 0.075]}),
        ("x,y\n$1.50,TRUE\n-$2.00,false\n", {"x": [1.5, -2], "y": [True, False]}),
        ("x,y\n1.234,1\n2,2\n", {"x": [1.234, 2], "y": [1, 2]}),
        (
            f"  g {'t':>19} y\n  a 2020-01-01 10:00:00 1\n  b 2020-01-01 11:00:00 2\n",
            {"g": ["a", "b"], "t": ["2020-01-01 10:00:00", "2020-01-01 11:00:00"], "y": [1, 2]},
        ),
        ("g y\n<NA> 1\nb 2\n", {"g": [np.nan, "b"], "y": [1, 2]}),
        (
            "g,y\naverage,1\ngood,2\naverage,3\n",
            {"g": ["average", "good", "average"], "y": [1, 2, 3]},
        ),
        ('"","y"\n"1",58\n"2",59\n"3",61\n', {"y": [58, 59, 61]}),
        (",x,y\n2001,1,5\n2002,2,6\n", {"column_1": [2001, 2002], "x": [1, 2], "y": [5, 6]}),
        (
            f"id,y\n{10**18},1\n{10**18 + 1},2\n",
            {"id": [str(10**18), str(10**18 + 1)], "y": [1, 2]},
        ),
        ("y\n1,5\n2,25\n", {"y": [1.5, 2.25]}),
        ("id,2019,score\na,1,2\nb,3,4\n", {"id": ["a", "b"], "2019": [1, 3], "score": [2, 4]}),
        ("x,note\n1,a;b\n2,c;d\n", {"x": [1, 2], "note": ["a;b", "c;d"]}),
        ('x,"floor\narea"\n1,"a\nb"\n2,c\n', {"x": [1, 2], "floor area": ["a\nb", "c"]}),
        (
            "town      floor area\nNew York        12.5\nOslo             3\n",
            {"town": ["New York", "Oslo"], "floor area": [12.5, 3]},
        ),
        ("e\u0301,g\n1,a\n2,b\n", {"é": [1, 2], "g": ["a", "b"]}),
        (workbook(pd.DataFrame({"x": [1.234, 5], "y": [0, 1]})), {"x": [1.234, 5], "y": [0, 1]}),
    ],
)
def test_small_files(content, expected):
    pd.testing.assert_frame_equal(read(content), pd.DataFrame(expected))


def two_sheets():
    file = BytesIO()
    with pd.ExcelWriter(file) as writer:
        for name in ["2019", "2020"]:
            pd.DataFrame({"x": [1, 2], "y": int(name)}).to_excel(
                writer, sheet_name=name, index=False
            )
    return file.getvalue()


@pytest.mark.parametrize(
    "content, phrases, options, y",
    [
        (
            "x,y\n1,2\n2,?\n3,4\n",
            ["'?' on line 3", "missing=['?']"],
            {"missing": ["?"]},
            [2, np.nan, 4],
        ),
        ("x,y\n1,1\n2,2\n3,3+\n", ["line 4", "labels=['y']"], {"labels": ["y"]}, ["1", "2", "3+"]),
        (
            "x\ty\n1\t1,234\n2\t987\n",
            ["'1,234' on line 2", "decimal="],
            {"decimal": "."},
            [1234, 987],
        ),
        ("x;y\n1;1.234\n2;2.500\n", ["line 2", "decimal="], {"decimal": ","}, [1234, 2500]),
        (
            "x;y\n1;1,5\n2;2.5\n3;3,5\n",
            ["'2.5' on line 3", "decimal mark"],
            {"skip": 3},
            [1.5, 3.5],
        ),
        ("x,y\nkg,m\n1,2\n3,4\n", ["header=1", "header=2", "units"], {"skip": [2]}, [2, 4]),
        ("Cars, small\nx,y\n1,2\n3,4\n", ["header=2"], {"header": 2}, [2, 4]),
        ("g,y\na,1\nb,2\nTotal,3\n", ["Line 4", "skip=[4]"], {"skip": [4]}, [1, 2]),
        ("g,y\na,1\nb,2\nmean,3\n", ["Line 4", "keep=[4]"], {"keep": 4}, [1, 2, 3]),
        ("g,y\na,1\nb,3\nMean,2\nSD,1\n", ["skip=[4, 5]"], {"skip": [4, 5]}, [1, 3]),
        ("g,y\na,1\nb,3\n\nTotal (n=2),4\nBy me,\n", ["Line 5"], {"skip": [5, 6]}, [1, 3]),
        ("Source,Bank,\n,,\ny,2019,2020\nA,1,2\nB,2,3\n", ["header=3"], {"header": 3}, ["A", "B"]),
        ("y,2019,2020\nA,1,2\nB,2,3\n", ["header=1"], {"header": 1}, ["A", "B"]),
        ('"y"\n"1",58\n"2",59\n', ["any other line"], {"header": 1}, [58, 59]),
        ("By,me,\n,,\ny,7,8\na,1,2\nb,2,3\n", ["header=3"], {"header": 3}, ["a", "b"]),
        ("x,y\n1,2\n2,3,5\n3,4\n", ["Line 3 has 3 cells"], {"skip": [3]}, [2, 4]),
        ("x,z,y\n1,2,3\n2,3\n3,4,5\n", ["Line 3 has 2 cells"], {"skip": [3]}, [3, 5]),
        ('y,g\n1,a\n2,"b\n3,c\n', ["Line 3", "never closed"], {"skip": [3]}, [1, 3]),
        ("g,y\né,1\nb,2\n".encode("cp1252"), ["Line 2", "cp1252"], {"encoding": "cp1252"}, [1, 2]),
        ("g\ty\né\t1\n".encode("utf-16"), ["Line 1", "utf-16"], {"encoding": "utf-16"}, [1]),
        (two_sheets(), ["'2019', '2020'", "sheet="], {"sheet": "2020"}, [2020, 2020]),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(refused, content, phrases, options, y):
    with refused(*phrases):
        read(content)
    pd.testing.assert_series_equal(read(content, **options)["y"], pd.Series(y, name="y"))


@pytest.mark.parametrize("content", ["x,y\n1,-99.0\n2,3.5\n", "x;y\n1;-99,00\n2;3,5\n"])
@pytest.mark.parametrize("code", [-99, "-99"])
def test_a_code_for_missing_is_matched_by_its_value(content, code):
    assert read(content, missing=[code])["y"].isna().tolist() == [True, False]


def test_skipping_one_line_does_not_let_a_total_in(refused):
    with refused("Line 5", "skip=[5]", "add to it"):
        read("g,y\n,kg\na,1\nb,3\nTotal,4\n", skip=[2])


def test_a_file_with_no_header(refused):
    for content in ["1,2\n3,4\n5,6\n", "1,2\n3,?\n5,6\n7,8\n"]:
        with refused("line 1", "header=False"):
            read(content)
    assert read("1,2\n3,4\n", header=False).to_dict("list") == {
        "column_1": [1, 3],
        "column_2": [2, 4],
    }


@pytest.mark.parametrize(
    "content, phrase",
    [
        ("", "no rows"),
        ("x,y\n", "no rows"),
        ("x,x\n1,2\n", "Two columns"),
        ('"t" "y" "g"\n2020-01-01 10:00:00 1 u\n2020-01-02 11:00:00 2 v\n', "4 cells"),
        (workbook(pd.DataFrame({"x": [1, 2], "y": ["=A2*2", "=A3*2"]})), "Cell B2"),
        ("x,y\n1,2,5\n2,3,5\n", "Line 2 has 3 cells"),
        ("x,y\n1,2\n3,4\n\nu,v\n5,6\n7,8\n", "line 5"),
        (b"PK\x03\x04 and nothing more", "readable xlsx"),
        ("a," * 3000 + "\n" + "1," * 3000, "2,000 columns"),
    ],
)
def test_files_that_cannot_be_read(refused, content, phrase):
    with refused(phrase):
        read(content)


def test_a_path_that_cannot_be_read(tmp_path, refused):
    (tmp_path / "mine.csv").touch()
    (tmp_path / "old.xls").write_bytes(b"\xd0\xcf\x11\xe0")
    with refused("no file", "mine.csv"):
        lk.read_table(tmp_path / "min.csv")
    with refused("can't be opened"):
        lk.read_table(tmp_path)
    with refused("Save the file as .xlsx"):
        lk.read_table(tmp_path / "old.xls")


def test_a_file_beyond_the_limit_is_refused_unread(tmp_path, refused):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with refused("100,000,000 bytes"):
        lk.read_table(tmp_path / "big.csv")


def test_a_small_workbook_that_unpacks_to_a_huge_one_is_refused(refused):
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(limits.MAX_UNPACKED + 1))
    with refused("unpacked"):
        read(file.getvalue())


def test_a_sparse_workbook_with_far_off_cells_is_refused(refused):
    book, file = openpyxl.Workbook(), BytesIO()
    for row in range(1, 2000):
        book.active.cell(row, 16_000, 1)
    book.save(file)
    with refused("limit"):
        read(file.getvalue())


@given(
    st.lists(
        st.lists(st.sampled_from(["1", "2,5", "a", "", '"', " ", "#", "NA"]), max_size=4),
        max_size=6,
    ),
    st.sampled_from(",; \t"),
)
def test_any_text_gives_a_table_or_a_message(rows, sep):
    try:
        assert len(read("\n".join(map(sep.join, rows))).columns)
    except lk.LecturekitError as error:
        assert str(error).endswith(".")
