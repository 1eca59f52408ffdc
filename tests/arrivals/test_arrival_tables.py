"""Arrival tables as people export them. Times are in minutes unless a test says otherwise."""

import pickle
from datetime import date, datetime, time, timedelta
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from pytest import approx

from floorflow.arrivals import read_arrivals
from netcore.engine.clock import Fault
from netcore.errors import InputError
from netcore.model.arrivals import Arrival
from netcore.model.calendar import seconds_into_week


def read(path, start="00:00", **options):
    return read_arrivals(path, seconds_per_unit=60, clock_start=seconds_into_week(start), **options)


def times(arrivals):
    return [arrival.time for arrival in arrivals]


@pytest.fixture
def csv(tmp_path):
    def read_csv(text, **options):
        path = tmp_path / "log.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read(path, **options)

    return read_csv


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "log.xlsx")
        return tmp_path / "log.xlsx"

    return save


def test_rows_are_sorted_and_ties_keep_their_order(csv):
    assert csv(
        "Time,Type,Count,Priority,Badge No.\n5,b,2,1,007\n5,a,,,12\n1,,1,-2,\n3,c,0,,\n"
    ) == (
        Arrival(1, None, 1, -2, {}),
        Arrival(5, "b", 2, 1, {"badge_no": "007"}),
        Arrival(5, "a", 1, None, {"badge_no": 12}),
    )


@pytest.mark.parametrize(
    "text",
    [
        "\ufefftime,type,kg\r\n1.5,a,1200.5\r\n3,b,2\r\n",
        "time,type,kg\r1.5,a,1200.5\r3,b,2",
        "sep=;\ntime;type;kg\n1,5;a;1.200,5\n3;b;2\n",
        "time\ttype\tkg\n1,5\ta\t1\u00a0200,5\n3\tb\t2\n",
        "time|type|kg\n----|----|--\n1.5|a|1200.5\n3|b|2\n\n(2 rows affected)\n",
        ' TIME , Type , kg \n 1.5 , "a" , "1,200.5" \n3,b\u00a0,2,,\n',
        "Log, March\nDate:,2024-03-01\n\ntime,type,kg\n1.5,a,1200.5\n,,\n3,b,2\nTotal,,1202.5\n",
        "type,time,kg\na,1.5,1200.5\ntype,time,kg\nb,3,2\nTotal,4.5,1202.5\nPage 2 of 2\n",
        ",Arrival time (s),type,kg\n0,90,a,1200.5\n1,180,b,2\n",
        "arrived,type,kg\n90 s,a,1.2005E+3\n2 min 60 s,b,2\n",
    ],
)
def test_the_same_table_however_it_is_saved(csv, text):
    assert csv(text) == (
        Arrival(1.5, "a", 1, None, {"kg": 1200.5}),
        Arrival(3, "b", 1, None, {"kg": 2}),
    )


@pytest.mark.parametrize(
    "text",
    [
        "time\n08:30\n38:00",
        "time\nMon 08:30\nTuesday 2 pm",
        "time\n2024-03-12T14:00:00+01:00\n2024-03-11T08:30:00+01:00",
        "time\n11/03/2024 08:30\n12/03/2024 14:00\nTotal",
        "time\n11.03.24 8:30:00\n12.03.24 14:00:00.000",
        "time\nMarch 11, 2024 8:30 AM\n12-MAR-24 2:00 p.m.",
        "Arrival Date,Arrival Time\n2024-03-11 00:00:00,08:30\n2024-03-12 00:00:00,14:00",
        "date,time\n20240311,0830\n20240312,1400",
        "day,time\n1,08:30\n2,14:00",
        "day,time\nMon,08:30\nTue,14:00",
    ],
)
def test_half_past_eight_and_two_the_next_afternoon(csv, text):
    assert times(csv(text, start="08:00", day_first=True)) == [30, 30 * 60]


