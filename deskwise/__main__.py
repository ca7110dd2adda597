from deskwise.cli import main

main()
