"""HTML reports, each one self-contained file. matplotlib and jinja2 load on first use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from netcore.layout.findings import Finding
    from netcore.layout.layout import Layout
    from netcore.results.estimates import Results


def topology_page(layouts: Mapping[str, Layout], findings: Sequence[Finding], title: str) -> str:
    """The verdict on a drawing or model, with each finding numbered on its plan.

    A finding that none of the layouts holds is marked on the first, if it has coordinates.
    """
    from .topology import page

    return page(layouts, findings, title)


def results_page(results: Results, layouts: Mapping[str, Layout]) -> str:
    """A run's answer, its evidence and its method. Charts and maps need the results' details."""
    from .results import page

    return page(results, layouts)
