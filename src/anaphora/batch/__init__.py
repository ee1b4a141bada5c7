"""Run a model over a stream of documents: in order, in bounded memory, on many cores, and resumably.

`inputs` reads records into a `feed`; `schedule` hands them to this process or to a `pool` of workers, each of
which runs the same `job`; a `journal` keeps the results safe until the output is whole.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
