"""Champion: the house entry for Analytica Melburnia.

A game scores (1 + we met ours - they met theirs) / 2, so each turn we play the row
that maximises P(we meet ours) - P(they meet theirs). The file has six parts:

1. Game       reads the rule set, our seat and the opponent's rows from the matrix.
2. Forecast   predicts the opponent's next value in a column.
3. Suspicion  estimates which column and condition the opponent holds.
4. Columns    prices one cell for the sums, ZeroM, Linear and Quadratic.
5. Ladders    prices a whole row for Max and Min, which span the matrix.
6. Search     finds the row with the best total.

The opponent writes half of every column, and that decides the approach:

SumPos, SumNeg     Opposite limits cancel exactly, so whoever first plays less than the
                   limit never recovers. We open at a limit everywhere and give up a
                   cell only when its sum is settled or something else is worth more.
Max, Min           Under the handout's rules a second 1023 ends the contest, so we show
                   ours only on the last turn. Under the 2018 rules it moves down to
                   1022.99999 and on: we take the best unplayed values turn after turn,
                   copy the opponent's, and learn how they answer before it counts.
ZeroM              We need the opponent's last value in advance, so we keep the column
                   steady and learn their rule. One surprise denies it to them.
Linear, Quadratic  A constant opponent holds r to 0.71, so we succeed only with one
                   who climbs or copies us. One late outlier denies it to them.

Probabilities written as constants are judgements, checked by sparring.
"""

from __future__ import annotations

import math
import random
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import combinations
from typing import Callable, Dict, List, NamedTuple, Sequence, Tuple

LIMIT = 1023.0
NEAR_LIMIT = 1000.0  # Past this, a value is meant as an extreme.
TURNS = 10
PLACES = 5  # The 2018 rules round every value to this many decimal places,
STEP = 10.0**-PLACES  # so this is the least gap between two values.
ZERO_MEAN = 0.000001
MIN_CORRELATION = 0.9

SUM_SIGNS = {"SumPos": 1, "SumNeg": -1}
EXTREME_SIGNS = {"Max": 1, "Min": -1}
CORRELATIONS = ("Linear", "Quadratic")
CONDITIONS = (*SUM_SIGNS, *EXTREME_SIGNS, "ZeroM", *CORRELATIONS)

Row = List[float]
Odds = Dict[float, float]  # Value to probability. What is left of 1 is "anything else".
Aims = Dict[float, float]  # A value for our own cell to what it is worth.
Suspicions = Dict[Tuple[str, int], float]  # (condition, column) to probability.
Chance = Callable[[float], float]  # Our value in a cell to a probability, or a total.


def clip(value: float) -> float:
    """The nearest legal value."""
    return max(-LIMIT, min(LIMIT, value))


def sign_of(value: float) -> int:
    """1, 0 or -1."""
    return (value > 0) - (value < 0)


def mean(values: Sequence[float]) -> float:
    """The mean, or 0 for no values."""
    return sum(values) / len(values) if values else 0.0


# ---------------------------------------------------------------------------- 1. Game


class Game:
    """The position, with columns numbered and each player's values told apart."""

    def __init__(
        self,
        data: dict[str, list[float]],
        victory: tuple[str, str],
        played: dict[int, Row],
    ) -> None:
        self.condition = victory[0]
        self.home = list(data).index(victory[1])
        self.columns = list(data.values())
        self.indices = range(len(self.columns))
        self.rows = [list(row) for row in zip(*self.columns)]

        # Turns add rows in pairs, so an odd count shows the opening row of zeros.
        self.turn, self.opening_rows = divmod(len(self.rows), 2)
        self.rules_2018 = self.opening_rows == 1
        self.final_length = self.opening_rows + 2 * TURNS
        self.turns_left = max(1, TURNS - self.turn)  # Counting this one.

        # Our seat is the one whose rows are those that we remember playing.
        seats = [self.rows[self.opening_rows + seat :: 2] for seat in (0, 1)]
        matches = [sum(row == played.get(turn) for turn, row in enumerate(rows)) for rows in seats]
        self.seat = matches.index(max(matches))
        self.their_rows = seats[1 - self.seat]
        self.ours = [[row[i] for row in seats[self.seat]] for i in self.indices]
        self.theirs = [[row[i] for row in self.their_rows] for i in self.indices]

        # The ladders as they stood before each turn, ending with the present one.
        self.ladders = {
            sign: [
                Ladder(self.rows[: self.length_before(turn)], sign) for turn in range(self.turn + 1)
            ]
            for sign in (1, -1)
        }

    def length_before(self, turn: int) -> int:
        """How many rows the matrix had when this turn (from 0) began."""
        return self.opening_rows + 2 * turn

    def as_stored(self, value: float) -> float:
        """The legal value that the matrix will hold if we play this one."""
        return round(clip(value), PLACES) if self.rules_2018 else clip(value)


