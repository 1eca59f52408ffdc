"""Reports as files."""

import json
from pathlib import Path

from floorflow import render
from floorflow.model import MAIN_NETWORK, Model
from floorflow.plans import File
from netcore.errors import InputError
from netcore.files import write_text
from netcore.layout.layout import Layout
from netcore.results import details_csv
from netcore.results.csv_text import csv_text
from netcore.results.estimates import Results


def write_topology_report(subject: Layout | Model, file: File) -> None:
    """One HTML page, with each finding marked on the plan."""
    target = Path(file)
    if target.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is a web page, so end {target} in .html.")
    if isinstance(subject, Layout):
        page = render.topology_page({MAIN_NETWORK: subject}, subject.findings, subject.source.file)
    else:
        page = render.topology_page(subject.layouts, subject.check(), subject.title)
    write_text(target, page)


def write_results(results: Results, folder: File, model: Model | None = None) -> list[Path]:
    """report.html, results.json and CSV files. `model` adds its plans, and the tables of them."""
    layouts = {} if model is None else model.layouts
    contents = {
        "report.html": render.results_page(results, layouts),
        "results.json": json.dumps(results.to_json(), indent=1) + "\n",
        "metrics.csv": results.metrics_csv(),
        "replications.csv": results.replications_csv(),
    }
    if details := results.details:
        contents["series.csv"] = csv_text(details_csv.series_rows(details))
        contents["histograms.csv"] = csv_text(details_csv.histogram_rows(details))
        contents["flows.csv"] = csv_text(details_csv.flow_rows(details, results.flowchart))
    if details and layouts:
        contents["traffic.csv"] = csv_text(details_csv.traffic_rows(details, layouts))
        contents["occupancy.csv"] = csv_text(details_csv.occupancy_rows(details, layouts))
    for name, text in contents.items():
        write_text(Path(folder, name), text)
    return [Path(folder, name) for name in contents]