@pytest.mark.parametrize("dates", [("13/05/2024", "01/06/2024"), ("05/13/2024", "06/01/2024")])
def test_one_date_settles_the_order_for_all(csv, dates):
    assert times(csv("date\n{}\n{}".format(*dates))) == [0, 19 * 1440]


def test_a_log_that_starts_on_another_weekday(csv):
    friday = "time,count\n2024-03-01 09:00,1\n"
    with pytest.raises(InputError, match="a Friday.*a Monday.*`start: Fri 08:00`"):
        csv(friday, start="08:00")
    assert times(csv(friday, start="Fri 08:00")) == [60]
    assert times(csv(friday, start="08:00", weekly=False)) == [60]
    assert times(csv(friday + "2024-02-26 08:00,0", start="08:00")) == [4 * 1440 + 60]


def test_numbers_the_size_of_a_spreadsheets_dates(csv):
    assert times(csv("time (s)\n45000")) == [750]
    assert times(csv("time\n45000\n10")) == [10, 45000]


def test_weekdays_count_from_the_start(csv):
    assert times(csv("time\nMon 12:00 AM\nSun 12:00 PM", start="Sat 00:00")) == [2160, 2880]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("time,x\n1,1.234", 1.234),
        ("time;x\n0,5;1.234", 1234),
        ("time;x\n0,5;1,234", 1.234),
        ('time,x\n0.5,"1,234"', 1234),
        ("time,x\n1,７１．５", 71.5),
        ("time,x\n1,20%", 0.2),
        ("time,x\n1,90 s", 1.5),
        ("time,x\n1,1:30:30", 90.5),
        ("time,x\n1,3D", "3D"),
        ("time,x\n1,3d\n2,east", "3d"),
        ("time,x\n1,12E3", "12E3"),
        ('time,x\n1,="007"', "007"),
        ("time,x\n1,003401234512345678", "003401234512345678"),
        ("time,x\n1,inf", "inf"),
        ("time,x\n1,NULL", None),
        ("x,time\nTotal hip replacement,1", "Total hip replacement"),
    ],
)
def test_attribute_values(csv, text, value):
    assert csv(text)[0].attributes.get("x") == value


@pytest.mark.parametrize(
    ("heading", "cells", "expected"),
    [
        ("Duration (mm:ss)", ["03:30", "75:15", "1:00:30"], [3.5, 75.25, 60.5]),
        ("Duration [h:mm]", ["03:25", "26:00"], [205, 1560]),
        ("Duration ([h]:mm)", ["03:25"], [205]),
        ("Appointment", ["08:30", "none"], ["08:30", "none"]),
        ("Duration (s)", ["120", "090", "5 min", "tbc"], [2, 1.5, 5, "tbc"]),
        ("Duration(s)", ["120"], [2]),
        ("Repair (in hours)", ["1.5"], [90]),
        ("wait_h", ["2"], [120]),
        ("repair_days", ["1"], [1440]),
        ("Seconds late", ["30"], [0.5]),
        ("temp_min", ["4"], [4]),
        ("Speed (m/s)", ["2"], [2]),
        ("Cost per hour", ["2"], [2]),
        ("Due day", ["2"], [2]),
        ("x", ["5", "5 mins", "tbc", "0:01:30", "2h", "1 HR"], [5, 5, "tbc", 1.5, 120, 60]),
        ("x", ["1h", "2h", "tbc"], [60, 120, "tbc"]),
        ("Duration", ["1h", "tbc"], [60, "tbc"]),
        ("Ward", ["3D", "4D", "east"], ["3D", "4D", "east"]),
    ],
)
def test_lengths_of_time_among_attributes(csv, heading, cells, expected):
    arrivals = csv("\n".join([f"time,{heading}", *(f"0,{cell}" for cell in cells)]))
    assert [value for each in arrivals for value in each.attributes.values()] == expected


