"""The entry point of `tca-screensaver` and `python -m screensaver`, which are both the same as `tca saver`."""

import sys

import tca.cli


def main() -> None:
    tca.cli.main(["saver", *sys.argv[1:]])


if __name__ == "__main__":
    main()
