import asyncio

import pytest
from marked_text import marked

from anaphora import InputError

Document = pytest.importorskip("langchain_core.documents", reason="needs the langchain extra").Document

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
