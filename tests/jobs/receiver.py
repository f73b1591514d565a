"""Somewhere on loopback for webhooks to go."""

import base64
import hmac
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

_KEY = bytes(range(32))
SECRET = f"whsec_{base64.b64encode(_KEY).decode()}"


class Message(NamedTuple):
    path: str
    headers: dict
    body: bytes

    @property
    def content(self):
        return json.loads(self.body)

    @property
    def is_signed(self):
        """By the Standard Webhooks specification, with none of the sender's code."""
        head = f"{self.headers['webhook-id']}.{self.headers['webhook-timestamp']}."
        digest = hmac.digest(_KEY, head.encode() + self.body, "sha256")
        return self.headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.messages.append(Message(self.path, dict(self.headers), body))
        script = self.server.scripts.get(self.path)
        if status := script.pop(0) if script else 204:
            self.send_response(status)
            self.send_header("Location", f"{self.path}/moved")
            if retry_after := self.server.retry_afters.get(self.path):
                self.send_header("Retry-After", retry_after)
            self.end_headers()

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.messages, self.scripts, self.connections = [], {}, 0
        self.retry_afters = {}
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def verify_request(self, *_):
        self.connections += 1
        return True

    def url(self, *statuses, retry_after=None):
        """A new address that gives these answers in turn, and then 204. None hangs up."""
        path = f"/hook-{len(self.scripts)}-"
        self.scripts[path] = list(statuses)
        self.retry_afters[path] = retry_after
        return f"http://{self.host}{path}"

    def sent_to(self, url):
        """Also the messages to where its redirects point."""
        return [m for m in self.messages if f"http://{self.host}{m.path}".startswith(url)]
