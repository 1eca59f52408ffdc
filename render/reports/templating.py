"""Filling the templates. Everything put into them is escaped."""

from functools import cache
from pathlib import Path

import jinja2

from netcore.layout.findings import counted
from netcore.results.digits import number, percent


def fill(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(counted=counted, number=number, percent=percent)
    return environment
