"""JSON in which numbers keep their digits: one with a fraction is a Decimal."""

import dataclasses
from datetime import date, time, timedelta
from typing import Any
from uuid import UUID

import simplejson


def parse(text: bytes) -> Any:
    return simplejson.loads(text, use_decimal=True)


def write(value: object) -> str:
    return simplejson.dumps(value, use_decimal=True, allow_nan=False, separators=(",", ":"), default=_plain)


def duration(span: timedelta) -> str:
    return f"{span // timedelta(milliseconds=1)}ms"


def _plain(value: object) -> object:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, UUID):
        return str(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    raise TypeError(f"A value of the type {type(value).__name__} has no JSON form")
