"""Stands in for the Claude Code program. It speaks to the Agent SDK on stdin and stdout, and takes
its answer from the AnthropicServer at ANTHROPIC_BASE_URL, which it also tells how it was started.

A body with a "result" gives the fields of the last message itself.
"""

import json
import os
import sys
from http.client import HTTPConnection
from pathlib import Path

ERROR_KINDS = {401: "authentication_failed", 402: "billing_error", 429: "rate_limit"}


def say(**frame):
    print(json.dumps(frame), flush=True)


def finish(**fields):
    usual = {"subtype": "success", "is_error": False, "num_turns": 1, "session_id": "s"}
    say(type="result", duration_ms=1, duration_api_ms=1, **usual | fields)
    sys.exit(1 if fields.get("is_error") else 0)


def fail(status, words):
    message = {"model": "<synthetic>", "content": []}
    say(type="assistant", message=message, error=ERROR_KINDS.get(status, "unknown"))
    finish(is_error=True, api_error_status=status, result=f"API Error: {words}", total_cost_usd=0)


def post(user):
    flags = dict(word.partition("=")[::2] for word in sys.argv[1:])
    body = {
        "model": flags["--model"],
        "system": flags["--system-prompt"],
        "messages": [user["message"]],
        "max_tokens": int(os.environ["CLAUDE_CODE_MAX_OUTPUT_TOKENS"]),
        "program": {
            "flags": flags,
            "user": user,
            "start": start["request"],
            "folder": str(Path.cwd()),
            "files": [path.name for path in Path.cwd().iterdir()],
            "quiet": os.environ.get("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"),
            "pid": os.getpid(),
        },
    }
    connection = HTTPConnection(os.environ["ANTHROPIC_BASE_URL"].removeprefix("http://"))
    token = {"Authorization": f"Bearer {os.environ['CLAUDE_CODE_OAUTH_TOKEN']}"}
    connection.request("POST", "/v1/messages", json.dumps(body), token)
    response = connection.getresponse()
    return response.status, json.loads(response.read())


start = json.loads(input())
say(
    type="control_response",
    response={"subtype": "success", "request_id": start["request_id"], "response": {}},
)
user = json.loads(input())
if "CLAUDE_CODE_OAUTH_TOKEN" not in os.environ:
    say(type="assistant", message={"model": "", "content": []}, error="authentication_failed")
    finish(is_error=True, result="Not logged in")

status, body = post(user)
if "result" in body:
    finish(**body["result"])
if "error" in body:
    fail(None if status == 200 else status, body["error"]["message"])

text = body["content"][-1]["text"]
say(type="assistant", message={"model": body["model"], "content": body["content"]})
try:
    structured = json.loads(text)
except ValueError:
    structured = None
finish(
    stop_reason=body["stop_reason"],
    result=body.get("stop_details", {}).get("explanation", text),
    structured_output=structured,
    usage=body["usage"],
    total_cost_usd=0.003,
)