# ------------------------------------------------------------------------ 2. Forecast
#
# Most opponents compute a cell from one thing that they can see: a signal. We try three
# rules on each signal (copy it, negate it, or a straight-line function of it), replay
# the game so far, and trust each rule by how well it would have done.

MISS_PENALTY = 0.02  # What one wrong prediction does to our trust in a rule.
FORGIVENESS = 0.6  # Each turn shrinks old penalties, since opponents change plans.


def signals(game: Game, index: int, turn: int) -> list[float]:
    """What the opponent could see when it chose this turn's value for a column."""
    column = game.columns[index][: game.length_before(turn)] or [0.0]
    ours = [0.0, *game.ours[index][:turn]]
    theirs = [0.0, 0.0, 0.0, *game.theirs[index][:turn]]
    total = sum(column)
    high, low = game.ladders[1][turn], game.ladders[-1][turn]
    own_pattern = [theirs[-1], theirs[-2], theirs[-3], turn, turn * turn]
    our_play = [ours[-1], ours[-1] + total, sum(ours), sum(ours) / max(1, turn)]
    statistics = [total, mean(column), column[-1], max(column), min(column)]
    directions = [LIMIT * sign_of(seen) for seen in (total, ours[-1], sum(ours))]
    # Some count down from the limit, and choose the sign separately.
    size = 2 * abs(theirs[-1]) - abs(theirs[-2])
    directions += [size * sign_of(seen) for seen in (total, ours[-1], sum(ours), theirs[-1])]
    extremes = [high.free[0], low.free[0], high.leader, low.leader]
    return [*own_pattern, *our_play, *statistics, *directions, *extremes]


def predictions(seen: Sequence[float], values: Sequence[float], turn: int) -> Row:
    """What each rule on one signal predicts for a turn, from the turns before it."""
    fitted = values[turn - 1] if turn else 0.0
    for earlier in range(turn - 2, -1, -1):
        run = seen[turn - 1] - seen[earlier]
        if abs(run) > STEP / 2:
            slope = (fitted - values[earlier]) / run
            fitted += slope * (seen[turn] - seen[turn - 1])
            break
    return [clip(seen[turn]), clip(-seen[turn]), clip(fitted)]


def forecast(game: Game, index: int) -> Odds:
    """The odds of the opponent's next value in a column."""
    values = game.theirs[index]
    history = [signals(game, index, turn) for turn in range(game.turn + 1)]
    trust: Odds = defaultdict(float)
    for seen in zip(*history):
        misses = [0.0, 0.0, 0.0]
        for turn in range(max(1, game.turn - 6), game.turn):
            misses = [
                FORGIVENESS * missed + (abs(guess - values[turn]) > 1.5 * STEP)
                for missed, guess in zip(misses, predictions(seen, values, turn))
            ]
        for missed, guess in zip(misses, predictions(seen, values, game.turn)):
            trust[game.as_stored(guess)] += MISS_PENALTY**missed

    # The simplest rule of all, the same again, counts twice.
    trust[values[-1]] += MISS_PENALTY if len(set(values[-2:])) > 1 else 1.0
    # An opponent who draws from a few favourite values follows no rule.
    for value, count in Counter(values).items():
        trust[value] += 0.3 * (count - 1) / game.turn
    unexplained = 0.2
    total = sum(trust.values()) + unexplained
    return {value: weight / total for value, weight in trust.items()}


# ----------------------------------------------------------------------- 3. Suspicion


def styles(game: Game, index: int) -> list[str]:
    """The kind of move that the opponent made in a column on each turn."""
    found = []
    for turn, value in enumerate(game.theirs[index]):
        ladder = game.ladders[1 if value > 0 else -1][turn]
        if abs(value) == LIMIT:
            found.append("limit")
        elif value in ladder.holders:
            found.append("copy")
        elif abs(value) >= NEAR_LIMIT:
            found.append("stale extreme" if value in ladder.played else "fresh extreme")
        else:
            found.append("small" if abs(value) <= 10 else "middling")
    return found


