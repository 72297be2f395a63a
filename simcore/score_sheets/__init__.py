"""Score sheets as people keep them, in CSV files and workbooks."""
