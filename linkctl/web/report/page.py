"""Putting the report together."""

from linkctl.model.findings import Findings
from linkctl.web.page import render
from linkctl.web.report.figures import figures
from linkctl.web.report.verdict import Verdict


def report_page(findings: Findings, verdict: Verdict) -> str:
    overlaps = findings.overlap.groupby(["hops", "same_person"])["overlap"].mean()
    return render(
        "report.html",
        findings=findings,
        verdict=verdict,
        figures=figures(findings),
        networks=findings.networks.to_dict("records"),
        methods=findings.methods.to_dict("records"),
        overlaps=overlaps.to_dict(),
    )