def resemblance(game: Game, condition: str, index: int) -> float:
    """How much the opponent's values in a column look like pursuit of a condition.

    Never zero: a good opponent hides, so we guard against everything that is cheap.
    """
    values = game.theirs[index]
    if condition in SUM_SIGNS:
        pushes = [SUM_SIGNS[condition] * value for value in values]
        if min(pushes) >= NEAR_LIMIT:
            return 2.0 + game.turn / 2 if len(set(pushes)) == 1 else 0.7
        return 0.7 if pushes[0] > 0 and sum(pushes) > 0 else 0.05
    if condition in EXTREME_SIGNS:
        pushes = [EXTREME_SIGNS[condition] * value for value in values]
        claims = {
            push
            for push, style in zip(pushes, styles(game, index))
            if push > 0 and style == "fresh extreme"
        }
        if min(pushes) <= -NEAR_LIMIT:  # They also play the opposite extreme here.
            return 0.1 + 0.3 * min(2, len(claims))
        return 0.5 + 0.3 * (LIMIT in pushes) + 1.3 * len(claims)
    if condition == "ZeroM":
        cancelled = 0
        for turn, value in enumerate(values):
            total = sum(game.columns[index][: game.length_before(turn)])
            expected = game.ours[index][turn - 1] if turn else 0.0
            cancelled += any(abs(value - clip(-total - ours)) < 1 for ours in (0.0, expected))
        return 0.15 + 2.0 * (cancelled / game.turn) ** 2
    rises = mean([a < b - 0.001 for a, b in zip(values, values[1:])])
    return 0.15 + 2.0 * rises**2


def oddness(game: Game, index: int) -> float:
    """Players treat their own column differently, so look-alikes share suspicion."""
    alike = [[abs(a - b) < 2 for a, b in zip(game.theirs[index], other)] for other in game.theirs]
    at_opening = sum(turns[0] for turns in alike)
    throughout = sum(all(turns) for turns in alike)
    own_styles = styles(game, index)
    in_style = sum(
        mean([a == b for a, b in zip(own_styles, styles(game, other))]) for other in game.indices
    )
    return 1 / (at_opening * throughout * in_style)


def suspect(game: Game) -> Suspicions:
    """The probability of each condition and column that the opponent might hold."""
    # Our column is theirs too only in the rare games that share one. The sign is that
    # they singled it out on the first turn, before they could know that it was ours.
    opening = [values[0] for values in game.theirs]
    at_home = opening.pop(game.home)
    shared = 1.0 if len(set(opening)) == 1 and at_home not in opening else 0.02

    weights: Suspicions = {}
    for index in game.indices:
        prior = oddness(game, index) * (shared if index == game.home else 1.0)
        for condition in CONDITIONS:
            weights[condition, index] = prior * resemblance(game, condition, index)
    total = sum(weights.values())
    return {goal: weight / total for goal, weight in weights.items()}


# ------------------------------------------------------------------------- 4. Columns


def holds_out(gap: float, pushes: Sequence[float], turns_left: int) -> float:
    """P(the opponent's remaining pushes fall short of the limit by less than gap)."""
    usual = turns_left * mean([LIMIT - push for push in pushes[-3:]])
    widest = 2 * LIMIT * turns_left
    as_usual = min(1.0, gap / (2 * usual)) if usual else 1.0
    slip_of_any_size = math.log1p(gap / STEP) / math.log1p(widest / STEP)
    return 0.5 + 0.4 * as_usual + 0.1 * min(1.0, slip_of_any_size)


SPARE_LEAD = 1e-7  # What a unit of lead is worth: enough to break ties by pushing.
FEINT_TURNS_LEFT = 4  # Late enough to wait for a slip, early enough for an answer.


def our_sum(game: Game, sign: int) -> Chance:
    """We are safe while our lead survives the opponent's hardest push."""
    total = sign * sum(game.columns[game.home])
    pushes = [-sign * value for value in game.theirs[game.home]]

    def chance(value: float) -> float:
        lead = total + sign * value - LIMIT
        if lead > STEP / 2:
            return 1 + SPARE_LEAD * lead
        return 1 - holds_out(max(0.0, -lead), pushes, game.turns_left)

    return chance


def aim_to_break_tie(game: Game, sign: int) -> Aims:
    """A feint, for when the opponent has cancelled our every push.

    Pushing on would only keep the tie. One value of the wrong sign costs us 1024, and
    an opponent who answers it by pushing the other way gives back 2046.
    """
    tied = sign * sum(game.columns[game.home]) <= 0
    return {-1.0 * sign: 0.3} if tied and game.turns_left == FEINT_TURNS_LEFT else {}


