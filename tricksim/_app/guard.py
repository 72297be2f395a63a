"""Who may use the app, and what a browser may do with its pages."""

import base64
import hashlib
import hmac
import re
import secrets
from dataclasses import dataclass, field

from flask import Response, abort, request

_EVERY_PAGE = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
_APP_POLICY = (
    f"{_EVERY_PAGE}; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; frame-src 'self'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Guard:
    """`hosts` are the names and addresses under which the app is reached."""

    hosts: tuple[str, ...]
    port: int
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))

    def address(self, host: str) -> str:
        return f"http://{host}:{self.port}/?token={self.token}"

    @property
    def _cookie(self) -> str:
        """A browser shares cookies between the ports of a host, so each port has its own name."""
        return f"tricksim-{self.port}"

    def _is_token(self, given: str | None) -> bool:
        return hmac.compare_digest((given or "").encode(errors="replace"), self.token.encode())

    def check_request(self) -> None:
        """A page of another site can send requests here, also under a name that it has rebound."""
        host = request.headers.get("Host", "").lower()
        if (host if ":" in host else f"{host}:80") not in (f"{n}:{self.port}" for n in self.hosts):
            abort(403, "This is not the address of the app. Open the one that it printed.")
        if request.headers.get("Origin", f"http://{host}").lower() != f"http://{host}":
            abort(403, "The app answers only its own pages.")
        in_header = request.headers.get("Authorization", "").partition(" ")[2]
        given = request.args.get("token"), in_header, request.cookies.get(self._cookie)
        if not any(map(self._is_token, given)):
            abort(403, "Open the address that `tricksim app` printed. It changes at each start.")

    def finish_response(self, response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Content-Security-Policy", _APP_POLICY)
        if response.status_code != 403 and self._is_token(request.args.get("token")):
            response.set_cookie(self._cookie, self.token, httponly=True, samesite="Lax")
        return response


def report_response(page: str) -> Response:
    """Return a report or a card table. It may run the scripts that it has, and fetch nothing."""
    digests = (
        hashlib.sha256(each.encode()) for each in re.findall("(?s)<script>(.*?)</script>", page)
    )
    scripts = " ".join(f"'sha256-{base64.b64encode(n.digest()).decode()}'" for n in digests)
    policy = f"{_EVERY_PAGE}; img-src data:; style-src 'unsafe-inline'; script-src "
    return Response(page, headers={"Content-Security-Policy": policy + (scripts or "'none'")})
