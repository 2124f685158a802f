"""Entry point inside a ROS environment: run one command and print its report."""

import argparse
import atexit
import gc
import json
import os
import pkgutil
import signal
import sys
from collections.abc import Callable

from askfirst.arguments import parse, report_error
from askfirst.report import Report
from askfirst.training_libraries import require_training_libraries
from askfirst_core.errors import AskfirstError, Code


def _imported(name: str) -> Callable[[argparse.Namespace], Report]:
    """Imports leave no garbage, and searching for it would take a fifth of their time."""
    gc.disable()
    try:
        return pkgutil.resolve_name(name)
    finally:
        gc.freeze()
        gc.enable()
        if "roboplan.rrt" in sys.modules:  # Its bindings report what is still frozen at exit as leaks.
            atexit.register(gc.unfreeze)


def main() -> int:
    arguments = parse(sys.argv[1:])
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    # Libraries and child processes print too. Until the report is ready, all of that goes to stderr.
    stdout = os.dup(1)
    if arguments.json:
        os.dup2(2, 1)
    try:
        try:
            if arguments.needs_training:
                require_training_libraries()
            report = _imported(arguments.handler)(arguments)
        finally:
            sys.stdout.flush()
            os.dup2(stdout, 1)
    except AskfirstError as error:
        report_error(error.code, error.message, as_json=arguments.json)
        return 2 if error.code in (Code.BAD_INPUT, Code.NOT_FOUND) else 1
    except OSError as error:
        report_error(
            Code.BAD_INPUT,
            f"{error.filename or 'System error'}: {error.strerror or error}.",
            as_json=arguments.json,
        )
        return 2
    except KeyboardInterrupt:
        report_error(Code.CANCELLED, "Interrupted.", as_json=arguments.json)
        return 130
    if arguments.json:
        for record in report.records:
            print(json.dumps(record, allow_nan=False))
    else:
        print(report.text)
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main())
