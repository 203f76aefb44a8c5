"""The templates, and the report as one HTML file."""

import base64
import hashlib
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from nbgui.core.bundled import resource
from nbgui.core.io.atomic import replacing
from nbgui.core.reports.page.blocks import Report
from nbgui.core.work import Progress, silent


@cache
def template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(resource("report")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {
        "separators": (",", ":"),
        "allow_nan": False,
        "ensure_ascii": False,
    }
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment.get_template(name)


def as_html(report: Report) -> str:
    style, *scripts = (
        resource(f"report/{name}").read_text("utf-8") for name in ("page.css", "words.js", "trial.js")
    )
    script = "".join(scripts)
    # The browser may apply this one style sheet and run this one script, and may fetch nothing.
    policy = (
        f"default-src 'none'; style-src {_allowance(style)}; script-src {_allowance(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    return template("page.html").render(report=report, style=style, script=script, policy=policy)


def save_html(report: Report, path: Path, progress: Progress = silent) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(as_html(report).encode())
        progress(1.0)


def _allowance(code: str) -> str:
    """How a Content-Security-Policy names this exact text."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"
