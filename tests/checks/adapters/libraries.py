"""Plays a recorded game in the library itself, with none of the adapters' code, for its scores."""

import random

import numpy as np
import pettingzoo
import pyspiel


def openspiel(game, name, seed_parameter=None):
    rng = random.Random(game["seed"])
    seed = rng.getrandbits(30)
    loaded = pyspiel.load_game(f"{name}({seed_parameter}={seed})" if seed_parameter else name)
    state = loaded.new_initial_state()
    moves = list(game["moves"])
    while not state.is_terminal():
        if state.is_chance_node():
            outcomes, weights = zip(*state.chance_outcomes())
            state.apply_action(rng.choices(outcomes, weights)[0])
        elif state.is_simultaneous_node():
            turn = dict(moves.pop(0) for _ in range(loaded.num_players()))
            state.apply_actions_with_legality_checks([turn[seat] for seat in sorted(turn)])
        else:
            seat, action = moves.pop(0)
            assert seat == state.current_player()
            state.apply_action_with_legality_check(action)
    assert not moves
    return state.returns()


def zoo(game, make, as_action=int):
    """It plays a parallel environment turn by turn too, and takes the rewards from `last`."""
    seed = random.Random(game["seed"]).getrandbits(30)
    random.seed(seed)
    np.random.seed(seed)
    env = make()
    if isinstance(env, pettingzoo.ParallelEnv):
        env.metadata, env.render_mode = {}, None
        env = pettingzoo.utils.parallel_to_aec(env)
    env.reset(seed=seed)
    scores = dict.fromkeys(env.possible_agents, 0)
    moves = list(game["moves"])
    for agent in env.agent_iter():
        _, reward, terminated, truncated, _ = env.last()
        scores[agent] += reward
        if terminated or truncated:
            env.step(None)
        else:
            seat, move = moves.pop(0)
            assert env.possible_agents[seat] == agent
            env.step(as_action(move))
    assert not moves
    return list(scores.values())
