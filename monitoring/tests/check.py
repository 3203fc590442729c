"""Holds the alert rules and the dashboard against real scrapes: check.py SCRAPE...

Each scrape becomes the input of a promtool test, in which every query of the dashboard and every selector of a rule
must find a series, with the labels that it groups by. All scrapes must have the same metrics, named in the manual.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

MONITORING = Path(__file__).resolve().parent.parent
MANUAL = MONITORING.parent / "docs"
VARIABLES = {"$job": ".*", "$flow": ".*", "$__rate_interval": "5m"}
SAMPLE = re.compile(r"^(sluice_\w+)(?:\{(.*)\})? (\S+)$", re.MULTILINE)
SELECTOR = re.compile(r"\bsluice_\w+(?:\{[^}]*\})?")
GROUPING = re.compile(r"\b(?:by|on) \(([^)]*)\)")
# The engine's own work has no name.
MAY_BE_EMPTY = {"name"}


def queries() -> list[str]:
    """What must find a series."""
    dashboard = json.loads((MONITORING / "dashboard.json").read_text())
    panels: list[str] = [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]
    for variable, value in VARIABLES.items():
        panels = [query.replace(variable, value) for query in panels]
    rules = re.findall(r"expr:(.*?)\n +(?:for|labels):", (MONITORING / "alerts.yaml").read_text(), re.DOTALL)
    found = set(panels)
    for line in panels + [line for rule in rules for line in rule.splitlines()]:
        labels = {label for group in GROUPING.findall(line) for label in group.split(", ")} - MAY_BE_EMPTY
        for selector in SELECTOR.findall(line):
            # That drops the series which lack the label.
            found |= {selector} | {f"{selector} unless on ({label}) vector(1)" for label in labels}
    return sorted(found)


def test_of(scrape: Path) -> dict[str, object]:
    series = [
        {"series": f'{name}{{job="j",instance="i",{labels}}}', "values": f"0+{float(value):f}x10"}
        for name, labels, value in SAMPLE.findall(scrape.read_text())
    ]
    checks = [{"expr": f"absent({query})", "eval_time": "10m", "exp_samples": []} for query in queries()]
    return {"name": str(scrape), "interval": "1m", "input_series": series, "promql_expr_test": checks}


def metrics_of(scrape: Path) -> dict[str, set[str]]:
    """The names of each metric's labels, without what OpenTelemetry or Micrometer add of their own."""
    return {
        re.sub(r"_(bucket|count|sum)$", "", name): set(re.findall(r'(\w+)="', labels)) - {"le"}
        for name, labels, _ in SAMPLE.findall(re.sub(r'otel_\w+="', "", scrape.read_text()))
        if not name.endswith("_max")
    }


def promtool(*arguments: str | Path) -> None:
    subprocess.run(["promtool", *arguments], check=True, stdout=sys.stderr)


def main(scrapes: list[Path]) -> None:
    promtool("check", "rules", MONITORING / "alerts.yaml")
    with tempfile.TemporaryDirectory() as folder:
        tests = Path(folder, "scrapes.json")
        tests.write_text(json.dumps({"tests": [test_of(scrape) for scrape in scrapes]}))
        promtool("test", "rules", MONITORING / "tests" / "alerts.yaml", tests)
    first = metrics_of(scrapes[0])
    for scrape in scrapes[1:]:
        other = metrics_of(scrape)
        if differing := sorted(name for name in first | other if first.get(name) != other.get(name)):
            sys.exit(f"{scrapes[0]} and {scrape} differ in {', '.join(differing)}")
    manual = "".join(page.read_text() for page in MANUAL.glob("*.md"))
    if undocumented := [name for name in first if f"`{name}`" not in manual]:
        sys.exit(f"The manual does not name {', '.join(undocumented)}")
    print(f"{len(queries())} queries find their series in {len(scrapes)} scrapes of {len(first)} metrics.")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
