"""A student's workbook."""

from typing import Any

from xlnb.cells.values import text_of
from xlnb.teaching.exercise.paper import Line, Paper
from xlnb.workbook.addresses import Area
from xlnb.workbook.builder import Builder
from xlnb.workbook.page import Formula, Page, literal
from xlnb.workbook.style import BAD, GOOD

# On a line, the answers start this many columns to the right of its tag.
ANSWER_OFFSET = 3
_HOW_TO_TYPE = "Fill in the yellow cells with fractions (2/9), decimals (0.222), percentages (22.2%) or formulas (=3/12). Keep three significant digits."


def tag(line: Line) -> str:
    """Marking finds each line by this, wherever it has moved."""
    return f"Q{line.number}"


def _lay_problem(page: Page, paper: Paper) -> None:
    for heading, (header, *rows) in (("The data", paper.table), ("The new case", paper.query)):
        page.heading(heading)
        shown = [[text_of(cell) if cell is None else cell for cell in row] for row in rows]
        page.table(header, shown, ["left wrap" + " result" * (heading == "The new case")])


def student_workbook(paper: Paper, practice: bool) -> bytes:
    book = Builder(paper.title)
    size, columns = len(paper.classes), len(paper.table[0])
    data_widths = [30.0, 14.0] if columns == 2 else [14.0] * columns
    work_widths = [5, 17, 36, *[12] * size, *([4, 44] if practice else [])]
    page = book.page("Exercise", [*data_widths, 3, *work_widths], landscape=True)
    page.worksheet.fit_to_pages(1, 1)
    page.title(paper.title)
    page.line(
        [paper.student, paper.code],
        ["bold left", "note right"],
        [columns + 3, page.right - columns - 3],
    )
    page.prose(paper.instructions)
    page.prose(_HOW_TO_TYPE, "note")
    with page.at(page.row, right=columns):
        _lay_problem(page, paper)
    page.left = columns + 2
    page.heading("Your working")
    page.line(
        [None, "Step", None, *paper.classes, *[None, "Hint"] * practice],
        ["header left"] * 3 + ["header right wrap"] * size + ["header left"],
    )
    classes = Area(page.row - 1, page.left + ANSWER_OFFSET, 1, size)
    first = Area(page.row, classes.left)
    for at, line in enumerate(paper.lines):
        _lay_line(
            book,
            page,
            paper,
            line,
            classes,
            is_new_step=not at or line.step != paper.lines[at - 1].step,
            practice=practice,
        )
    # Only the yellow cells can change. There is no password.
    page.worksheet.protect("", {"format_columns": True, "format_rows": True})
    page.worksheet.set_selection(*first.corners)
    return book.uncomputed()


def _lay_line(
    book: Builder,
    page: Page,
    paper: Paper,
    line: Line,
    classes: Area,
    is_new_step: bool,
    practice: bool,
) -> None:
    row, count = page.row, len(line.rules)
    page.set_height(row, 19)
    is_class = line.form == "class"
    looks = [
        "cell note left",
        "cell bold left",
        "cell left wrap",
        "input right" + ("" if is_class else " fraction"),
    ]
    page.line([tag(line), line.step if is_new_step else None, line.label, *[None] * count], looks)
    answers = Area(row, classes.left, 1, count)
    if is_class:
        page.offer(answers.address, classes.absolute)
    else:
        # The fraction format makes a typed 2/9 a number, not a date. This shows it as a decimal.
        look = book.overlay(num_format="0.0##%" if line.form == "share" else "General")
        page.worksheet.conditional_format(
            *answers.corners,
            {
                "type": "formula",
                "criteria": f"ABS({Area(row, classes.left).address})<={1 if line.form == 'share' else 1e99}",
                "format": look,
            },
        )
        if line.form == "share":
            page.worksheet.conditional_format(
                *answers.corners,
                {
                    "type": "cell",
                    "criteria": ">",
                    "value": 1,
                    "format": book.overlay(num_format="General"),
                },
            )
    if practice:
        _lay_checks(book, page, paper, line, answers, classes)


def _lay_checks(
    book: Builder, page: Page, paper: Paper, line: Line, answers: Area, classes: Area
) -> None:
    wrong: list[str] = []
    for at, id_ in enumerate(line.ids):
        cell, answer = answers.cell(0, at), paper.answers[id_]
        if line.form == "class":
            is_right = f'TRIM({cell}&"")={classes.cell(0, int(answer))}&""'
        else:
            typed = f"IF({cell}>1,{cell}/100,{cell})" if line.form == "share" else cell
            is_right = (
                f"IFERROR(ABS({typed}-{literal(answer)})<={literal(line.tolerance(answer))},FALSE)"
            )
        wrong.append(f'IFERROR(AND({cell}<>"",NOT({is_right})),TRUE)')
        for test, color, fill in ((wrong[-1], BAD, "#FBE0DD"), (f'{cell}<>""', GOOD, "#DDF2E1")):
            rule: dict[str, Any] = {
                "type": "formula",
                "criteria": test,
                "format": book.overlay(font_color=color, bg_color=fill),
            }
            page.worksheet.conditional_format(*Area(answers.top, answers.left + at).corners, rule)
    any_wrong, after = f"OR({','.join(wrong)})", classes.left + classes.width
    page.put(
        answers.top,
        after,
        Formula(f'IF({any_wrong},"✗",IF(COUNTA({answers.address})={answers.width},"✓",""))'),
        "bold center",
    )
    page.put(
        answers.top,
        after + 1,
        Formula(f'IF({Area(answers.top, after).address}="✗",{literal(line.hint)},"")'),
        "note left shrink",
    )
