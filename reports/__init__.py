"""Reports composed from analyses, their files, and links that share them."""
