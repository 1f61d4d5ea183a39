"""Bugs to plant in the product, each with the check that must catch it."""

from attrs import evolve

from referee.api.posts import Role, Seat
from referee.chat.inbox import Inbox
from referee.chat.server import Station
from referee.format.codec import converter
from referee.format.stored import Outgoing
from referee.games.mystery_sign import notation
from referee.ports.channels import Letter
from referee.runtime.delivery import courier
from referee.runtime.delivery.lane import Lane
from referee.runtime.runner import Runner
from storage.inbox import SqlMessages

BUGS = {}


def caught_by(check, owner, name):
    """The bug takes the place of `owner.name`, and is handed the real one."""

    def register(bug):
        def plant(patch):
            real = getattr(owner, name)
            patch.setattr(owner, name, lambda *args, **options: bug(real, *args, **options))

        BUGS[bug.__name__] = check, plant

    return register


@caught_by("once", Station, "receive")
async def acknowledge_before_storing(real, station, messages):
    station._tasks.start_soon(real, station, messages)


@caught_by("once", SqlMessages, "receive")
def no_deduplication(real, store, messages):
    real(store, messages)
    return [*messages]


@caught_by("order", Inbox, "_arrive")
def order_of_arrival(real, inbox, message):
    return evolve(real(inbox, message), due=0)


@caught_by("timers", Runner, "cut_off")
def a_running_clock_in_an_outage(real, runner, match_id):
    pass


@caught_by("timers", Runner, "take_up")
def the_time_since_the_last_move_is_forgotten(real, runner, record, **options):
    return real(runner, evolve(record, clock=record.journal[-1].at), **options)


@caught_by("saved_first", Runner, "_commit")
async def sending_before_the_commit(real, runner, beat, changes, judged):
    for change in changes:
        if change.progress and change.progress.entries[0].number > 1:
            posts = [converter.loads(text, Outgoing) for text in change.progress.posts.values()]
            runner.courier.carry(runner.match(change.id), [*runner.outbox(change.id), *posts])
    return await real(runner, beat, changes, judged)


@caught_by("repeats", Lane, "_send_once")
def resending_without_looking(real, lane, jobs, *args):
    for job in jobs:
        job.doubtful = False
    return real(lane, jobs, *args)


@caught_by("delivery", courier.Courier, "carry")
def a_restart_drops_unsent_posts(real, self, match, outbox, doubtful=False):
    if doubtful:
        for outgoing in outbox:
            self._sender.delivered(match.id, outgoing, 0)
    else:
        real(self, match, outbox)


@caught_by("leaks", courier, "channel_for")
def a_private_post_in_the_room(real, match, platform, to):
    return real(match, platform, Role.PUBLIC if isinstance(to, Seat) else to)


@caught_by("leaks", Letter, "__init__")
def posts_in_the_log(real, letter, *args, **options):
    real(letter, *args, **options)
    courier.log.debug("sending %s", letter.text)


@caught_by("talk", notation, "read")
def a_number_in_a_sentence_is_a_move(real, message, **options):
    return real(message.split()[0], **options)
