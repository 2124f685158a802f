import time

import pytest
import rclpy

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.ros import diagnostics, pulses
from askfirst_core.ros.nodes import spinning


def error_of(check):
    with pytest.raises(AskfirstError) as caught:
        for _ in range(500):
            check()
            time.sleep(0.02)
    assert caught.value.code is Code.UNAVAILABLE
    return caught.value.message


def test_a_caller_learns_that_its_peer_fell_silent_or_was_replaced(ros, monkeypatch):
    monkeypatch.setattr(diagnostics, "_PERIOD_S", 0.05)
    caller, first, second = (rclpy.create_node(name, context=ros) for name in ("caller", "peer", "peer"))
    restarted = []
    heard = pulses.Pulses(caller, restarted.append)
    with spinning(caller, threaded=False):
        diagnostics.diagnose(first)
        with spinning(first, threaded=False):
            while not heard.life("peer"):
                time.sleep(0.02)
            replaced, stranger = heard.watch("peer"), heard.watch("stranger")
        with monkeypatch.context() as patch:
            patch.setattr(pulses, "_SILENT_S", 0.2)
            assert "peer has fallen silent" in error_of(heard.watch("peer"))
            stranger()
        diagnostics.diagnose(second)
        with spinning(second, threaded=False):
            assert "peer was restarted" in error_of(replaced)
            heard.watch("peer")()
    assert restarted == ["peer"]