@pytest.mark.parametrize(
    ("heading", "cell", "fix"),
    [
        ("Duration", "03:25", r"Duration \(mm:ss\).*entity.duration_h_mm"),
        ("Duration (h:mm:ss)", "03:25", r"Duration \(mm:ss\)"),
        ("Duration (mm:ss)", "03:25:00", "0:03:25"),
        ("Duration (mm:ss)", "5", "5:00"),
        ("Item(s)", "3", "after a space"),
        ("repair_h", "3", r"Work \(h\)"),
    ],
)
def test_a_cell_with_two_readings_is_text_and_no_number(csv, heading, cell, fix):
    arrivals = pickle.loads(pickle.dumps(csv(f"time,{heading}\n0,\n1,{cell}")))
    (value,) = arrivals[1].attributes.values()
    assert value == cell
    for use in (float, lambda v: 2.0 * v, lambda v: v + v, lambda v: v > 1.0):
        with pytest.raises(Fault, match=f"log.csv, row 3.*'{cell}'.*{fix}"):
            use(value)


def test_arrival_times_in_minutes_and_seconds(csv):
    assert times(csv("Time (mm:ss)\n03:30\n1:00:30", start="08:00")) == [3.5, 60.5]
    with pytest.raises(InputError, match=r"row 2.*Time \(mm:ss\)"):
        csv("Time (min)\n03:30")


def test_a_workbooks_numbers_follow_the_headings_unit(workbook):
    rows = [["time", "Work (s)", "Rest (mm:ss)"], [0, 120, time(0, 3, 30)]]
    assert read(workbook(Log=rows))[0].attributes == {"work_s": 2, "rest_mm_ss": 3.5}


def test_attribute_names_can_be_used_in_expressions(csv):
    (arrival,) = csv("time,Weight (kg),Class,Age,2nd stop,Größe\n0,1,2,3,4,5")
    assert list(arrival.attributes) == ["weight_kg", "class_", "age_", "column_2nd_stop", "größe"]


def test_named_columns_and_encoding(csv):
    text = "Gate in;Kind;Time\n2;Süd;7\n".encode("cp1252")
    assert csv(text, time="gate IN", entity="kind", encoding="cp1252") == (
        Arrival(2, "Süd", 1, None, {"time": 7}),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Log\ntime\n01/02/2024 08:00", "row 3.*'01/02/2024 08:00'.*day_first"),
        ("time\n13/05/2024\n05/14/2024", "row 3.*month 14"),
        ("time;x\n1;1.234", "row 2, column 'x'.*1.234 or 1234"),
        ('time,x\n1,"1,234"', "row 2.*1.234 or 1234"),
        ("time\n09:00\n07:15", "row 3.*'07:15'.*`start: Mon 07:15`"),
        ("time\n23:50\n00:10", "row 3.*Date column"),
        ("date,Time (mm:ss)\n2024-03-11,03:25", "no hours.*'date'"),
        ("time\n0830", "row 2.*number or a time of day"),
        ("time\n1709280000", "row 2.*too large"),
        ("time\n45362.354\n45363.5", r"row 2.*lost its format.*Time \(s\)"),
        ("date,time\n45362,09:00", "row 2.*lost its format"),
        ("time\n08:00-09:00", "row 2.*not a time"),
        ("time\n-1", "row 2.*before time 0"),
        ("time\n5\n09:00", "row 3.*same way"),
        ("time\n09:00\n5", "row 3.*same way"),
        ("time\n09:75", "row 2.*not a time of day"),
        ("time\n1\nsoon", "row 3.*'soon' is not a time"),
        ("time\n1\n#REF!", "row 3.*formula"),
        ("time\n2024-03-11T09:00Z\n2024-03-11T09:00-05:00", "row 3.*time zone"),
        ("id,time\na,1\nb,", "row 3.*no time"),
        ("date,time\n2024-03-11,09:00\n,10:00", "row 3.*no date"),
        ("Shift date,time\n2024-03-11,09:00", "'Shift date' may hold"),
        ("date,in\n2024-03-11,09:00", "`time: in`"),
        ("time,count\n1,1.5", "row 2.*whole number"),
        ("time,count\n1,1e12", "row 2.*whole number"),
        ("time,priority\n1,high", "row 2.*'high' is not a number"),
        ("time,x\n1,5,a", "row 2.*more cells"),
        ('time,x\n1,"a\n2,b\n', "row 2.*quote"),
        ("time,arrived\n1,2", "`time: time`"),
        ("time,A b,a-B\n1,2,3", "both be the attribute a_b"),
        ("when,who\n1,a", "`time:`.*when, who"),
        ("time\n", "no rows"),
        ("", "is empty"),
        ("time\n1".encode("utf-16"), "encoding: utf-16"),
        pytest.param("time\n" + "1\n" * 2_100_000, "more than 2,000,000 rows", id="long"),
    ],
)
def test_refusals_say_where_and_what_to_do(csv, text, message):
    with pytest.raises(InputError, match=f"log.csv.*{message}"):
        csv(text, start="08:00")


