"""The least that a command can do: send a ready body with httpx, or fetch each page of a listing.

`plain_client.py METHOD FILE TYPE URL ...` writes the answers to standard output.
"""

import sys
from pathlib import Path

import httpx

method, file, media_type, *urls = sys.argv[1:]
content, headers = Path(file).read_bytes(), {"Content-Type": media_type, "Accept": media_type}
with httpx.Client(headers=headers if content else {}, timeout=None) as client:
    for url in map(httpx.URL, urls):
        while True:
            answer = client.request(method, url, content=content).raise_for_status()
            sys.stdout.buffer.write(answer.content)
            if "limit" not in url.params or not (cursor := answer.json()["next"]):
                break
            url = url.copy_set_param("cursor", cursor)