def their_sum(game: Game, sign: int, index: int) -> Chance:
    """They are denied while their hardest push leaves them no lead."""
    total = sign * sum(game.columns[index])
    pushes = [sign * value for value in game.theirs[index]]

    def chance(value: float) -> float:
        # A rounding error above zero would win it for them, so add in both orders.
        lead = max(total + sign * value + LIMIT, total + LIMIT + sign * value)
        met = holds_out(lead, pushes, game.turns_left) if lead > 0 else 0.0
        return met + SPARE_LEAD * lead

    return chance


def aim_at_zero_mean(game: Game) -> Aims:
    """Our best values for ZeroM, each with what it is worth."""
    total = sum(game.columns[game.home])
    odds = forecast(game, game.home)
    likeliest = sorted(odds, key=odds.__getitem__, reverse=True)[:4]

    if game.turns_left == 1:
        tolerance = ZERO_MEAN * game.final_length
        return {
            aim: sum(p for v, p in odds.items() if abs(total + aim + v) < tolerance)
            for aim in (game.as_stored(-total - value) for value in likeliest)
        }

    theirs = game.theirs[game.home]
    expected = final = likeliest[0]
    if game.turn >= 4 and theirs[-2:] == theirs[-4:-2]:
        final = theirs[-2] if game.turns_left % 2 else theirs[-1]  # They alternate.

    # Park the sum as far out as the last turn can cancel, together with their final
    # value. That looks like SumPos or SumNeg, which invites a constant reply.
    side = math.copysign(1, -final if abs(final) > LIMIT / 2 else total)
    target = side * (LIMIT - max(0.0, side * final))
    aim = game.as_stored(target - total - expected)
    in_reach = abs(total) < LIMIT * game.turns_left
    return {aim: 0.05 + 0.4 * odds[expected] if in_reach else 0.01}


def their_zero_mean(game: Game, index: int) -> Chance:
    """They must guess our last value, and have the range left to cancel it."""
    total = sum(game.columns[index])

    def chance(value: float) -> float:
        if game.turns_left > 1 or abs(total + value) > LIMIT + 3 * STEP:
            return 0.0
        if abs(value - game.ours[index][-1]) < 3 * STEP:
            return 0.8
        obvious = (0.0, LIMIT, -LIMIT, -total, *game.ours[index])
        return 0.3 * any(abs(value - guess) < 3 * STEP for guess in obvious)

    return chance


class Scale(NamedTuple):
    """The scale on which a correlation wants a straight line, and the way back."""

    apply: Callable[[float], float]
    undo: Callable[[float], float]


def scale_for(game: Game, condition: str, column: Sequence[float]) -> Scale:
    """Quadratic squares the column, or in 2018 takes the root of its height."""
    if condition == "Linear":
        return Scale(float, float)
    if not game.rules_2018:
        return Scale(lambda y: y * y, lambda z: math.sqrt(max(0.0, z)))
    least = min(column)
    return Scale(lambda y: math.sqrt(y - least), lambda z: least + max(0.0, z) ** 2)


class Fit(NamedTuple):
    """The least-squares line that predicts row number from height."""

    slope: float
    intercept: float
    error: float  # The sum of squared residuals.


def fit_rows(rows: Sequence[int], heights: Sequence[float]) -> Fit:
    """Fit this way round because r squared is then 1 - error / the rows' spread."""
    mean_row, mean_height = mean(rows), mean(heights)
    spread = sum((height - mean_height) ** 2 for height in heights)
    joint = sum((r - mean_row) * (h - mean_height) for r, h in zip(rows, heights))
    slope = joint / spread if spread > 1e-18 else 0.0
    error = sum((row - mean_row) ** 2 for row in rows) - slope * joint
    return Fit(slope, mean_row - slope * mean_height, error)


def can_correlate(game: Game, fit: Fit) -> bool:
    """Whether r reaches the mark if every other row lands exactly on the line."""
    row_spread = (game.final_length**3 - game.final_length) / 12
    return fit.slope >= 0 and fit.error <= (1 - MIN_CORRELATION**2) * row_spread


