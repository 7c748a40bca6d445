"""Every bound on what is read or computed. The manual's table is tested against these."""

MEGABYTE = 1_000_000

SPEC_BYTES = 250_000
SPEC_DEPTH = 20
SPEC_VALUES = 20_000  # counted after aliases are expanded

FILE_BYTES = 2_000 * MEGABYTE  # counted after unpacking
WORKBOOK_BYTES = 300 * MEGABYTE  # also JSON, XML and logs, which become Python objects
DOCUMENT_VALUES = 7_000_000  # in JSON that is parsed as one tree, and not record by record
WORKBOOK_CELLS = 16_000_000  # in the rectangles from A1 to each sheet's last cell
LINE_BYTES = 2 * MEGABYTE
ROWS = 30_000_000
COLUMNS = 20_000
ALGORITHMS = 200
BUILDS = 20_000  # algorithms that are named as releases or dates
CELLS = 60_000_000  # instances × algorithms

SAMPLE_SIZE = 1_000_000
RESAMPLES = 100_000

EMBEDDED_BYTES = 20 * MEGABYTE
REPORT_BYTES = 200 * MEGABYTE  # a report to verify, and all that it unpacks to
