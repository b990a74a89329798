"""One module a part of the results: methods in, blocks out."""
