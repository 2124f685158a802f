import pytest

from askfirst.processes import Processes
from askfirst_core.errors import AskfirstError
from askfirst_core.storage import RESTARTED_VARIABLE


def test_a_dead_process_is_started_again_and_told_so_but_not_twice_running(tmp_path):
    told = []
    with Processes(tmp_path) as processes:
        processes.start("node", ["sh", "-c", f"echo again=${RESTARTED_VARIABLE}; exit 3"], {})
        processes.running["node"].wait()
        assert processes.revive(told.append) == ["node"]
        processes.running["node"].wait()
        with pytest.raises(AskfirstError, match=r"node ended with status 3 \(again=1\)"):
            processes.revive(told.append)
    assert told == ["node ended with status 3, and is started again."]
