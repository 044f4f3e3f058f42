"""Model services on the loopback interface, which answer from a script.

    with OpenAiServer([{"move": "Surf"}, "prose", Refusal(), Status(429)]) as server:
        model_from("openai:any", base_url=server.url)

A step is a dict (sent as JSON), a str, one of the classes below, or a function from the request's
body to a step. When the script runs out, the server answers 400.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

BUILD = "build-2026"
INPUT_TOKENS = 1000
OUTPUT_TOKENS = 100
COST = 0.003
"""What those tokens cost on claude-sonnet-5."""


@dataclass
class Refusal:
    words: str = "Not this one"


@dataclass
class Truncated:
    text: str = '{"move": "Su'


@dataclass
class Status:
    code: int
    message: str = "Something is wrong"
    kind: str = "error"
    headers: dict = field(default_factory=dict)


@dataclass
class ErrorIn200:
    message: str = "The provider fell over"
    code: int = 502


@dataclass
class Raw:
    """A body to send as it is: bytes, or anything that JSON takes."""

    body: object
    code: int = 200


@dataclass
class Silence:
    """No answer for `seconds`, or until the server stops. Then the connection is closed."""

    seconds: float | None = None


class HangUp:
    """The connection is closed with no answer."""


@dataclass
class Received:
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]

    @property
    def instructions(self):
        return self.body.get("system") or self.body["messages"][0]["content"]


class _Server(ThreadingHTTPServer):
    root = ""
    request_queue_size = 64

    def __init__(self, steps=(), *, listening=True):
        """One that is not `listening` holds its port, and refuses connections."""
        self.listening = listening
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}{self.root}"
        self.steps = list(steps)
        self.requests = []
        self.stopping = threading.Event()

    def server_activate(self):
        if self.listening:
            super().server_activate()

    def __enter__(self):
        if self.listening:
            threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        if self.listening:
            self.shutdown()
        self.server_close()

    def script(self, *steps):
        self.steps += steps

    def next_step(self, body):
        try:
            step = self.steps.pop(0)
        except IndexError:
            return Status(400, "The script has run out")
        return step(body) if callable(step) else step


class AnthropicServer(_Server):
    def body_of(self, step):
        match step:
            case Status() | ErrorIn200():
                kind = getattr(step, "kind", "api_error")
                return {"type": "error", "error": {"type": kind, "message": step.message}}
            case Refusal():
                return self.message("", "refusal") | {"stop_details": {"explanation": step.words}}
            case Truncated():
                return self.message(step.text, "max_tokens")
        return self.message(_text(step))

    def message(self, text, stop_reason="end_turn"):
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": BUILD,
            "content": [
                {"type": "thinking", "thinking": "{Hmm}", "signature": ""},
                {"type": "text", "text": text},
            ],
            "stop_reason": stop_reason,
            "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
        }


class OpenAiServer(_Server):
    """With a `cost`, it reports that for each reply, as OpenRouter does."""

    root = "/v1"

    def __init__(self, steps=(), *, cost=None, listening=True):
        super().__init__(steps, listening=listening)
        self.cost = cost

    def body_of(self, step):
        match step:
            case Status() | ErrorIn200():
                kind = getattr(step, "kind", None)
                return {"error": {"code": step.code, "type": kind, "message": step.message}}
            case Refusal():
                return self.message(None, refusal=step.words)
            case Truncated():
                return self.message(step.text, "length")
        return self.message(_text(step))

    def message(self, text, finish_reason="stop", refusal=None):
        message = {"role": "assistant", "content": text, "refusal": refusal}
        usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
        return {
            "id": "chat-1",
            "object": "chat.completion",
            "model": BUILD,
            "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
            "usage": usage if self.cost is None else usage | {"cost": self.cost},
        }


class DecisionServer(_Server):
    """A step is a function from one question's options to its odds, or a failure."""

    def __init__(self, steps=(), *, cost=None):
        super().__init__(steps)
        self.cost = cost

    def next_step(self, body):
        step = self.steps.pop(0) if self.steps else Status(400, "The script has run out")
        if not callable(step):
            return step
        odds = {key: step([*each["criteria"]]) for key, each in body["questions"].items()}
        return {
            key: {"type": "choice", "choice": max(own, key=own.get), "probabilities": own}
            for key, own in odds.items()
        }

    def body_of(self, step):
        if isinstance(step, Status | ErrorIn200):
            return {"error": {"code": step.code, "message": step.message}}
        usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
        usage |= {} if self.cost is None else {"cost": self.cost}
        return {"model": BUILD, "answers": step, "usage": usage}


def _text(step):
    return step if isinstance(step, str) else json.dumps(step)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.requests.append(Received(self.path, headers, body))
        match step := self.server.next_step(body):
            case Silence():
                self.server.stopping.wait(step.seconds)
            case HangUp():
                pass
            case Raw():
                self._send(step.code, step.body, {})
            case Status():
                self._send(step.code, self.server.body_of(step), step.headers)
            case _:
                self._send(200, self.server.body_of(step), {})

    def _send(self, code, body, headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(ConnectionError):
            self.send_response(code)
            usual = {"Content-Type": "application/json", "Content-Length": len(data)}
            for name, value in (usual | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass
