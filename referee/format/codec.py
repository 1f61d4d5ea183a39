"""Frozen attrs values to JSON and back.

In a union, an attrs class is tagged with its name, so renaming one changes the stored format.
"""

import json
import re
from base64 import b85decode, b85encode
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from hashlib import sha256
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import attrs
from cattrs.preconf.json import make_converter

from referee.content.images import Photo

PICTURE = "$picture"
"""In a setup, `{PICTURE: digest}` stands for a photo, which is stored once, apart from it."""


converter = make_converter(detailed_validation=False)
converter.register_unstructure_hook(Fraction, str)
converter.register_unstructure_hook(Photo, lambda photo: photo)  # until `named` has collected it
_ENCODER = json.JSONEncoder(separators=(",", ":"), sort_keys=True, check_circular=False)


# Thousands of matches hold the same bundled rules and hints, so equal texts share their memory.
_shared = lru_cache(4096)(str)
converter.register_structure_hook_func(lambda kind: kind is str, lambda text, _: _shared(text))


@converter.register_structure_hook
def _fraction(text: Any, _: type) -> Fraction:
    # Not Fraction(text), which would work out 1e999999999.
    return Fraction(*map(int, str(text).split("/")))


@converter.register_structure_hook
def _photo(data: Any, _: type) -> Photo:
    return Photo(data[PICTURE]) if isinstance(data, dict) else Photo.of(b85decode(data))


def _is_union(kind: Any) -> bool:
    return get_origin(kind) in (Union, UnionType) and len(set(get_args(kind)) - {NoneType}) > 1


@converter.register_unstructure_hook_factory(_is_union)
def _tagging(union: Any) -> Callable[[Any], Any]:
    return lambda value: value if type(value) is str else _writer(value.__class__)(value)


@converter.register_unstructure_hook_factory(lambda kind: get_args(kind)[1:] == (...,))
def _listing(kind: Any) -> Callable[[Any], Any]:
    """Every move writes some twenty tuples, most of them empty, and cattrs's own way is slower."""
    hook = converter.get_unstructure_hook(get_args(kind)[0], cache_result=False)
    return lambda values: [*map(hook, values)]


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


def as_text(value: Any, kind: Any = None) -> str:
    return dumps(converter.unstructure(value, kind))


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def named(photo: Photo, pictures: dict[str, bytes]) -> Any:
    """What stands for a photo. If it has its bytes with it, they are added to the others."""
    if photo.data:
        pictures[photo.digest] = photo.data
    return {PICTURE: photo.digest} if photo else ""


def inlined(data: Any, pictures: Mapping[str, bytes]) -> Any:
    """JSON values as format 1 had them, with each photo spelt out."""

    def spell(value: dict[str, Any]) -> Any:
        return b85encode(pictures[value[PICTURE]]).decode() if PICTURE in value else value

    return json.loads(dumps(data), object_hook=spell)


def pictures_in(text: str) -> set[str]:
    """The digests that this JSON names."""
    return {*re.findall(r'\{"\$picture":"(\w+)"', text)}
