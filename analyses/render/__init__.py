"""Documents as pages, figures, text and files. Nothing here knows any statistics."""
