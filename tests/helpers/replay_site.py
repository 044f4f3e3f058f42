"""The replay site on the loopback interface, with its paging and its oddities."""

import json
from urllib.parse import parse_qs, urlsplit

from helpers.bench_logs import BLAST, CAT, GUARD, doubles
from helpers.web_site import Site

FORMAT = "gen9vgc2025regi"


class ReplaySite(Site):
    """`ratings` are of its replays, newest first. Three are uploaded in each second."""

    def __init__(self, ratings, format=FORMAT):
        super().__init__()
        self.format = format
        self.rows, self.gone, self.troubles, self.logs = [], set(), [], {}
        self.pages = _Everything(self._answer)
        self.upload(ratings)

    def upload(self, ratings):
        for rating in reversed(ratings):
            number = len(self.rows)
            row = {"id": f"{self.format}-{number}", "uploadtime": 1_000_000 + number // 3}
            self.rows.insert(0, row | {"rating": rating, "private": 0, "password": None})

    @property
    def fetched(self):
        return [path for path in self.requests if not path.startswith("/search")]

    def _answer(self, handler):
        status, body, headers = self.troubles.pop(0) if self.troubles else self._reply(handler.path)
        handler.send_response(status)
        for name, value in headers.items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(body.encode())

    def _reply(self, path):
        url = urlsplit(path)
        query = {key: value for key, [value] in parse_qs(url.query).items()}
        if url.path == "/search.json":
            if {"page", "before"} <= query.keys():
                return 200, ']{"actionerror": "Cannot use both"}', {}
            rows = self.rows if query.get("format", self.format) == self.format else []
            if "user" in query:
                rows = [row for row in rows if query["user"] == row.get("user")]
            older = [row for row in rows if row["uploadtime"] < int(query.get("before", 1 << 40))]
            return 200, json.dumps(older[:51]), {}
        name = url.path[1:].removesuffix(".json")
        if name in self.gone:
            return 404, "", {}
        padding = [f"|-damage|{CAT}|99/100"] * int(name.rpartition("-")[2])
        log = self.logs.get(name) or doubles([*GUARD, BLAST, *padding])
        return 200, "]" + json.dumps({"id": name, "log": log, "password": "sesame"}), {}


class _Everything:
    def __init__(self, answer):
        self.get = lambda _path: answer
