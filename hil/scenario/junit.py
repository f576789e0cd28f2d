"""Results as JUnit XML, for a CI server."""

import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from hil.scenario.verdict import Verdict


@dataclass(frozen=True)
class Result:
    name: str
    verdict: Verdict
    seconds: float


def junit_xml(mode: str, results: list[Result]) -> str:
    root = Element("testsuites")
    suite = SubElement(
        root,
        "testsuite",
        name=f"pitwatch-rig {mode}",
        tests=str(len(results)),
        failures=str(sum(bool(result.verdict.failures) for result in results)),
        errors="0",
        skipped=str(sum(bool(result.verdict.skipped) for result in results)),
        time=f"{sum(result.seconds for result in results):.3f}",
    )
    suite.extend([_case(mode, result) for result in results])
    indent(root)
    text = tostring(root, encoding="unicode")
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]", "?", text) + "\n"  # XML cannot hold these at all


def _case(mode: str, result: Result) -> Element:
    verdict = result.verdict
    case = Element("testcase", classname=mode, name=result.name, time=f"{result.seconds:.3f}")
    if verdict.skipped:
        SubElement(case, "skipped", message=verdict.skipped)
    if verdict.failures:
        SubElement(case, "failure", message=verdict.failures[0]).text = "\n".join(verdict.failures)
    if verdict.notes:
        SubElement(case, "system-out").text = "\n".join(verdict.notes)
    return case
