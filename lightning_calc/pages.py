"""The frame of a self-contained HTML page."""

import base64
import hashlib
from html import escape

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; margin: 2em; color: #1c1c1c; background: white }
table { border-collapse: collapse } pre { white-space: pre-wrap }
"""


def page(title: str, body: str, style: str = "", script: str = "") -> str:
    """The caller escapes the text in `body`. Besides, the page may load nothing, and run only `script`."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    text = f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{escape(title)}</title><style>{_STYLE}{style}</style></head>
<body><h1>{escape(title)}</h1>
{body}
{f"<script>{script}</script>" if script else ""}</body></html>
"""
    return text.encode(errors="replace").decode()
