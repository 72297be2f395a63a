"""`tricksim app`: rules, a table to play at and the answers, in a browser.

It is a thin layer. Every answer comes from a public function, and its page is a report.
"""

from tricksim._options import Count, Path

PORT = 8642


def app(
    *, port: Count = PORT, browser: bool = True, data: Path | None = None, lan: bool = False
) -> None:
    """Serve the app until Ctrl-C. The first line that is printed is the address to open.

    Port 0 takes any free port. `data` is the folder for rules and games. With `lan`, phones on the
    local network are served too.
    """
    from tricksim._app.server import serve  # the web framework is slow to import

    serve(port, browser, data, lan)
