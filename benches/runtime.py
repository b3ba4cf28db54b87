"""Times fetching and filling a prompt, beside Langfuse's cached client.

Usage: python benches/runtime.py dist/bundles, with example-org's bundles. It needs the packages
`katalog-runtime` and `langfuse`, and reaches only a server of its own on the loopback interface.
"""

import json
import sys
import timeit
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

from katalog_runtime import Catalog
from langfuse import Langfuse

VALUES = {"today": "Monday", "market": "DE"}
CALLS = 20_000

catalog = Catalog(sys.argv[1])
TEXT = catalog.agent("support", language="en").bundle["prompt"]


class Host(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        about = {"name": "support", "version": 1, "type": "text", "config": {}}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({**about, "labels": [], "tags": [], "prompt": TEXT}).encode())


server = HTTPServer(("127.0.0.1", 0), Host)
Thread(target=server.serve_forever, daemon=True).start()
url = f"http://127.0.0.1:{server.server_port}"
langfuse = Langfuse(public_key="none", secret_key="none", base_url=url, tracing_enabled=False)
jobs = {
    "katalog": lambda: catalog.agent("support", language="en").prompt(**VALUES),
    "langfuse": lambda: langfuse.get_prompt("support").compile(**VALUES),
}
assert jobs["katalog"]() == jobs["langfuse"]()
for name, job in jobs.items():
    print(f"{name}: {min(timeit.repeat(job, number=CALLS, repeat=9)) / CALLS * 1e6:.2f} µs")
