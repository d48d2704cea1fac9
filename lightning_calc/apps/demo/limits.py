"""How much visitors may ask of the page. docs/demo.md states these limits."""

MAX_WAITING = 32  # requests in the queue
MAX_TABLES = 2  # that are answered at once
MAX_UPLOAD_BYTES = 2_000_000
MAX_UNPACKED_BYTES = 10_000_000  # of a workbook or a Parquet file
MAX_ROWS = 1000
MAX_COLUMNS = 100
MAX_REQUEST_BYTES = 100_000  # of any request but an upload
MAX_CORRECTIONS = 500  # for each visitor
FILE_SECONDS = 24 * 3600  # until an upload or a download is deleted
