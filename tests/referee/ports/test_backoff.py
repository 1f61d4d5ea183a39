from referee.ports.backoff import BackOff
from referee.ports.channels import TryLater


def test_the_wait_doubles_up_to_its_limit_unless_the_platform_names_one():
    back_off = BackOff(100, longest=500)
    assert [back_off.after() for _ in range(5)] == [100, 200, 400, 500, 500]
    assert [back_off.after(TryLater("", wait)) for wait in (9000, 0)] == [9000, 500]
    back_off.reset()
    assert back_off.after() == 100
