"""Usage: sample.py WORK. Checks a game of each kind with $XADMIN, in the folder WORK."""

import json
import os
import shutil
import subprocess
import sys
import unittest
import venv
from functools import partial
from pathlib import Path

import libraries
import numpy as np
import pettingzoo
from my_course.envs import bomb, tag

HERE = Path(__file__).resolve().parent
WORK = Path(sys.argv.pop(1))
TAG, BOMB = "pettingzoo:my_course.envs.tag", "pettingzoo:my_course.envs.bomb"
TAG_MOVE = {"push": [0.1, 0.7], "gears": [1, 2], "extras": [[0, 1], [-1e30]]}


def xadmin(*arguments, status=0):
    command = [os.environ["XADMIN"], *arguments]
    run = subprocess.run(command, cwd=WORK, capture_output=True, text=True, check=False)
    assert run.returncode == status, f"{command}: {run.returncode}\n{run.stdout}{run.stderr}"
    return run


def configure(game, strategies, **keys):
    players = [{"name": f"p{n}", "strategy": strategy} for n, strategy in enumerate(strategies)]
    (WORK / "config.json").write_text(json.dumps({"game": game, "players": players, **keys}))
    return "config.json"


def play(game, strategies, *flags, **keys):
    """The games of the record."""
    record = WORK / "record.jsonl"
    record.unlink(missing_ok=True)
    xadmin("run", configure(game, strategies, **keys), "--record", record, *flags)
    events = map(json.loads, record.read_text().splitlines())
    return [event["game"] for event in events if "game" in event]


def single(game, seats, body, **keys):
    """One game, whose last seat is a player with this body of `take_turn`."""
    source = f"import json\nclass Player:\n    def take_turn(self, view, legal):\n        {body}\n"
    (WORK / "mine.py").write_text(source)
    return play(game, ["random"] * (seats - 1) + ["mine.py"], format="single", **keys)[0]


def first_call(game, seats, **keys):
    played = single(game, seats, "print(json.dumps([view, legal])); raise KeyError", **keys)
    log = played["ejections"][0]["fault"]["log"]
    return *json.loads(log.splitlines()[0]), played


def tag_action(move):
    flags, far = move["extras"]
    extras = (np.int8(flags), np.float32(far))
    return {"push": np.float32(move["push"]), "gears": np.int64(move["gears"]), "extras": extras}


def spiel(name, seats, **how):
    return f"openspiel:{name}", seats, partial(libraries.openspiel, name=name, **how)


def classic(name, seats, suffix="", **keywords):
    make = partial(pettingzoo.make, "aec", f"classic/{name}", **keywords)
    return f"pettingzoo:classic/{name}{suffix}", seats, partial(libraries.zoo, make=make)


SAMPLE = [
    spiel("go(board_size=5)", 2),
    spiel("leduc_poker(players=3)", 3),
    spiel("goofspiel(num_cards=5)", 2),
    spiel("tarok", 3, seed_parameter="rng_seed"),
    classic("tictactoe_v3", 2),
    classic("rps_v2", 2),
    classic("texas_holdem_v4", 3, "(num_players=3)", num_players=3),
    (TAG, 3, partial(libraries.zoo, make=tag.Tag, as_action=tag_action)),
    (BOMB, 3, partial(libraries.zoo, make=bomb.env)),
]


