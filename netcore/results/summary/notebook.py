"""Results as a fragment of HTML, which a notebook shows in its own style."""

from collections.abc import Iterable
from html import escape

from netcore.results.estimates import Results
from netcore.results.summary.tables import Table, run_summary, summary_tables


def as_html(results: Results) -> str:
    heading = ": ".join(filter(None, (results.title, run_summary(results))))
    lines = [
        f"<p><strong>{escape(heading)}</strong><br>{escape(results.method)}</p>",
        *(f"<p><strong>Warning:</strong> {escape(each)}</p>" for each in results.warnings),
        *map(_table, summary_tables(results)),
    ]
    return "\n".join(["<div>", *lines, "</div>"])


def _table(table: Table) -> str:
    head = _row("th", (table.title, *table.columns[1:]))
    body = "".join(_row("td", row) for row in table.rows)
    return f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"


def _row(tag: str, cells: Iterable[str]) -> str:
    name, *figures = map(escape, cells)
    rest = "".join(f"<{tag}>{figure}</{tag}>" for figure in figures)
    return f'<tr><{tag} style="text-align: left">{name}</{tag}>{rest}</tr>'
