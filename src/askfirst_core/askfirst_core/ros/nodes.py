"""Starting nodes, reading their settings, and turning errors into statuses."""

import contextlib
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import rclpy
from askfirst_msgs.msg import Status
from pydantic import BaseModel
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.executors import MultiThreadedExecutor, SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from askfirst_core.config import validated
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.ros.diagnostics import diagnose
from askfirst_core.ros.exchanges import publish_exchanges

NAMESPACE = os.environ.get("ASKFIRST_NAMESPACE", "askfirst")


def declare_settings[Model: BaseModel](node: Node, settings: type[Model]) -> Model:
    """Declare each field of a flat settings class as a read-only ROS parameter, and validate the values."""
    values = {}
    for name, field in settings.model_fields.items():
        descriptor = ParameterDescriptor(
            description=field.description or "", read_only=True, dynamic_typing=True
        )
        values[name] = node.declare_parameter(name, field.default, descriptor).value
    return validated(settings, values, f"Parameters of {node.get_name()}")


def stack_name(node: Node) -> str:
    """Tells the node's stack from others on this host, in a file's name."""
    return f"{node.context.get_domain_id()}{node.get_namespace().replace('/', '-')}"


@contextlib.contextmanager
def reporting(node: Node, response: Any) -> Iterator[None]:
    """Put any error of the block in `response.status`, so that the caller hears of it and the node lives."""
    try:
        yield
    except AskfirstError as error:
        response.status = Status(code=error.code.value, message=error.message)
    except Exception as error:
        node.get_logger().error(traceback.format_exc())
        message = f"{node.get_name()} hit {error!r}; its log has the details."
        response.status = Status(code=Code.INTERNAL.value, message=message)
    diagnose(node).record(response.status.code, response.status.message)


@contextlib.contextmanager
def spinning(*nodes: Node, threaded: bool = True) -> Iterator[None]:
    """Serve the nodes' callbacks on background threads while the block runs, then destroy the nodes.

    Nodes whose callbacks never block are served in order, and far more cheaply, without `threaded`.
    """
    context = nodes[0].context
    executor = (
        MultiThreadedExecutor(num_threads=6, context=context)
        if threaded
        else SingleThreadedExecutor(context=context)
    )
    for node in nodes:
        executor.add_node(node)
    stop = threading.Event()

    def spin() -> None:
        while not stop.is_set():
            try:
                executor.spin_once(timeout_sec=0.1)
            except Exception:  # One bad message must not leave a node alive but deaf.
                nodes[0].get_logger().error(traceback.format_exc())

    thread = threading.Thread(target=spin, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        if isinstance(executor, MultiThreadedExecutor):
            # Jazzy leaves queued callbacks to run on destroyed nodes, and has no public way to wait.
            executor._executor.shutdown(wait=True)
        executor.shutdown()
        for node in nodes:
            node.destroy_node()


def run_node(
    make: Callable[[], Node],
    before_exit: Callable[[Any], object] = lambda node: None,
    threaded: bool = True,
    after_exit: Callable[[Any], object] = lambda node: None,
) -> None:
    """A node's main(): spin until SIGINT or SIGTERM.

    `before_exit` runs while ROS still works, and `after_exit` when no callback can run any more.
    """
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    interrupted = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: interrupted.set())
    try:
        node = make()
        diagnose(node)
        publish_exchanges(node)
        with spinning(node, threaded=threaded):
            interrupted.wait()
            before_exit(node)
        after_exit(node)
    except AskfirstError as error:
        raise SystemExit(error.message) from None
    finally:
        rclpy.try_shutdown()