class Adapters(unittest.TestCase):
    def test_the_library_gives_a_record_the_same_scores(self):
        for name, seats, replay in SAMPLE:
            with self.subTest(name):
                games = play(name, ["random"] * seats, "--jobs", "1", rounds=3)
                self.assertGreater(len({str(game["moves"]) for game in games}), 1)
                for game in games:
                    self.assertNotIn("ejections", game)
                    np.testing.assert_allclose(game["outcome"]["scores"], replay(game))

    def test_game_check_passes(self):
        more = ["openspiel:python_iterated_prisoners_dilemma", "openspiel:misere(game=tarok())"]
        for name in [name for name, _, _ in SAMPLE] + more:
            with self.subTest(name):
                xadmin("game", "check", name, "--games", "2")

    def test_a_game_that_deals_for_itself_follows_the_seed(self):
        def hand(seed):
            return first_call("openspiel:misere(game=tarok())", 3, seed=seed)[0]

        self.assertEqual(hand(1), hand(1))
        self.assertNotEqual(hand(1), hand(2))

    def test_a_poker_player_sees_its_own_card_and_the_names_of_actions(self):
        view, legal, game = first_call("openspiel:kuhn_poker", 2, options={"tensors": True})
        card, bet = int(view["information_state"][0]), game["moves"][0][1]
        own = [0, 1] + [int(card == rank) for rank in range(3)]
        expected = {
            "seat": 1,
            "observation": f"{card}{1 + bet}1",
            "observation_tensor": [*own, 1 + bet, 1],
            "information_state": f"{card}{'pb'[bet]}",
            "information_state_tensor": [*own, 1 - bet, bet, 0, 0, 0, 0],
            "action_names": ["Pass", "Bet"],
        }
        self.assertEqual((view, legal), (expected, [0, 1]))

    def test_an_agent_sees_its_observation_and_its_mask_but_not_the_info(self):
        view, legal, game = first_call(BOMB, 3)
        burnt = game["moves"][-1][1]
        self.assertEqual(view, {"seat": 2, "agent": "blue", "observation": burnt, "reward": 0})
        self.assertEqual(legal, sorted({1, 2, 3} - {burnt}))
        view, legal, _ = first_call(TAG, 3)
        self.assertEqual((view["observation"], legal), ([3, None, None], None))
        allowed = view["action_space"]["keys"]
        self.assertEqual(allowed["push"], [{"type": "real", "low": 0.1, "high": 0.7}] * 2)
        self.assertEqual(allowed["gears"][1], {"type": "choice", "values": [0, 2]})

    def test_an_illegal_action_is_a_forfeit(self):
        self.assertNotIn("ejections", single(TAG, 3, f"return {TAG_MOVE}"))
        taken = "view['observation']['action_mask'].index(0)"
        for name, seats, move, reason in [
            ("openspiel:kuhn_poker", 2, 2, "legal"),
            ("pettingzoo:classic/tictactoe_v3", 2, taken, "legal"),
            (TAG, 3, {**TAG_MOVE, "gears": [1, 1]}, '["gears"][1] must be one of [0, 2]'),
            (TAG, 3, {**TAG_MOVE, "push": [0.1, 0.71]}, "must be a number from 0.1 to 0.7"),
            (TAG, 3, {**TAG_MOVE, "extras": [[0, 0.5], [0]]}, "must be a whole number"),
            (TAG, 3, {**TAG_MOVE, "extras": [[0, 1], [1e39]]}, "must be a number from -3.4"),
        ]:
            with self.subTest(f"{name} {move}"):
                [ejection] = single(name, seats, f"return {move}")["ejections"]
                self.assertEqual(ejection["seat"], seats - 1)
                self.assertEqual(ejection["fault"]["kind"], "illegal")
                self.assertIn(reason, ejection["fault"]["reason"])

    def test_an_entrant_has_both_seats_of_a_side(self):
        [game] = play("openspiel:euchre", ["random"] * 2, format="single")
        self.assertEqual(len(game["outcome"]["ranks"]), 2)
        self.assertEqual(sum(game["outcome"]["scores"]), 0)

    def test_a_record_from_before_its_game_had_sides_is_resumed_and_viewed(self):
        stored = HERE.parents[1] / "records/v2"
        whole = (stored / "bridge-league.jsonl").read_text()
        (WORK / "old.jsonl").write_text("".join(whole.splitlines(keepends=True)[:3]))
        xadmin("run", stored / "bridge-league.json", "--record", "old.jsonl", "--resume")
        self.assertEqual((WORK / "old.jsonl").read_text(), whole)
        self.assertNotIn("note:", xadmin("view", "old.jsonl").stderr)

    def test_the_templates_play(self):
        for name, seats in [("openspiel:kuhn_poker", 2), (BOMB, 3), (TAG, 3)]:
            template = HERE.parents[2] / "plugins" / name.split(":")[0] / "template/python"
            shutil.copy(template / "strategy.py", WORK)
            [game] = play(name, ["strategy.py"] * seats, format="single")
            self.assertNotIn("ejections", game)

    def test_what_cannot_be_played_is_refused_with_the_reason(self):
        venv.create(WORK / "bare", symlinks=True)
        for name, reason, *flags in [
            ("openspiel:kuhn_poker", "pip install open_spiel", "--python", "bare/bin/python"),
            (BOMB, "pip install 'pettingzoo[classic]'", "--python", "bare/bin/python"),
            ("openspiel", "as in openspiel:kuhn_poker"),
            ("openspiel:khun_poker", "did you mean kuhn_poker"),
            ("openspiel:go(size=9)", "Unknown parameter 'size'"),
            ("openspiel:go(board_size=900)", "board size up to 19"),
            ("openspiel:2048", "for one player"),
            ("openspiel:mfg_garnet", "mean-field"),
            ("pettingzoo", "as in pettingzoo:classic/tictactoe_v3"),
            ("pettingzoo:classic/tictactoe_v1", "did you mean classic/tictactoe_v3"),
            ("pettingzoo:my_course.envs.tig", 'no module "my_course.envs.tig"'),
            (f"{TAG}(runners=1)", "single agent"),
            (f"{TAG}(walkers=2)", "unexpected keyword argument 'walkers'"),
        ]:
            with self.subTest(name):
                said = xadmin("run", configure(name, ["random"] * 2), *flags, status=2).stderr
                self.assertIn(reason, said)
                self.assertNotIn("Traceback", said)


shutil.copytree(HERE / "my_course", WORK / "my_course")
unittest.main(verbosity=2)
