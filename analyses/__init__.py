"""What is stored and asked for: datasets, analyses, their jobs and their pages."""
