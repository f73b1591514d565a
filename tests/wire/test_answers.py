from dataclasses import make_dataclass

import pytest

from retcert.decision import Remedy
from retcert.wire.advice import advised
from retcert.wire.linear import Closure


def result(**fields):
    return make_dataclass("Result", fields)(**fields)


@pytest.mark.parametrize(
    ("violation", "more", "name"),
    [
        (None, {"depth": 1}, "depth"),
        (result(word=[1], change=1.0, size=2.0), {}, "size"),
        (result(word=[1]), {}, "change"),
    ],
)
def test_a_field_that_only_one_side_has_is_a_fault_and_not_dropped(violation, more, name):
    with pytest.raises(TypeError, match=name):
        Closure.of(result(ranks=[1], rank=1, nullity=0, violation=violation, **more))


@pytest.mark.parametrize("remedy", Remedy)
def test_a_remedy_is_worded_for_each_interface_in_its_own_terms(remedy):
    api, command = (advised("Found.", [remedy], interface) for interface in ("api", "command"))
    assert api.startswith("Found. ")
    assert "--" not in api
    assert "_" not in command
    assert "POST" not in command
