from tca.cli import main

main()
