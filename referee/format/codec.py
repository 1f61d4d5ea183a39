"""Frozen attrs values to JSON and back.

In a union, an attrs class is tagged with its name, so renaming one changes the stored format.
"""

import json
from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache
from hashlib import sha256
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import attrs
from cattrs.preconf.json import make_converter

converter = make_converter(detailed_validation=False)
converter.register_unstructure_hook(Fraction, str)
_ENCODER = json.JSONEncoder(separators=(",", ":"), sort_keys=True, check_circular=False)


# Thousands of matches hold the same bundled rules and hints, so equal texts share their memory.
_shared = lru_cache(4096)(str)
converter.register_structure_hook_func(lambda kind: kind is str, lambda text, _: _shared(text))


@converter.register_structure_hook
def _fraction(text: Any, _: type) -> Fraction:
    # Not Fraction(text), which would work out 1e999999999.
    return Fraction(*map(int, str(text).split("/")))


def _is_union(kind: Any) -> bool:
    return get_origin(kind) in (Union, UnionType) and len(set(get_args(kind)) - {NoneType}) > 1


@converter.register_unstructure_hook_factory(_is_union)
def _tagging(union: Any) -> Callable[[Any], Any]:
    return lambda value: value if type(value) is str else _writer(value.__class__)(value)


@cache
def _writer(kind: type) -> Callable[[Any], Any]:
    hook, tag = converter.get_unstructure_hook(kind), kind.__name__
    return (lambda value: {"type": tag, **hook(value)}) if attrs.has(kind) else hook


@converter.register_structure_hook_factory(_is_union)
def _untagging(union: Any) -> Callable[[Any, Any], Any]:
    members = get_args(union)
    tagged = {member.__name__: member for member in members if attrs.has(member)}

    def structure(data: Any, _: Any) -> Any:
        if isinstance(data, dict):
            return converter.structure(data, tagged[data["type"]])
        for member in members:
            if issubclass(member, type(data)):
                return data if data is None else member(data)
        raise TypeError(f"{type(data).__name__} is not one of {union}")

    return structure


def dumps(data: Any) -> str:
    """The one spelling of a JSON value, so that it can be hashed."""
    return _ENCODER.encode(data)


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()
