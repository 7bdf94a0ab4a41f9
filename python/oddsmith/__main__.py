"""The `oddsmith` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler would only be heard once the command is over.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["oddsmith", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
