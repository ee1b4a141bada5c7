"""The bodies of requests, which these models check, and of answers, which they only describe."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema, model_validator

from anaphora._serial import set_id
from anaphora.document import Document, Gender
from anaphora.errors import InputError
from anaphora.formats import TEXT_FORMS, dumps, parse
from anaphora.rewriting import SIZE, THRESHOLD, ChunkEntity, Edit, Policy
from anaphora.text import from_messages

MOST_DOCUMENTS = 256
_KNOWN = ("cast", "corrections")


class BadField(Exception):
    """A request that has the right types and still cannot be served."""

    def __init__(self, field: str, message: str) -> None:
        self.field, self.message = field, message


@contextmanager
def blaming(field: str, place: str = "", shared: tuple[str, ...] = ()) -> Iterator[None]:
    """Refuse the request for an `InputError`, in the name of `field` unless it names another.

    `place` is that of a document in a batch, and the `shared` fields are the whole batch's.
    """
    try:
        yield
    except InputError as error:
        field = error.source if error.source in _KNOWN else field
        raise BadField(field if field in shared else place + field, error.cause) from None


class _Strict(BaseModel):
    """Checking stops at the first fault of a list or an object: millions of errors would take gigabytes."""

    model_config = ConfigDict(extra="forbid", strict=True)

    @model_validator(mode="before")
    @classmethod
    def _one_unknown_field(cls, value: Any) -> Any:
        fields = cls.model_fields
        if isinstance(value, dict) and len(value) > len(fields):
            known = {field.alias or name for name, field in fields.items()}
            kept = known | {next(key for key in value if key not in known)}
            return {key: each for key, each in value.items() if key in kept}
        return value


_Objects = Annotated[list[dict[str, Any]], Field(fail_fast=True)]
# The resolver checks the people. This only describes them.
_PERSON = {
    "name": {"type": "string", "minLength": 1},
    "aliases": {"type": "array", "items": {"type": "string"}},
    "gender": {"enum": [*get_args(Gender), None]},
}
_Cast = Annotated[
    _Objects,
    WithJsonSchema(
        {"type": "array", "items": {"type": "object", "properties": _PERSON, "required": ["name"]}}
    ),
]


def _checked_id(value: Any) -> Any:
    if value is not None and type(value) not in (str, int):
        raise ValueError("the id must be a string or a whole number")
    return value


class Text(_Strict):
    """A text, or the messages of a chat."""

    text: str | None = Field(None, examples=["Marta sold her bicycle."])
    format: Literal[TEXT_FORMS] = Field("text", description="What `text` is written in.")  # type: ignore[valid-type]
    messages: _Objects | None = Field(
        None, description="Instead of `text`: objects with `role` or `name`, and `content`.", examples=[None]
    )
    id: Annotated[str | int | None, BeforeValidator(_checked_id)] = Field(None, description="Comes back.")
    meta: dict[str, Any] = Field({}, description="Your own fields, which come back.", examples=[{}])

    cast: _Cast | None = Field(None, description="The people in the text.", examples=[None])
    corrections: dict[str, Any] | None = Field(None, description="What must hold.", examples=[None])

    @property
    def source(self) -> str:
        """The name of the field that has the words."""
        return "text" if self.messages is None else "messages"

    def check(self, place: str = "") -> None:
        """What can be refused without reading the text."""
        if (self.text is None) == (self.messages is None):
            raise BadField(f"{place}text", "give either text or messages")
        if self.text is None and self.format != "text":
            raise BadField(f"{place}format", "is for text, not for messages")

    def document(self, place: str = "") -> Document:
        with blaming("meta", place):
            dumps(self.meta)
        with blaming(self.source, place):
            doc = from_messages(self.messages or []) if self.text is None else parse(self.text, self.format)
        set_id(doc, self.id)
        doc.meta = self.meta | doc.meta
        return doc

    def known(self) -> dict[str, Any]:
        """The resolver's arguments for what the user knows."""
        return {name: value for name in _KNOWN if (value := getattr(self, name)) is not None}


_TextOrString = Annotated[
    Text,
    BeforeValidator(lambda value: {"text": value} if isinstance(value, str) else value),
    WithJsonSchema({"anyOf": [{"type": "string"}, Text.model_json_schema()]}),
]


class Texts(_Strict):
    documents: list[_TextOrString] = Field(
        max_length=MOST_DOCUMENTS,
        fail_fast=True,
        examples=[["Marta sold her bicycle.", {"id": "b", "text": "Ben left."}]],
    )
    cast: _Cast | None = Field(None, description="The people in the text.", examples=[None])