def aim_at_correlation(game: Game) -> Aims:
    """Our best value for Linear or Quadratic, with what it is worth."""
    column, theirs = game.columns[game.home], game.theirs[game.home]
    if game.turn == 1:
        # Stay beside them until we see the scale on which they move.
        return {game.as_stored(theirs[0] + 0.01): 0.05}

    scale = scale_for(game, game.condition, column)
    rows = list(range(len(column)))
    heights = [scale.apply(value) for value in column]
    if not can_correlate(game, fit_rows(rows, heights)):
        return {}

    their_rows = range(game.opening_rows + 1 - game.seat, game.final_length, 2)
    trend = fit_rows(their_rows[: game.turn], [scale.apply(v) for v in theirs])
    *_, before_last, last = game.ours[game.home]
    copies_us = abs(abs(theirs[-1]) - abs(before_last)) < STEP
    if copies_us or trend.slope <= 0:
        # They have no climb of their own, so lead and hope that they follow.
        height = scale.apply(last)
        aim = scale.undo(height + (scale.apply(LIMIT) - height) / game.turns_left)
        return {game.as_stored(aim): 0.4 if copies_us else 0.01}

    # Add the values that their trend promises; r is greatest with ours on the line.
    for row in their_rows[game.turn :]:
        rows.append(row)
        heights.append((row - trend.intercept) / trend.slope)
    line = fit_rows(rows, heights)
    if line.slope <= 0:
        return {}
    aim = scale.undo((len(column) + game.seat - line.intercept) / line.slope)
    return {game.as_stored(aim): 0.4 if can_correlate(game, line) else 0.02}


def their_correlation(game: Game, condition: str, index: int) -> Chance:
    """A column that could still correlate needs an outlier before the game ends."""

    def possible(column: Sequence[float]) -> bool:
        heights = list(map(scale_for(game, condition, column).apply, column))
        return can_correlate(game, fit_rows(range(len(column)), heights))

    column = game.columns[index]
    if game.turns_left > 2 or not possible(column):
        return lambda value: 0.0
    return lambda value: possible([*column, value]) / game.turns_left


def aims_at_home(game: Game) -> Aims:
    """Exact values that our condition asks for in our column, with their worth."""
    if game.condition in SUM_SIGNS:
        return aim_to_break_tie(game, SUM_SIGNS[game.condition])
    if game.condition in CORRELATIONS:
        return aim_at_correlation(game)
    return aim_at_zero_mean(game) if game.condition == "ZeroM" else {}


def price_cell(game: Game, index: int, suspicions: Suspicions, aims: Aims) -> Chance:
    """What a value in one cell is worth, leaving Max and Min aside."""
    terms = [
        (-suspicions[name, index], their_sum(game, sign, index)) for name, sign in SUM_SIGNS.items()
    ]
    terms.append((-suspicions["ZeroM", index], their_zero_mean(game, index)))
    for name in CORRELATIONS:
        terms.append((-suspicions[name, index], their_correlation(game, name, index)))
    if index == game.home:
        terms.append((1.0, lambda value: aims.get(value, 0.0)))
        if game.condition in SUM_SIGNS:
            terms.append((1.0, our_sum(game, SUM_SIGNS[game.condition])))
    return lru_cache(maxsize=None)(
        lambda value: sum(weight * chance(value) for weight, chance in terms)
    )


# ------------------------------------------------------------------------- 5. Ladders
#
# Under the 2018 rules, Max goes to the greatest value that occurs exactly once. Picture
# a ladder of values down from 1023. A rung is free (never played), held (played once,
# by a column) or dead (played again), and the top held rung wins. So a cell can take a
# free rung or kill a held one, and two cells together can kill a free one. Min has its
# own ladder, and under the handout's rules each ladder has just one rung.

FREE_RUNGS = 5  # How far down the ladder we look.
SEVERAL = -1  # In place of a column: the value is played in more than one.

# By rank, the chance that a free rung is played out of the blue on the last turn.
SURPRISE_ATTACK = (0.25, 0.1, 0.05, 0.03, 0.02)
SURPRISE_CLAIM = (0.5, 0.3, 0.2, 0.1, 0.1)
SURPRISE_KILL = 0.3  # The same for a held rung that is in the opponent's way.
LATER_WINS = 0.65  # P(a free rung that is tried for on a later turn wins).
BACKLOG_COST = 0.3  # For each rung of theirs that we leave for a later turn to kill.


def home_goes_first(game: Game) -> bool:
    """Whether free rungs are kept for our own column, as they are on the early turns.

    An opponent who never kills a rung leaves the top one where we first put it, and any
    other column may be theirs.
    """
    return game.rules_2018 and game.turn < 4


def placements(rows: Sequence[Sequence[float]], sign: int) -> dict[float, int]:
    """The column of each value of one sign, or SEVERAL if it occurs more than once."""
    found: dict[float, int] = {}
    for row in rows:
        for index, value in enumerate(row):
            if sign * value > 0:
                found[value] = SEVERAL if value in found else index
    return found


