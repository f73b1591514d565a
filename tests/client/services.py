"""What the client and the command are tested against, beside the shared server."""

import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from tests.harness import Server

KEY = "a-key-for-tests-0123456789"


@contextmanager
def working_server(folder):
    """Runs jobs, and asks for `KEY`."""
    server = Server(folder, f"sqlite:///{folder / 'retcert.sqlite3'}", job_workers=1, api_keys=KEY)
    try:
        yield server.ready()
    finally:
        server.stop()


@contextmanager
def nobody_listening():
    """The port is held, so that no other program can take it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


class Proxy(ThreadingHTTPServer):
    """Passes each request on to the service, and then spoils its answer as `faults` says next.

    A fault is "drop", "cut", "stall", a status to answer with, or None for no fault.
    """

    def __init__(self, service_url):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.service = httpx.Client(base_url=service_url, timeout=60, trust_env=False)
        self.faults, self.requests, self.retry_after = [], [], "0"
        self.relayed = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()

    def server_close(self):
        self.shutdown()
        super().server_close()
        self.service.close()


class _Relay(BaseHTTPRequestHandler):
    def relay(self):
        proxy = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = proxy.service.request(
            self.command, self.path, content=body, headers=self.headers.items()
        )
        proxy.requests.append(answer.request)
        fault = proxy.faults.pop(0) if proxy.faults else None
        proxy.relayed.set()
        if fault == "stall":
            # Until the client hangs up.
            self.rfile.read()
        if fault in ("drop", "stall"):
            return
        if isinstance(fault, int):
            answer = httpx.Response(fault, html="<h1>Gateway</h1>")
        self.send_response(answer.status_code)
        self.send_header("Retry-After", proxy.retry_after)
        self.send_header("Content-Type", answer.headers.get("content-type", ""))
        self.send_header("Content-Length", str(len(answer.content)))
        self.end_headers()
        self.wfile.write(answer.content[: len(answer.content) // 2 if fault == "cut" else None])

    do_GET = do_POST = do_DELETE = relay  # noqa: N815

    def log_message(self, *arguments):
        pass