@pytest.mark.parametrize(
    "rows",
    [
        [["Arrived"], [datetime(2024, 3, 11, 8, 30)], [datetime(2024, 3, 12, 14)]],
        [["Date", "Time"], [date(2024, 3, 11), time(8, 30)], [date(2024, 3, 12), time(14)]],
        [["Arrived"], [datetime(2024, 3, 11, 8, 30)], ["2024-03-12 14:00"]],
        [["Arrived"], [timedelta(minutes=30)], [timedelta(hours=30)]],
        [["Log"], [], [None, "time"], [None, 30], [], [None, 1800], ["Total", "=SUM(B4:B6)"]],
    ],
)
def test_a_workbooks_own_kinds_of_time(workbook, rows):
    assert times(read(workbook(Log=rows), start="08:00")) == approx([30, 1800])


def test_a_workbooks_values(workbook):
    rows = [["time", "type", "kg", "stay", "ok", "bed"], [1, 3, 1.234, time(1, 30), True, "007"]]
    assert read(workbook(Log=rows)) == (
        Arrival(1, "3", 1, None, {"kg": 1.234, "stay": 90, "ok": "TRUE", "bed": "007"}),
    )


def test_choosing_a_sheet(workbook):
    assert times(read(workbook(Notes=[["Read me"]], March=[["time"], [1]]))) == [1]
    path = workbook(March=[["time"], [1]], April=[["time"], [2]])
    assert times(read(path, sheet="april")) == [2]
    with pytest.raises(InputError, match="several sheets: March, April"):
        read(path)
    with pytest.raises(InputError, match="Did you mean 'April'"):
        read(path, sheet="Apirl")


def test_formulas_give_their_stored_values(workbook, tmp_path):
    path = workbook(Log=[["time"], [2], ["=A2+5"]])
    with pytest.raises(InputError, match="sheet 'Log', row 3.*no stored value"):
        read(path)
    with ZipFile(path) as unsaved, ZipFile(tmp_path / "saved.xlsx", "w") as saved:
        for name in unsaved.namelist():
            saved.writestr(name, unsaved.read(name).replace(b"</f>", b"</f><v>7</v>"))
    assert times(read(tmp_path / "saved.xlsx")) == [2, 7]


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.xlsx", "as a workbook"), ("a.xls", "Save it as XLSX"), ("gone.csv", "Cannot read")],
)
def test_files_that_cannot_be_read(tmp_path, name, message):
    for written in ("a.xlsx", "a.xls"):
        (tmp_path / written).write_text("time\n1\n")
    with pytest.raises(InputError, match=message):
        read(tmp_path / name)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.text('0123456789:-/.,;" \nTsdeMar', max_size=12), max_size=4))
def test_any_text_is_read_or_refused(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text("\n".join(["time,x", *rows]))
    try:
        found = times(read(path))
    except InputError:
        return
    assert found == sorted(found)
    assert min(found) >= 0
