"""A user's own files: a folder or a table → a listing → an inspection → a data set."""
