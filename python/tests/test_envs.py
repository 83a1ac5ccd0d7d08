"""The learning environments."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import tetrarch
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test
from tetrarch import InputError, Position
from tetrarch.envs import Batch, env, parallel_env

# PettingZoo advises against dictionaries, though its own games with masks use them.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation (space for each|is not a NumPy)"
)


@pytest.mark.parametrize("game", tetrarch.GAMES)
def test_pettingzoos_own_tests(game):
    api_test(env(game), num_cycles=1500)
    seed_test(lambda: env(game), num_cycles=100)


def test_pettingzoos_tests_of_parallel_play():
    parallel_api_test(parallel_env("fruit"), num_cycles=1000)
    parallel_seed_test(lambda: parallel_env("fruit"))
    with pytest.raises(InputError, match="in turn"):
        parallel_env("loa")


def test_each_side_of_othello_sees_its_own_discs_first_and_the_winner_is_paid():
    game = env("othello")
    game.reset()
    for move in Position("othello", moves="e6f4e3f6g5d6e7f5c5").moves:
        black, white = (game.observe(agent)["observation"] for agent in game.agents)
        assert (
            black[..., 0].sum()
            == str(game.position)[:64].count("X")
            == white[..., 1].sum()
        )
        game.step(8 * (int(move[1]) - 1) + "abcdefgh".index(move[0]))
    assert game.rewards == {"black_0": 1, "white_0": -1}
    assert game.observe("black_0")["observation"].sum(axis=(0, 1)).tolist() == [13, 0]


def test_no_agent_of_capture_sees_a_distant_opponent_or_another_seats_view():
    game = env("capture")
    game.reset(seed=1)
    for _ in range(6):
        game.step(4)
    own_cells = set()
    for agent in game.agents:
        seen = game.observe(agent)
        assert seen["observation"][..., 7::5].sum(axis=(0, 1)).tolist() == [1, 0, 1, 0]
        assert seen["action_mask"].any() == (agent == game.agent_selection)
        own_cells.add(seen["observation"][..., 7].argmax())
    assert len(own_cells) == 4


def test_the_second_fruitbot_does_not_see_the_firsts_choice():
    game = env("fruit", maps=3)
    game.reset()
    before = game.observe("b_0")["observation"]
    game.step(0)
    assert game.agent_selection == "b_0"
    assert (game.observe("b_0")["observation"] == before).all()


@pytest.mark.parametrize(
    ("name", "options"),
    [("othello", {}), ("loa", {}), ("loa", {"variant": "6x6"}), ("fruit", {"maps": 7})],
)
def test_a_batch_plays_as_single_environments_do(name, options):
    batch, games = Batch(name, 3, **options), [env(name, **options) for _ in range(3)]
    step, ended = batch.reset(), 0
    for game in games:
        game.reset()
    while ended < 4:
        for row, game in enumerate(games):
            seen = game.observe(game.agent_selection)
            assert game.agent_selection == game.possible_agents[step.seats[row]]
            assert (seen["observation"] == step.observations[row]).all()
            assert (seen["action_mask"] == step.action_masks[row]).all()
        actions = batch.random_actions()
        step = batch.step(actions)
        for row, game in enumerate(games):
            game.step(actions[row])
            assert list(game.rewards.values()) == step.rewards[row].tolist()
            assert all(game.terminations.values()) == step.done[row]
            if step.done[row]:
                ended += 1
                game.reset()


@pytest.mark.parametrize("name", tetrarch.GAMES)
def test_a_batch_repeats_from_its_seed(name):
    def course(seed):
        batch = Batch(name, 4, seed=seed)
        batch.reset()
        return np.stack(
            [batch.step(batch.random_actions()).observations for _ in range(20)]
        )

    assert (course(1) == course(1)).all() and (course(1) != course(2)).any()


def test_a_refused_step_changes_nothing():
    batch = Batch("othello", 2)
    with pytest.raises(InputError, match="reset"):
        batch.step([19, 19])
    batch.reset()
    for actions, cause in [
        ([19, 0], "game 1: 0 is illegal"),
        ([19], "2"),
        ([1.5, 1], "whole"),
    ]:
        with pytest.raises(InputError, match=cause):
            batch.step(actions)
    assert batch.step([19, 19]).observations.sum() == 10
    with pytest.raises(InputError, match="one size"):
        Path("small.lay").write_text("%%%%%%%%\n%1 .. 2%\n%3 .. 4%\n%%%%%%%%\n")
        Batch("capture", 2, maps=["RANDOM1", Path("small.lay")])


def test_an_environment_can_go_to_another_process_and_a_batch_to_another_thread():
    game = env("loa", variant="6x6")
    game.reset()
    game.step(game.observe("black_0")["action_mask"].argmax())
    copy = pickle.loads(pickle.dumps(game))
    assert (copy.position, copy.agent_selection) == (game.position, "white_0")
    copy.reset()
    assert copy.position == game.position.start
    with ThreadPoolExecutor() as pool:
        assert pool.submit(Batch("othello", 2).reset).result().action_masks.sum() == 8


def test_the_environments_need_no_import_of_their_own():
    code = "import sys, tetrarch; assert 'numpy' not in sys.modules; tetrarch.envs.env('capture')"
    subprocess.run([sys.executable, "-c", code], check=True)
