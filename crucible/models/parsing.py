"""From a model's text to the type that was asked for."""

import re
from dataclasses import replace
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from crucible.models.model import Request
from crucible.models.redaction import excerpt

Parsed = TypeVar("Parsed", bound=BaseModel)

_FENCED = re.compile(r"```(?:json)?(.*?)```", re.DOTALL | re.IGNORECASE)
_MAX_PROBLEMS = 8
_MAX_QUOTED = 6000


class MisfitError(Exception):
    """Says what is wrong with a reply, in words for the model and for the user."""


def parse(text: str, reply_type: type[Parsed]) -> Parsed:
    """Takes one JSON object, with or without a fence or prose round it."""
    try:
        return reply_type.model_validate_json(_json_in(text))
    except ValidationError as error:
        problems = [
            excerpt(f"{'.'.join(map(str, problem['loc'])) or 'the reply'}: {problem['msg']}")
            for problem in error.errors()[:_MAX_PROBLEMS]
        ]
    raise MisfitError("; ".join(problems))


def repair(request: Request, text: str, problems: str) -> Request:
    """`request` again, with what was wrong the first time."""
    return replace(
        request,
        prompt=f"{request.prompt}\n\nYour last reply was:\n{text[:_MAX_QUOTED]}\n\n"
        f"It could not be used: {problems}\nReply again, with one JSON object in the schema.",
    )


def _json_in(text: str) -> str:
    text = text.strip()
    if text.startswith("<think>"):  # Some local servers leave a model's thinking in its reply.
        text = text.partition("</think>")[2].strip()
    if not text.startswith("{"):
        fenced = [block for block in _FENCED.findall(text) if block.lstrip().startswith("{")]
        if len(fenced) == 1 and fenced[0].rstrip().endswith("}"):
            return str(fenced[0])
    start, end = text.find("{"), text.rfind("}")
    if not 0 <= start < end:
        raise MisfitError("it has no JSON object")
    return text[start : end + 1]
