from logitweb.cli import main

main()
