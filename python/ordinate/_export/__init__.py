"""Writers and the report. They take plain labelled tables, and know nothing of results."""