class Ladder:
    """The contest for Max (sign 1) or Min (sign -1), with lists best first."""

    def __init__(self, rows: Sequence[Row], sign: int) -> None:
        self.played = played = placements(rows, sign)
        self.holders = {v: index for v, index in played.items() if index != SEVERAL}
        self.held = sorted(self.holders, key=abs, reverse=True)
        self.leader = self.held[0] if self.held else 0.0
        self.free: Row = []
        steps = round(LIMIT / STEP)
        while len(self.free) < FREE_RUNGS:
            value = sign * steps / 10**PLACES
            if value not in played:
                self.free.append(value)
            steps -= 1


class Threat(NamedTuple):
    """What the opponent may do to one rung this turn."""

    value: float
    untouched: float  # P(they do not play it).
    alone: list[float]  # By column, P(they play it there and nowhere else).


def threat_from_habit(game: Game, sign: int, value: float) -> Threat:
    """Expect them to treat a rung as they treated those of the same kind and rank."""
    *past, now = game.ladders[sign]
    is_free = value in now.free
    rank = (now.free if is_free else now.held).index(value)
    untouched, total = 0.05, 0.05
    alone = [0.0 for _ in game.indices]
    for turn, (ladder, row) in enumerate(zip(past, game.their_rows)):
        rungs = ladder.free if is_free else ladder.held
        # Everyone plays the limit itself, so that shows no habit.
        if rank < len(rungs) and abs(rungs[rank]) != LIMIT:
            weight = FORGIVENESS ** (game.turn - 1 - turn)
            total += weight
            if rungs[rank] not in row:
                untouched += weight
            elif row.count(rungs[rank]) == 1:
                alone[row.index(rungs[rank])] += weight
    return Threat(value, untouched / total, [weight / total for weight in alone])


def threat_from_forecasts(forecasts: Sequence[Odds], value: float) -> Threat:
    """Expect them to continue each column's pattern."""
    hits = [odds.get(value, 0.0) for odds in forecasts]
    untouched = math.prod(1 - hit for hit in hits)
    return Threat(value, untouched, [untouched * hit / (1 - hit) for hit in hits])


def threats(game: Game, sign: int, forecasts: Sequence[Odds]) -> list[Threat]:
    """The rungs that can still decide a ladder, best first, each with its threat."""
    ladder = game.ladders[sign][-1]
    floor = abs(ladder.free[-1]) if game.rules_2018 else LIMIT
    rungs = [value for value in ladder.held + ladder.free if abs(value) >= floor]
    return [
        min(
            threat_from_habit(game, sign, value),
            threat_from_forecasts(forecasts, value),
            key=lambda threat: threat.untouched,
        )
        for value in sorted(rungs, key=abs, reverse=True)
    ]


class Outcome(NamedTuple):
    """If no higher rung decides the ladder, the chances that this one does."""

    won: float  # For the claimant.
    decided: float  # For anyone.


class Outlook(NamedTuple):
    """What later turns may do to a rung, as it stands after this one."""

    stays: float  # P(a rung held by the claimant is not killed).
    blocks: float  # P(a rung held by another column is not killed).
    is_taken: float  # P(the claimant tries for a free rung).


LAST_TURN = Outlook(stays=1.0, blocks=1.0, is_taken=0.0)
EARLY_2018 = Outlook(stays=0.45, blocks=0.4, is_taken=0.6)
# With one rung there is no second try, so showing it early only invites a copy.
EARLY_HANDOUT = Outlook(stays=0.5, blocks=1.0, is_taken=1.0)


