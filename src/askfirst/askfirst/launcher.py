"""Entry point outside the runtime: check the arguments, set the runtime up, and become the command in it."""

import os
import signal
import sys
from typing import NoReturn

from .arguments import parse, report_error
from .runtime.install import SetupError, ensure
from .runtime.layout import Runtime


def main() -> NoReturn:
    arguments = parse(sys.argv[1:])
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    runtime = Runtime.locate()
    try:
        ensure(runtime, arguments.needs_tools)
    except (SetupError, OSError) as error:
        report_error("setup_failed", str(error), as_json=arguments.json)
        sys.exit(1)
    except KeyboardInterrupt:
        report_error("cancelled", "Set-up was interrupted; run again to resume.", as_json=arguments.json)
        sys.exit(130)
    # -P: a folder in the working directory must not shadow a package.
    os.execve(
        runtime.python,
        [str(runtime.python), "-P", "-m", "askfirst.cli", *sys.argv[1:]],
        runtime.environment(),
    )
