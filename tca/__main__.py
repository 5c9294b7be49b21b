"""Lets `python -m tca` run the `tca` command."""

from tca.cli import main

main()
