import pytest

from tests.data.helpers import noted, read, refusal, values

BODY = "1,bog,0.5\n0,fen,1.5\n1,bog,2.25\n0,fen,3\n"
CLEAN = "y,site,x\n" + BODY
EXPECTED = {"y": [1, 0, 1, 0], "site": ["bog", "fen", "bog", "fen"], "x": [0.5, 1.5, 2.25, 3]}


@pytest.mark.parametrize(
    "above",
    [
        "Nest survey\n",
        "Nest survey, 2025\n",
        "Nest survey, Hoy, spring\n\n",
        "Nest survey,,\n,,\n",
        "# Exported by Ann, Bo, Cy\n# units: m; kg\n",
        "# Exported by Ann, Bo, Cy, Di\n",
        "Observer:,Ann\nYear:,2025\n",
        "Observer,Ann\nYear,2025\n",
        "Observer,Ann,\nYear,2025,\n,,\n",
        "\n\n",
    ],
)
def test_lines_above_the_names_are_skipped(above):
    table = read(above + CLEAN)
    assert values(table) == EXPECTED
    assert table.rows[0] == above.count("\n") + 2


@pytest.mark.parametrize(
    "below",
    [
        "\nSource: field notes\n",
        "Checked by Ann, 2025\n",
        "# end\n",
        "Total,,7.25\n",
        "\nTotal,,7.25\nMean,,1.8\n",
        "```\n",
    ],
)
def test_lines_below_the_data_are_left_out_with_a_note(below):
    table = read(CLEAN + below)
    assert values(table) == EXPECTED
    assert noted(table, "Left out row")


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("bog", ' "bog"'),
        CLEAN.replace(",", "   ").replace("\n", " \n  "),
        CLEAN.replace(",", " ").replace(".", ","),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace(",", ",,"),
        CLEAN.replace(",", " ").replace("1.5\n", "1.5\n# second visit\n"),
        "y,site,x,\n" + BODY,
        "y,site,x\n---,---,---\n" + BODY,
        "y,site,x\n-,,-\n" + BODY,
        ",,,,\n" + "".join(f",,{line}\n" for line in CLEAN.splitlines()),
        "".join(f"{i - 1 if i else ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
        '"y","site","x"\n' + "".join(f'"{i}",{x}\n' for i, x in enumerate(BODY.splitlines())),
        CLEAN.replace("1.5\n", "1.5\n# second visit, in rain\n"),
        CLEAN.replace("1.5\n", "1.5\n\ny,site,x\n"),
    ],
)
def test_other_layouts_give_the_same_table(text):
    assert values(read(text)) == EXPECTED


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("y,site,x\n,,(m)\n", ["y", "site", "x (m)"]),
        ("y,site,x\n-,-,m\n", ["y", "site", "x m"]),
        ("y,site,x\n0/1,name,m\n", ["y 0/1", "site name", "x m"]),
        ("y,Nest,\n,site,x\n", ["y", "Nest site", "Nest x"]),
        ("2024,,2025\nn,site,n\n", ["2024 n", "2024 site", "2025 n"]),
        ("y,Year,\n,2024,2025\n", ["y", "Year 2024", "Year 2025"]),
        ("x,x,x_2\n", ["x", "x_3", "x_2"]),
        ("y,,x\n", ["y", "column_B", "x"]),
        ('"y\n(0/1)", the  `site`,x\n', ["y (0/1)", "the 'site'", "x"]),
        ("# of eggs,site,x\n", ["# of eggs", "site", "x"]),
        ("# eggs,site,x\n", ["# eggs", "site", "x"]),
        ("2024,site,2025\n", ["2024", "site", "2025"]),
    ],
)
def test_column_names(header, names):
    assert values(read(header + BODY)) == dict(zip(names, EXPECTED.values(), strict=True))


def test_statistics_under_a_sum_go_with_it_but_north_stays():
    table = read("plot,up\nE,3\nS,1\nW,9\nN,4\nSum,17\nn,4\nSD,3.4\n")
    assert values(table)["plot"] == ["E", "S", "W", "N"]


