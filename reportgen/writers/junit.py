"""The checks of a report as JUnit XML, which CI systems show as tests."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from reportgen.document.plain import plain
from reportgen.engine.findings import Place
from reportgen.writers.outputs import Outputs


def write_junit(outputs: Outputs) -> bytes:
    """Only what fails the build is a failure; whatever else does not pass is skipped."""
    checks, root = outputs.evaluation.checks, Element("testsuites")
    failures = sum(check.fails for _, check in checks)
    skipped = sum(check.verdict != "pass" and not check.fails for _, check in checks)
    counts = {"tests": len(checks), "failures": failures, "errors": 0, "skipped": skipped}
    suite = SubElement(root, "testsuite", {key: str(count) for key, count in counts.items()})
    suite.set("name", outputs.evaluation.spec.title)
    suite.set("time", "0")
    if not checks:
        outputs.warnings.append(
            "junit.xml has no test cases, so a CI system will show nothing. Add a `release_gate` "
            "or a `release_history` under `analyses`."
        )
    for analysis, check in checks:
        message, *details = (
            " ".join(plain(one.content) for one in outputs.wording.state(each, Place(analysis)))
            for each in (check.statement, *check.details)
        )
        text = " ".join([message, *details])
        case = SubElement(suite, "testcase", classname=analysis, name=check.name, time="0")
        if check.verdict != "pass":
            # GitLab shows an element's text, and other systems its message.
            SubElement(case, "failure" if check.fails else "skipped", message=message).text = text
        SubElement(case, "system-out").text = text
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"
