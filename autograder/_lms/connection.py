"""Requests to one platform. Each passes through here, redirects included, so the token stays in."""

import os
import re
from itertools import count
from time import sleep
from typing import Any
from urllib.parse import urlsplit

import requests

from .._errors import UserError
from .service import RequestFailed

TOKEN = "RESERVO_LMS_TOKEN"
BAD_TOKEN = (
    f"The LMS does not accept {TOKEN}, which may have expired. Get a new one, and run this again."
)
TIMEOUT = 60  # seconds without a byte
WAITS = (1, 4, 15, 45)  # seconds before each new try, unless the platform asks for longer
MAX_WAIT = 300


class Connection(requests.Session):
    def __init__(self, site: str, as_bearer: bool = False) -> None:
        """With `as_bearer`, each request to the site, and no other, gets the token as a header."""
        super().__init__()
        self.token, self._site, self._as_bearer = os.environ.get(TOKEN, "").strip(), site, as_bearer
        if not re.fullmatch(r"[\w.~-]+", self.token, re.ASCII):
            raise UserError(
                f"Set {TOKEN} to your token for the LMS. docs/instructors.md says how to get one."
            )
        self.trust_env = not _is_loopback(site)  # A proxy would read plain http.

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        url = request.url or ""
        if not (url.startswith("https://") or (_is_loopback(url) and _is_loopback(self._site))):
            raise UserError(f"Nothing was sent to {_origin(url)}, since it is not https.")
        request.headers.pop("Authorization", None)
        if _origin(url) != _origin(self._site):
            if self.token in f"{url} {request.body!r}":
                raise UserError(
                    f"The LMS points to {_origin(url)}, which was not given your token."
                )
        elif self._as_bearer:
            request.headers["Authorization"] = f"Bearer {self.token}"
        reply = self._patiently(request, options | {"timeout": TIMEOUT})
        if reply.status_code == 401 and "WWW-Authenticate" in reply.headers:
            raise UserError(BAD_TOKEN)
        if not reply.ok:
            raise self.failure(f"HTTP {reply.status_code} for {urlsplit(url).path}")
        return reply

    def failure(self, said: str) -> RequestFailed:
        return RequestFailed(f"The LMS answered: {said.replace(self.token, '…')[:300]}.")

    def _patiently(self, request: requests.PreparedRequest, options: Any) -> requests.Response:
        """A PUT that may have arrived is not repeated, since it could add a second comment."""
        for attempt in count():
            asked, is_limited = "", False
            try:
                reply = super().send(request, **options)
                is_limited = reply.status_code == 429 or (
                    reply.status_code == 403 and "Rate Limit Exceeded" in reply.text
                )
                if not (is_limited or reply.status_code in (502, 503, 504)):
                    return reply
                cause, asked = f"HTTP {reply.status_code}", reply.headers.get("Retry-After", "")
            except requests.RequestException as error:
                cause = type(error).__name__  # Its message may hold the address's secrets.
            if request.method == "PUT" and not is_limited:
                raise self.failure(cause)
            if attempt == len(WAITS) or cause == "SSLError":
                break
            sleep(min(max(WAITS[attempt], int(asked) if asked.isdecimal() else 0), MAX_WAIT))
        raise UserError(
            f"{_origin(request.url or '')} cannot be used now ({cause}). Nothing is lost: run the "
            "same command later."
        )


def _origin(url: str) -> str:
    parts = urlsplit(url.lower())
    return f"{parts.scheme}://{parts.netloc.removesuffix(':443')}"


def _is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
