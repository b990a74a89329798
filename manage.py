#!/usr/bin/env python
"""In a checkout, the same program as the installed `logitweb` command."""

from logitweb.cli import main

if __name__ == "__main__":
    main()
