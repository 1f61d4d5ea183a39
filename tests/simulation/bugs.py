"""Bugs to plant in the product, each with the check that must catch it."""

from attrs import evolve

from referee.api.posts import Post, Role, Seat
from referee.chat import finding
from referee.chat.cards import Cards
from referee.chat.commands import rooms
from referee.chat.context import Context, Decline
from referee.chat.inbox import Inbox
from referee.chat.router import Router
from referee.chat.server import Station
from referee.chat.voice import ENGAGED
from referee.format.codec import converter
from referee.format.stored import Outgoing
from referee.games.mystery_sign import notation
from referee.match import messages, seating, voice
from referee.match.buttons import Offer
from referee.match.command import Command
from referee.match.model import Match
from referee.ports.channels import Letter
from referee.runtime.delivery import courier
from referee.runtime.delivery.lane import Lane
from referee.runtime.runner import Runner
from storage.inbox import SqlMessages

BUGS = {}


def caught_by(check, owner, name, among=BUGS):
    """The bug takes the place of `owner.name`, and is handed the real one."""

    def register(bug):
        def plant(patch):
            real = getattr(owner, name)
            patch.setattr(owner, name, lambda *args, **options: bug(real, *args, **options))

        among[bug.__name__] = check, plant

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
def a_private_post_in_the_room(real, match, platform, to, asker):
    return real(match, platform, Role.PUBLIC if isinstance(to, Seat) else to, asker)


@caught_by("leaks", Letter, "__init__")
def posts_in_the_log(real, letter, *args, **options):
    real(letter, *args, **options)
    courier.log.debug("sending %s", letter.text)


@caught_by("talk", notation, "read")
def a_number_in_a_sentence_is_a_move(real, message, **options):
    return real(message.split()[0], **options)


@caught_by("secrets", seating, "_inheriting")
def a_host_who_plays_is_neutral_after_a_move(real, match, host, voucher):
    return match


@caught_by("secrets", seating, "_inheriting")
def a_host_who_plays_is_neutral_under_a_new_account(real, match, host, voucher):
    return real(match, host, evolve(voucher, side=None))


@caught_by("rulings", Match, "side_of")
def a_host_who_has_left_their_seat_rules_alone(real, match, person):
    return match.seat_of(person)


@caught_by("bids", messages, "hear")
def a_secret_move_is_read_out(real, match, said):
    outcome = real(match, said)
    return outcome.after(Post("bid", said.text)) if said.private else outcome


@caught_by("codes", voice, "moving")
def the_host_gets_every_code(real, match, life):
    return [evolve(post, to=Role.HOST) for post in real(match, life)]


@caught_by("named", finding, "_candidates")
def a_match_that_names_someone_competes_for_their_commands(real, context, person, call, *rest):
    return context.matches_naming(person) if call else real(context, person, call, *rest)


@caught_by("named", Context, "must_allow_practice")
def being_named_bars_practice(real, context, person, message):
    if any(match.is_contest for match in context.matches_naming(person)):
        raise Decline(ENGAGED)
    real(context, person, message)


@caught_by("rooms", rooms, "must_give_way")
def a_series_does_not_hold_its_room(real, last, to, now):
    if not (last and last.finished and last.series):
        real(last, to, now)


@caught_by("rooms", rooms, "must_give_way")
def anyone_takes_the_room_just_after_a_finish(real, last, to, now):
    if not (last and last.finished and not last.series):
        real(last, to, now)


@caught_by("strangers", Router, "_concerns")
def an_onlookers_commands_are_journalled(real, router, request, command):
    return real(router, request, command) or router._is_served(request.match)


@caught_by("words", Command, "understands")
def start_at_8pm_starts_at_once(real, command, argument):
    return True


@caught_by("presses", Offer, "data")
def a_button_has_no_occasion(real, offer, match):
    return real(evolve(offer, occasion=""), match)


@caught_by("cards", Cards, "load")
async def a_restart_forgets_the_cards(real, cards):
    pass
