"""Native Excel charts in one style."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from xlnb.workbook.addresses import Area
from xlnb.workbook.builder import Builder
from xlnb.workbook.page import Page
from xlnb.workbook.style import INK, MUTED, RULE, SERIES

_PIXELS_PER_ROW = 20


class Series(NamedTuple):
    name: str
    x: Area
    y: Area
    color: str = ""
    look: str = "line"  # or "dashed", "thin" or "dots"


def _font(size: int = 10, **more: Any) -> dict[str, Any]:
    return {"name": "Calibri", "size": size, "color": MUTED, "bold": False} | more


def _axis(name: str = "", grid: bool = False, **more: Any) -> dict[str, Any]:
    lines = {
        "line": {"color": RULE},
        "major_gridlines": {"visible": grid, "line": {"color": "#E9EDF2"}},
    }
    return {"name": name or None, "name_font": _font(), "num_font": _font(), **lines, **more}


def _data(page: Page, series: Series) -> dict[str, Any]:
    # A name that starts with = would be taken for a reference.
    name = f" {series.name}" if "!" in series.name or series.name.startswith("=") else series.name
    return {
        "name": name,
        "categories": [page.name, *series.x.corners],
        "values": [page.name, *series.y.corners],
    }


def _place(page: Page, chart: Any, title: str, where: Area, has_legend: bool) -> None:
    chart.set_title({"name": title.replace("!", " "), "name_font": _font(12, color=INK, bold=True)})
    chart.set_legend({"position": "bottom", "font": _font()} if has_legend else {"none": True})
    chart.set_chartarea({"border": {"color": RULE}})
    width = sum(7 * width + 5 for width in page.widths[where.left : where.left + where.width])
    chart.set_size({"width": width - 14, "height": where.height * _PIXELS_PER_ROW - 10})
    page.worksheet.insert_chart(
        where.top,
        where.left,
        chart,
        {"x_offset": 10, "y_offset": 5, "description": title, "object_position": 2},
    )


def bar_chart(
    book: Builder,
    page: Page,
    title: str,
    series: Sequence[Series],
    where: Area,
    number_format: str = "0%",
    horizontal: bool = False,
    colors: Sequence[str] = (),
    **scale: Any,
) -> None:
    """`colors` gives each bar of a lone series its own."""
    chart = book.workbook.add_chart({"type": "bar" if horizontal else "column"})
    for at, each in enumerate(series):
        chart.add_series(
            _data(page, each)
            | {
                "fill": {"color": each.color or SERIES[at % len(SERIES)]},
                "points": [{"fill": {"color": color}} for color in colors],
                "gap": 50,
                "data_labels": {
                    "value": True,
                    "num_format": number_format,
                    "font": _font(color=INK),
                },
            }
        )
    names, values = _axis(reverse=horizontal, label_position="low"), _axis(visible=False, **scale)
    chart.set_x_axis(values if horizontal else names)
    chart.set_y_axis(names if horizontal else values)
    _place(page, chart, title, where, len(series) > 1)


def line_chart(
    book: Builder,
    page: Page,
    title: str,
    series: Sequence[Series],
    where: Area,
    x: dict[str, Any],
    y: dict[str, Any],
) -> None:
    """`x` and `y` hold each axis's name, and any of XlsxWriter's axis options."""
    chart = book.workbook.add_chart({"type": "scatter", "subtype": "straight"})
    for at, each in enumerate(series):
        color = each.color or SERIES[at % len(SERIES)]
        line = {"color": color, "width": 1.25 if each.look in ("dashed", "thin") else 2.25}
        marker = {"type": "circle", "size": 7, "fill": {"color": color}, "border": {"color": color}}
        chart.add_series(
            _data(page, each)
            | {
                "line": line | {"dash_type": "dash"} if each.look == "dashed" else line,
                "marker": marker if each.look == "dots" else {"type": "none"},
            }
        )
    chart.set_x_axis(_axis(**x))
    chart.set_y_axis(_axis(grid=True, **y))
    _place(page, chart, title, where, len(series) > 1)
