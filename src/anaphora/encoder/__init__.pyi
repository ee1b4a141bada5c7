from ._blends import blend as blend, halves as halves
from ._build import FUSED as FUSED, graph_bytes as graph_bytes, quantised as quantised
from ._hub import checksum as checksum, download as download
from ._runtime import Encoded as Encoded, Encoder as Encoder, places as places
from ._session import (
    check_device as check_device,
    import_onnxruntime as import_onnxruntime,
    open_session as open_session,
)
from ._spec import (
    BASE_FILES as BASE_FILES,
    EMBEDDINGS as EMBEDDINGS,
    GRAPH as GRAPH,
    KEPT_NEURONS as KEPT_NEURONS,
    MANIFEST as MANIFEST,
    TOKENIZER as TOKENIZER,
    EncoderSpec as EncoderSpec,
)
from ._store import cache_folder as cache_folder, pin as pin, prepare as prepare
from ._sums import seal as seal, verify as verify
