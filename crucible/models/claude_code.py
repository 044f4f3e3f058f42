"""Claude through the Claude Agent SDK, which starts the Claude Code program for each request."""

import asyncio
import importlib.util
import json
import tempfile
from collections import deque
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

from crucible.errors import ModelError
from crucible.models import failures
from crucible.models.client import ANTHROPIC, Client, endpoint, setting
from crucible.models.model import Reply, Request, is_amount
from crucible.util.notes import note

if TYPE_CHECKING:
    from claude_agent_sdk import ClaudeAgentOptions, ResultMessage

TERMS = "https://www.anthropic.com/legal/commercial-terms"

_STATUS_OF = {"authentication_failed": 401, "billing_error": 402, "rate_limit": 429}
_INPUT_COUNTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


@dataclass
class _Run:
    """What the program has said so far."""

    build: str | None = None
    error_kind: str = ""
    result: "ResultMessage | None" = None
    timed_out: bool = False
    complaints: deque[str] = field(default_factory=lambda: deque(maxlen=3))


class ClaudeCode(Client):
    reports_cost = True

    def __init__(self, model_id: str, effort: str | None) -> None:
        if importlib.util.find_spec("claude_agent_sdk") is None:
            raise ModelError(
                "A claude-code: model needs the Claude Agent SDK. In crucible's source folder, "
                "run: pip install '.[claude-code]'"
            )
        super().__init__("claude-code", model_id, effort, endpoint(ANTHROPIC).url)
        if shadows := [name for name in ANTHROPIC.key_variables if setting(name)]:
            note(
                f"{' and '.join(shadows)} is set, so {self.name} bills that key and not your "
                "Claude Code login. Unset it to use the login, if Anthropic's terms allow your "
                f"use: {TERMS}"
            )

    def require_key(self) -> None:
        """Only the program knows whether it is logged in."""

    def ask(self, request: Request) -> Reply:
        run = _Run()
        # Windows keeps a folder that a process is still in, which must not cost the reply.
        with tempfile.TemporaryDirectory(prefix="crucible-", ignore_cleanup_errors=True) as empty:
            _run_apart(self._query(request.prompt, self._options(request, empty, run), run))
        if run.result is not None:
            return self._finished(run, run.result, request)
        if run.timed_out:
            raise failures.timed_out(self.name, self.timeout)
        words = " ".join(run.complaints) or "Claude Code ended with no result"
        raise failures.broken(self.name, words, failures.MAYBE_BILLED)

    def _options(self, request: Request, folder: str, run: _Run) -> "ClaudeAgentOptions":
        from claude_agent_sdk import ClaudeAgentOptions

        return ClaudeAgentOptions(
            model=self.model_id,
            effort=cast(Any, self.effort),
            system_prompt=request.instructions,
            output_format={"type": "json_schema", "schema": request.schema},
            env={
                "CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(request.max_tokens),
                # Or each run pays for a second request, to give itself a title.
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            },
            stderr=run.complaints.append,
            # A prompt holds strangers' text, so the program gets no way to act on it.
            tools=[],
            skills=[],
            setting_sources=[],
            strict_mcp_config=True,
            permission_mode="dontAsk",
            verbatim_prompts=True,  # Or "@/a/path" in a nickname would be read from disk.
            cwd=folder,
            extra_args={"no-session-persistence": None},
        )

    async def _query(self, prompt: str, options: "ClaudeAgentOptions", run: _Run) -> None:
        from claude_agent_sdk import AssistantMessage, ResultMessage, query

        stream: Any = query(prompt=prompt, options=options)
        try:
            async with aclosing(stream), asyncio.timeout(self.timeout):
                async for message in stream:
                    if isinstance(message, AssistantMessage):
                        run.error_kind = message.error or ""
                        run.build = run.build if message.error else message.model
                    elif isinstance(message, ResultMessage):
                        run.result = message
        except TimeoutError:
            run.timed_out = True
        except Exception as error:  # The SDK raises plain Exceptions too.
            run.complaints.append(str(error))

    def _finished(self, run: _Run, result: "ResultMessage", request: Request) -> Reply:
        reply = _reply(result, run.build)
        words = result.result or " ".join(result.errors or []) or result.subtype
        if result.stop_reason == "refusal":
            raise failures.refused(self.name, result.result, reply)
        if result.stop_reason == "max_tokens" or run.error_kind == "max_output_tokens":
            raise failures.truncated(self.name, request.max_tokens, reply)
        if result.subtype == "error_max_structured_output_retries":
            raise failures.InvalidReplyError("it broke the schema", usage=reply)
        if not result.is_error:
            return reply
        if run.error_kind == "authentication_failed" and result.api_error_status is None:
            raise failures.NoKeyError(
                f"{self.name} needs a login. Log in with Claude Code, or set "
                "CLAUDE_CODE_OAUTH_TOKEN or ANTHROPIC_API_KEY."
            )
        status = result.api_error_status or _STATUS_OF.get(run.error_kind)
        if status is None or status < 400:
            raise failures.broken(self.name, words, reply)
        key = "your Claude Code login, or the key that takes its place"
        failure = failures.from_status(
            self.name, status, words, kind=run.error_kind, key=key, usage=reply
        )
        failure.transient = False  # The program has retried already.
        raise failure


def _reply(result: "ResultMessage", build: str | None) -> Reply:
    # A run can succeed with no structured output, and the JSON in its text.
    structured = result.structured_output
    usage = result.usage or {}
    return Reply(
        (result.result or "") if structured is None else json.dumps(structured),
        build=build,
        input_tokens=sum(usage.get(name) or 0 for name in _INPUT_COUNTS) if usage else None,
        output_tokens=usage.get("output_tokens"),
        cost=result.total_cost_usd if is_amount(result.total_cost_usd) else None,
    )


def _run_apart(work: Coroutine[Any, Any, None]) -> None:
    """Runs on a thread of its own, as the caller's may have a running loop (Jupyter)."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)

    def run() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(asyncio.wait([task]))
        task.result()

    with ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(run).result()
        finally:
            with suppress(RuntimeError):  # The loop is closed, unless this is an interrupt.
                loop.call_soon_threadsafe(task.cancel)