@pytest.mark.parametrize(
    ("last", "is_data"),
    [
        ("Total,9,10", True),
        ("Total,9,10\nSource: field notes,,", True),
        ("Total,11,30", False),
        ("Total,12,30", False),  # a sum that is out of date
        ("Total,,10", False),
        ("\nTotal,9,10", False),
        ("Average,3.7,10", False),
    ],
)
def test_a_last_level_called_total_is_told_from_a_summary(last, is_data):
    table = read(f"shade,dead,n\nNone,1,10\nPartial,4,10\nHeavy,6,10\n{last}\n")
    assert values(table)["dead"] == [1, 4, 6] + [9] * is_data
    assert noted(table, "row")


def test_commas_in_names_and_numbers_do_not_outvote_semicolons():
    table = read("mass, g;length, mm\n1,5;0,5\n0,2;1,25\n")
    assert values(table) == {"mass, g": [1.5, 0.2], "length, mm": [0.5, 1.25]}


def test_one_column():
    assert values(read("x\n1,5\n2,25\n")) == {"x": [1.5, 2.25]}
    assert values(read("site\nwet heath\nbog\nbog\n")) == {"site": ["wet heath", "bog", "bog"]}


def test_rows_count_as_in_a_spreadsheet():
    table = read('y,note\n1,"two\nlines"\n\n0,plain\n,\n1,"a ""b"", c"\n')
    assert table.rows.tolist() == [2, 4, 6]
    assert values(table)["note"] == ["two lines", "plain", 'a "b", c']


def test_odd_rows_keep_their_places_in_a_file_of_many_blocks():
    lines = [
        f'{i},"{"long note " * 10}\nmore",1' if i % 999 else f"{i}\n" for i in range(1, 40_001)
    ]
    table = read("i,note,y\n" + "\n".join(lines))
    assert values(table)["i"] == list(range(1, 40_001))
    assert table.rows[-1] == 40_001 + 40


@pytest.mark.parametrize("first", ["A1,lost,,", "A1,lost,lost,", "A1,lost,lost,flooded"])
def test_a_first_row_of_strays_is_not_a_header(first):
    table = read(f"site,x,z,\n{first}\n" + "".join(f"B{i},{i},1,\n" for i in range(12)))
    assert values(table)["x"] == [None, *range(12)]


def test_subtotals_are_pointed_at():
    assert noted(read("site,y\nHoy,1\nHoy,2\nHoy Total,3\nYell,1\n"), "Hoy Total", "row 4")


def test_row_names_that_are_words_are_kept():
    assert values(read("y x\nHoy 1 2\nYell 0 3\n"))["column_A"] == ["Hoy", "Yell"]


def test_short_rows_end_in_missing_values():
    table = read(CLEAN + "1,bog\n")
    assert values(table)["x"] == [*EXPECTED["x"], None]
    assert noted(table, "row 6", "missing")


def test_a_last_row_that_only_has_a_name_is_kept():
    assert values(read("site,x\nA,1\nB,2\nC,\n"))["site"] == ["A", "B", "C"]


def test_a_level_called_total_is_kept():
    table = read("burn,x\ntotal,1\npartial,2\ntotal,5\n")
    assert values(table)["burn"] == ["total", "partial", "total"]


def test_an_unlabelled_totals_row_is_pointed_at():
    table = read(CLEAN + "2,,7.25\n")
    assert len(table.rows) == 5
    assert noted(table, "Row 6", "sum")


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (BODY, ["Row 1", "names"]),
        ("a,yes\nb,no\n" * 3, ["Row 1", "names"]),
        (CLEAN + "1,bog,2,5\n", ["Row 6", "4 cells"]),
        ("id,x\n1,0,5\n2,1,5\n3,2,5\n", ["Row 2", "3 cells"]),
        (CLEAN.replace(",", " ") + "1 2.5\n", ["Row 6", "2 cells"]),
        (CLEAN.replace("1,bog,2", '1,"bog,2'), ["quotation mark", "row 4"]),
        ('y,site,x\n1,bog,1\n0,",2\n1,",3\n0,fen,4\n', ["quotation mark", "row 3"]),
        ('y,site\n1,bog\n0,"\n1,"\n0,fen\n', ["quotation mark", "row 3"]),
        (CLEAN + BODY * 3 + "\neggs,place,mass\n3,Hoy,9\n", ["second table", "row 19"]),
    ],
)
def test_ambiguous_layouts_are_refused_by_row(text, parts):
    message = refusal(text)
    assert all(part in message for part in parts), message
