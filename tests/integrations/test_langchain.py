import asyncio

import pytest
from marked_text import marked

from anaphora import InputError

Document = pytest.importorskip("langchain_core.documents", reason="needs the langchain extra").Document
TextSplitter = pytest.importorskip(
    "langchain_text_splitters", reason="needs the langchain extra"
).TextSplitter

from anaphora.integrations.langchain import AnaphoraSplitter

STORY = marked("{1 Marta} repairs bicycles.\n\n{1 She} lives in {2 Leith}.")


def test_chunks_stand_alone_and_keep_their_source():
    source = Document(STORY.text, id="a", metadata={"tags": ["x"]})
    first, second = AnaphoraSplitter(30, resolver=lambda text: STORY).split_documents(iter([source]))
    assert (second.id, second.page_content) == ("a:1", "Marta lives in Leith.")
    assert second.metadata == {
        "tags": ["x"],
        "start_index": 25,
        "end_index": 44,
        "original_text": "She lives in Leith.",
        "entities": ["Marta", "Leith"],
    }
    first.metadata["tags"].append("y")
    assert source.metadata == {"tags": ["x"]}
    assert second.metadata["tags"] == ["x"]


def test_the_real_model_from_async_code(resolver):
    documents = [Document(""), Document(STORY.text)]
    chunks = asyncio.run(AnaphoraSplitter(30, resolver=resolver).atransform_documents(documents))
    assert [chunk.page_content for chunk in chunks] == ["Marta repairs bicycles.", "Marta lives in Leith."]


def test_mistakes_are_named_before_a_model_is_loaded():
    with pytest.raises(InputError, match="overlap"):
        AnaphoraSplitter(100, overlap=100)
    with pytest.raises(InputError, match="list of LangChain Documents"):
        AnaphoraSplitter().transform_documents(["a text"])


def test_it_is_a_text_splitter():
    splitter = AnaphoraSplitter(
        chunk_size=30, chunk_overlap=0, length_function=len, resolver=lambda text: STORY
    )
    assert isinstance(splitter, TextSplitter)
    assert splitter.split_text(STORY.text) == ["Marta repairs bicycles.", "Marta lives in Leith."]
    made = splitter.create_documents([STORY.text], [{"a": 1}])
    assert [(d.metadata["a"], d.metadata["start_index"]) for d in made] == [(1, 0), (1, 25)]


def test_the_pages_of_one_source_are_read_together(resolver):
    texts = STORY.text.split("\n\n")
    splitter = AnaphoraSplitter(30, resolver=resolver)
    last = splitter.create_documents(texts, [{"source": "a.pdf", "page": n} for n in (0, 1)])[-1]
    assert (last.page_content, last.metadata["page"], last.metadata["start_index"]) == (
        "Marta lives in Leith.",
        1,
        0,
    )
    for key, other in (("page", "b.pdf"), ("row", "a.pdf")):
        apart = splitter.create_documents(texts, [{"source": "a.pdf", key: 0}, {"source": other, key: 1}])
        assert apart[-1].page_content == "She lives in Leith."


def test_markup_and_context(resolver):
    splitter = AnaphoraSplitter(30, resolver=resolver, form="html", contextualize=True, keywords=False)
    page = "<h1>Shop</h1><p>Marta repairs bicycles.</p><p>She lives in Leith.</p>"
    assert splitter.split_text(page)[-1] == "Shop\n\nMarta lives in Leith."
