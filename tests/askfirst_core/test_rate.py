from askfirst_core.errors import AskfirstError, Code
from askfirst_core.rate import RateLimit


def test_a_burst_is_admitted_then_only_the_rate_however_hard_a_client_tries():
    now_s = 0.0
    limit = RateLimit(10, 5, lambda: now_s)

    def admitted(calls):
        for count in range(calls):
            try:
                limit.admit()
            except AskfirstError as error:
                assert error.code is Code.BUSY
                return count
        return calls

    assert [admitted(100), admitted(100)] == [5, 0]
    now_s += 0.25
    assert admitted(100) == 2
    now_s += 3600
    assert admitted(100) == 5