class Claim:
    """One column's chance of winning one ladder, as a function of our row."""

    def __init__(
        self, game: Game, sign: int, index: int, ours: bool, rungs: Sequence[Threat]
    ) -> None:
        self.game, self.index, self.ours = game, index, ours
        self.ladder = game.ladders[sign][-1]
        self.outlook = EARLY_2018 if game.rules_2018 else EARLY_HANDOUT
        if game.turns_left == 1:
            self.outlook = LAST_TURN
        self.outcomes = [(rung.value, self.outcomes_of(rung)) for rung in rungs]
        # If no rung decides it, lesser values do, and we assume the worst of those.
        self.otherwise = 0.0 if not rungs else 0.1 if ours else 0.7
        # Their rungs above every free one cannot be outbid, and each takes a cell to
        # kill. One kill among many barely moves the odds, yet the last row is too
        # short for them all, so we charge for each to keep up as they come.
        self.backlog: Row = []
        if game.rules_2018 and not ours and game.turns_left > 1:
            best_free = abs(self.ladder.free[0])
            holders = self.ladder.holders
            self.backlog = [v for v in holders if holders[v] == index and abs(v) > best_free]

    def surprise(self, value: float) -> float:
        """P(they play a rung although nothing so far says that they will)."""
        if self.game.turns_left > 1:
            return 0.0
        if value in self.ladder.free:
            table = SURPRISE_ATTACK if self.ours else SURPRISE_CLAIM
            return table[self.ladder.free.index(value)]
        in_their_way = (self.ladder.holders[value] == self.index) == self.ours
        return SURPRISE_KILL if in_their_way else 0.05

    def outcomes_of(self, threat: Threat) -> dict[int | None, Outcome]:
        """A rung's outcome by where we play it: None, a column or SEVERAL."""
        stays, blocks, is_taken = self.outlook
        surprise = threat.untouched * self.surprise(threat.value)
        untouched = threat.untouched - surprise
        # Under the handout's rules any play on the rung ends the contest.
        ends = 0.0 if self.game.rules_2018 else 1.0

        def held_by(index: int) -> Outcome:
            if index == self.index:
                return Outcome(untouched * stays, max(ends, untouched * stays))
            return Outcome(0.0, max(ends, untouched * blocks))

        outcomes: dict[int | None, Outcome] = {SEVERAL: Outcome(0.0, ends)}
        if threat.value in self.ladder.holders:
            outcomes.update(dict.fromkeys(self.game.indices, outcomes[SEVERAL]))
            outcomes[None] = held_by(self.ladder.holders[threat.value])
            return outcomes

        outcomes.update({index: held_by(index) for index in self.game.indices})
        # If we leave a free rung, they may take it now, or the claimant may later.
        here = threat.alone[self.index] + (0.0 if self.ours else surprise)
        elsewhere = sum(threat.alone) + surprise - here
        taken_now = max(ends * (1 - untouched), here * stays + elsewhere * blocks)
        later = untouched * is_taken
        outcomes[None] = Outcome(here * stays + later * LATER_WINS, taken_now + later)
        return outcomes

    def chance(self, placed: dict[float, int]) -> float:
        """Walk down the ladder, given the columns in which we play each value."""
        total, undecided = 0.0, 1.0
        for value, outcomes in self.outcomes:
            won, decided = outcomes[placed.get(value)]
            total += undecided * won
            undecided *= 1 - decided
        unkilled = sum([value not in placed for value in self.backlog])
        return total + undecided * self.otherwise + BACKLOG_COST * unkilled


class Contest:
    """What a row is worth on one ladder: our claim, less the suspected ones."""

    def __init__(
        self,
        game: Game,
        condition: str,
        suspicions: Suspicions,
        forecasts: Sequence[Odds],
    ) -> None:
        self.sign = sign = EXTREME_SIGNS[condition]
        rungs = threats(game, sign, forecasts)
        self.values = [rung.value for rung in rungs]
        self.free = [v for v in self.values if v in game.ladders[sign][-1].free]
        # Denying a ladder can wait; a lead given up in a sum is gone for good.
        urgency = 1.0 if home_goes_first(game) else max(0.2, 1 / game.turns_left)
        goals = [
            (-urgency * suspicions[condition, index], index, False)
            for index in game.indices
            if suspicions[condition, index] > 0.004
        ]
        if condition == game.condition:
            goals.append((1.0, game.home, True))
        self.claims = [
            (weight, Claim(game, sign, index, ours, rungs)) for weight, index, ours in goals
        ]
        self.known: dict[tuple[float, ...], float] = {}

    def worth(self, row: Row) -> float:
        """The weighted chances; rows that differ only off the ladder share them."""
        on_rungs = tuple([value if value in self.values else 0.0 for value in row])
        if on_rungs not in self.known:
            placed = placements([on_rungs], self.sign)
            self.known[on_rungs] = sum(
                weight * claim.chance(placed) for weight, claim in self.claims
            )
        return self.known[on_rungs]


# -------------------------------------------------------------------------- 6. Search


def opening_row(game: Game) -> Row:
    """Limits all round: each has an even chance of tying the opponent's sum.

    Two of each sign also kill both top rungs, and hide which column is ours.
    """
    condition = game.condition
    row = [LIMIT if index % 2 else -LIMIT for index in game.indices[1:]]
    random.shuffle(row)
    if condition in SUM_SIGNS:
        own = SUM_SIGNS[condition] * LIMIT
    elif condition in EXTREME_SIGNS:
        own = -EXTREME_SIGNS[condition] * LIMIT
        if not game.rules_2018:
            row = [own for _ in row]  # The only rung must stay free.
    elif condition == "ZeroM":
        own = -LIMIT  # Only a limit can keep up with an opponent who plays the other.
    else:
        own = 0.0
    row.insert(game.home, own)
    return row


