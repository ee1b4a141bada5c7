"""Coreference resolution: find the expressions in a text that refer, and group them by referent."""

import lazy_loader

from anaphora.document import Document

# Imported on first use, so that reading and scoring files does not start ONNX Runtime.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _in_notebook(doc: Document) -> str:
    from anaphora.view.html import notebook

    return notebook(doc)


# A notebook asks the document itself to draw it, and the document types know nothing of the viewer.
Document._repr_html_ = _in_notebook  # type: ignore[attr-defined]
