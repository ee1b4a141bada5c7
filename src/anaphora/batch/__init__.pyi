from ._arrow import (
    RESOLVED as RESOLVED,
    REWRITTEN as REWRITTEN,
    array as array,
    chat_column_of as chat_column_of,
    document_of as document_of,
    free_name as free_name,
    is_null as is_null,
    pa as pa,
    result_arrays as result_arrays,
    text_column_of as text_column_of,
)
from ._feed import Feed as Feed, Producer as Producer, Put as Put, Record as Record
from ._inputs import PARQUET as PARQUET, Inputs as Inputs, has_parquet_name as has_parquet_name
from ._job import (
    Job as Job,
    Runner as Runner,
    record_of as record_of,
    resolved_line as resolved_line,
    rewritten_line as rewritten_line,
    rewritten_text as rewritten_text,
)
from ._journal import MODEL_FILES as MODEL_FILES, Journal as Journal
from ._parquet_output import write_parquet as write_parquet
from ._pool import Session as Session, Worker as Worker, WorkerLost as WorkerLost
from ._process import (
    ProcessWorker as ProcessWorker,
    take_standard_input as take_standard_input,
)
from ._schedule import Results as Results, here as here, spread as spread