class Search:
    """Hill-climbs over rows made of the few values that can matter."""

    def __init__(self, game: Game) -> None:
        self.game = game
        suspicions = suspect(game)
        aims = aims_at_home(game)
        self.cells = [price_cell(game, i, suspicions, aims) for i in game.indices]

        # Forecasts are slow, so we make them only for columns that are on a ladder.
        forecasts = [
            forecast(game, index)
            if game.turns_left <= 2 and NEAR_LIMIT < abs(values[-1]) < LIMIT
            else {values[-1]: 0.9 * values.count(values[-1]) / game.turn}
            for index, values in enumerate(game.theirs)
        ]
        self.contests = [Contest(game, name, suspicions, forecasts) for name in EXTREME_SIGNS]

        # Just short of the limit: pushes a sum, spares the ladder, cannot be guessed.
        almost = game.as_stored(LIMIT - random.uniform(0.01, 0.02))
        plain = [LIMIT, -LIMIT]
        if game.turns_left == 1 or not game.rules_2018:
            plain += [almost, -almost, 0.0]
        self.fillers = [
            plain + list(aims) if index == game.home else plain for index in game.indices
        ]

    def worth(self, row: Row) -> float:
        """P(we meet ours) - P(they meet theirs), give or take a constant."""
        high, low = self.contests
        cells = sum([price(value) for price, value in zip(self.cells, row)])
        return cells + high.worth(row) + low.worth(row)

    def moves(self, row: Row) -> list[dict[int, float]]:
        """Changes to try: set one cell, swap two, or kill a free rung with two."""
        depth = 8 if self.game.turns_left == 1 else 4
        rungs = [v for contest in self.contests for v in contest.values[:depth]]
        moves = [{i: v} for i in self.game.indices for v in self.fillers[i] + rungs]
        for a, b in combinations(self.game.indices, 2):
            moves.append({a: row[b], b: row[a]})
            for contest in self.contests:
                if any(claim.ours for _, claim in contest.claims):
                    moves += [{a: value, b: value} for value in contest.free[:2]]
        if home_goes_first(self.game):
            free = {value for contest in self.contests for value in contest.free}
            return [
                move
                for move in moves
                if all(i == self.game.home or value not in free for i, value in move.items())
            ]
        return moves

    def climb(self, row: Row, fixed: int | None = None) -> Row:
        """Take improving changes, leaving one cell fixed, until there are none."""
        best, improved = self.worth(row), True
        while improved:
            improved = False
            for move in self.moves(row):
                if fixed not in move:
                    trial = [move.get(index, value) for index, value in enumerate(row)]
                    worth = self.worth(trial)
                    if worth > best + 1e-9:
                        row, best, improved = trial, worth, True
        return row

    def best_row(self) -> Row:
        """The best of the climbs, which start from each cell's own best value."""
        game = self.game
        start = [max(self.fillers[i], key=self.cells[i]) for i in game.indices]
        rows = [self.climb(start)]
        if game.condition in EXTREME_SIGNS and not game.rules_2018:
            # No single change takes several cells off our only rung, so start clear.
            start = [0.0 for _ in game.indices]
            rows.append(self.climb(start))
        if game.turns_left == 1:
            # A lower rung pays only together with kills above it, so try each outright.
            for contest in self.contests:
                if contest.sign == EXTREME_SIGNS.get(game.condition):
                    for value in contest.free:
                        start[game.home] = value
                        rows.append(self.climb(list(start), fixed=game.home))
        return max(rows, key=self.worth)


def choose_row(game: Game) -> Row:
    """This turn's row, as the matrix will hold it."""
    row = Search(game).best_row() if game.turn else opening_row(game)
    return [game.as_stored(value) for value in row]


class Player:
    """Keeps only its own past rows, which tell it its seat."""

    played: tuple[tuple[int, Row], ...] = ()

    def __repr__(self) -> str:
        return "Champion"

    def take_turn(self, data: dict[str, list[float]], victory: tuple[str, str]) -> dict[str, float]:
        """Return a value in [-1023, 1023] for every column of data."""
        try:
            game = Game(data, victory, dict(self.played))
            row = choose_row(game)
        except (ArithmeticError, LookupError, TypeError, ValueError):
            # No legal game comes here, but any row is better than a forfeit.
            return dict.fromkeys(data, LIMIT)
        self.played = (*self.played[-TURNS:], (game.turn, row))
        return dict(zip(data, row))