class Resolving(_Strict):
    scheme: str | None = Field(None, description="What counts as a mention.", examples=["default"])


# A name is repeated at every pronoun, so a long one would multiply the size of the answer.
_Name = Annotated[str, Field(min_length=1, max_length=200)]


class _Naming(Resolving):
    threshold: float = Field(THRESHOLD, ge=0, le=1, description="The least confidence for a replacement.")
    annotate: bool = Field(False, description="Write `she [Marta]` instead of replacing.")
    names: dict[str, _Name] = Field(
        {},
        description="Your own names for entities, by the name that was found.",
        examples=[{}],
        fail_fast=True,
    )
    naming: Policy = Field("full", description="The full name `once` and then the short one, or always one.")
    we: _Name | None = Field(None, description="Who says `we`, such as a company.", examples=[None])


class Rewriting(_Naming):
    unnamed_only: bool = Field(False, description="Only where the sentence does not name the entity.")
    nominals: bool = Field(False, description="Also replace short names and descriptions.")
    speakers: bool = Field(False, description="Also replace I, we and you.")
    quotations: bool = Field(True, description="Also edit inside direct quotations.")
    standalone: bool = Field(False, description="Give only the last turn, so that it can be searched alone.")


class Chunking(_Naming):
    size: int | None = Field(
        None, ge=1, description=f"The longest chunk; {SIZE} by default.", examples=[SIZE]
    )
    overlap: int = Field(0, ge=0, description="Repeat this much of the chunk before; up to half of `size`.")
    unit: Literal["characters", "words"] = Field("characters", description="What both of these count.")
    boundaries: Annotated[list[int], Field(fail_fast=True)] | None = Field(
        None, description="Instead of a size: where to cut.", examples=[None]
    )
    pronouns: bool = Field(True, description="Replace pronouns.")
    nominals: bool = Field(True, description="Replace short names and descriptions.")
    quotations: bool = Field(False, description="Also edit inside direct quotations.")
    keywords: bool = Field(True, description="Put keywords in the context.")
    count_context: bool = Field(False, description="Make `size` the limit of `contextualized`.")


class ResolveOne(Resolving, Text): ...


class File(_Strict):
    name: str = Field(min_length=1, max_length=255, description="Its ending chooses the reader.")
    base64: str


class View(ResolveOne):
    file: File | None = Field(None, description="Instead of `text`.", examples=[None])
    number: int | None = Field(
        None, alias="document", ge=0, description="Only this one of the file's, from 0.", examples=[None]
    )

    def check(self, place: str = "") -> None:
        if self.file is None:
            super().check(place)
        elif self.text is not None or self.messages is not None:
            raise BadField("file", "give one of text, messages and file")
        elif self.format != "text":
            raise BadField("format", "is for text; a file's name says what it is")


class ResolveMany(Resolving, Texts): ...


class RewriteOne(Rewriting, Text): ...


class RewriteMany(Rewriting, Texts): ...


class ChunkOne(Chunking, Text): ...


class ChunkMany(Chunking, Texts): ...


@dataclass(kw_only=True)
class Resolved(Document):
    """A text with its chains. Offsets count Unicode code points, and ends are exclusive."""

    format: int
    id: str | int | None = None  # type: ignore[assignment]


class _Answer(BaseModel):
    format: int
    id: str | int | None
    meta: dict[str, Any] = {}


class _Passage(BaseModel):
    text: str
    start: int
    end: int
    edits: list[Edit]


class Rewritten(_Answer, _Passage): ...


class Chunk(_Passage):
    entities: list[ChunkEntity]
    contextualized: str = Field(description="The text to embed: the context, and then the passage.")
    title: str | None
    headings: list[str]
    page: int | None
    time: float | None
    speaker: str | None
    speakers: list[str]
    table_header: str | None
    definitions: list[tuple[str, str]]
    keywords: list[str]
    markup: list[Edit]


class Chunked(_Answer):
    chunks: list[Chunk]


class ResolvedMany(BaseModel):
    results: list[Resolved]


class RewrittenMany(BaseModel):
    results: list[Rewritten]


class ChunkedMany(BaseModel):
    results: list[Chunked]


class Health(BaseModel):
    status: Literal["ok"]
    model: str
    version: str
    requests: int = Field(description="Accepted and not yet answered.")
    capacity: int = Field(description="The most requests that are accepted at once.")
    needs_key: bool
    max_body: int = Field(description="The largest request, in bytes.")


class Problem(BaseModel):
    error: str
    field: str | None = Field(None, examples=["documents[2].text"])
