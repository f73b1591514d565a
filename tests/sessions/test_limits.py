import itertools
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from retcert.errors import InvalidInputError, TooLargeError, UnavailableError
from retcert.sessions.limits import HEAVY_IN_FLIGHT, Capacity, Cost, Quota
from retcert.settings import Settings


def test_memory_that_a_stage_gives_back_serves_the_next_and_other_requests():
    limits, capacity = Settings(memory_bytes=1000), Capacity(1000)
    first, second = Quota(limits, capacity), Quota(limits, capacity)
    first.reserve(900)
    with pytest.raises(TooLargeError):
        first.charge(Cost(floats=50))
    with pytest.raises(UnavailableError):
        second.reserve(500)
    first.keep_only(100)
    first.charge(Cost(floats=50))
    second.reserve(500)


def test_heavy_work_queues_and_is_then_shed_while_light_work_passes():
    limits, capacity = Settings(), Capacity(2**30)
    allowances = [Quota(limits, capacity) for _ in range(HEAVY_IN_FLIGHT + 1)]
    with ThreadPoolExecutor(len(allowances)) as pool:
        asked = {pool.submit(one.charge, Cost(0, 1e12)): one for one in allowances}
        answered, seated = as_completed(asked, timeout=30), []
        while (latest := next(answered)).exception() is None:
            seated.append(latest)
        assert isinstance(latest.exception(), UnavailableError)
        assert len(seated) < 10
        Quota(limits, capacity).charge(Cost(0, 1e6))

        for future in itertools.chain(seated, answered):
            future.result()
            asked[future].release()


def test_a_session_that_is_past_lowered_limits_may_change_but_not_grow():
    quota = Quota(Settings(memory_bytes=800, max_operations=100), Capacity(800))
    quota.require_upkeep(Cost(100, 100))
    quota.require_upkeep(Cost(500, 500), before=Cost(500, 500))
    with pytest.raises(TooLargeError):
        quota.require_upkeep(Cost(501, 500), before=Cost(500, 500))
    with pytest.raises(InvalidInputError):
        quota.require_upkeep(Cost(100, 101), before=Cost(100, 100))
