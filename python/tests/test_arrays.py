"""Positions as arrays and back, and learning against a fixed opponent."""

import copy
import pickle
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import tetrarch
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import render_test
from tetrarch import InputError, Position
from tetrarch.envs import Batch, GymEnv, env

SHORT = {"capture": {"move_limit": 24}, "loa": {"variant": "6x6"}}


def after_random_steps(batch, count):
    step = batch.reset()
    for _ in range(count):
        step = batch.step(batch.random_actions())
    return step


@pytest.mark.parametrize("game", tetrarch.GAMES)
def test_a_batchs_positions_give_its_arrays_and_start_another(game):
    batch = Batch(game, 3, **SHORT.get(game, {}))
    step = after_random_steps(batch, 70)
    positions = batch.positions()
    for row, position in enumerate(positions):
        assert (position.planes() == step.observations[row]).all()
        assert (position.action_mask() == step.action_masks[row]).all()
        assert pickle.loads(pickle.dumps(position)) == position
        actions = position.legal_actions()
        assert [position.move(action) for action in actions] == position.legal_moves()
        assert [position.action(move) for move in position.legal_moves()] == actions
    other = Batch(game, 3, **SHORT.get(game, {}))
    assert (other.reset(positions=positions).observations == step.observations).all()
    assert other.positions() == positions


@pytest.mark.parametrize("game", tetrarch.GAMES)
def test_a_copy_of_a_batch_goes_on_alike_and_apart(game):
    batch = Batch(game, 3, **SHORT.get(game, {}))
    after_random_steps(batch, 7)
    twin = copy.deepcopy(batch)
    courses = [
        [it.step(it.random_actions()).observations for _ in range(70)]
        for it in (batch, twin)
    ]
    assert np.array_equal(*courses)


def test_a_batch_remembers_its_openings_moves():
    batch = Batch("othello", 1, openings="f5d6")
    batch.reset()
    batch.step([Position("othello", moves="f5d6").action("C3")])
    assert batch.positions()[0].moves == ["f5", "d6", "c3"]


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("othello", {}),
        ("loa", {}),
        ("loa", {"variant": "5x5"}),
        ("loa", {"variant": "6x6"}),
    ],
)
def test_planes_give_their_position_back(game, options):
    batch = Batch(game, 2, **options)
    for count in 4, 5:
        step = after_random_steps(batch, count)
        rows = zip(step.observations, step.seats, strict=True)
        assert [Position.from_planes(game, *row) for row in rows] == batch.positions()


def test_bad_arrays_and_actions_are_refused():
    start, batch = Position("othello"), Batch("loa", 1)
    for call, cause in [
        (lambda: Position.from_planes("othello", np.zeros((8, 8))), "shape"),
        (lambda: Position.from_planes("othello", np.ones((8, 8, 2))), "one piece"),
        (lambda: Position.from_planes("loa", np.zeros((8, 8, 2))), "no pieces"),
        (lambda: Position.from_planes("fruit", Position("fruit").planes()), "no board"),
        (lambda: start.move(0), "0 is illegal"),
        (lambda: start.action("a1"), "illegal"),
        (lambda: batch.reset(positions=[]), "expected 1 positions"),
        (lambda: batch.reset(positions=[start]), "position 0: is not of loa"),
        (lambda: batch.reset(positions=[Position("loa", variant="6x6")]), "size"),
    ]:
        with pytest.raises(InputError, match=cause):
            call()


def test_records_have_their_notes():
    options = {"games": 1, "depth": 2, "database": "games.db", "notes": True}
    tetrarch.match("othello", "classic", "classic", **options)
    record = next(tetrarch.read_records("othello", "games.db"))
    assert len(record.notes) == len(record.position.moves)
    assert record.notes[20]["line"][0] == record.position.moves[20]
    assert pickle.loads(pickle.dumps(record)).notes == record.notes


@pytest.mark.parametrize("game", tetrarch.GAMES)
def test_pettingzoos_render_test(game, capsys):
    render_test(partial(env, game))
    assert capsys.readouterr().out.count("\n") > 20


@pytest.mark.parametrize("game", tetrarch.GAMES)
def test_gymnasiums_own_test(game):
    check_env(gymnasium.make(f"tetrarch/{game}-v0").unwrapped, skip_render_check=True)


def first_move(position):
    return position.legal_moves()[0]


@pytest.mark.parametrize("opponent", ["best", first_move])
@pytest.mark.parametrize("game", tetrarch.GAMES)
def test_the_agent_plays_one_side_and_is_paid_the_result(game, opponent):
    for side in 0, 1:
        gym = GymEnv(game, opponent, side=side, nodes=200, **SHORT.get(game, {}))
        gym.action_space.seed(1)
        (_, info), is_over, reward = gym.reset(seed=side), False, 0.0
        while not is_over:
            assert reward == 0 and side in [seat % 2 for seat in gym.position.to_move]
            action = gym.action_space.sample(info["action_mask"])
            _, reward, is_over, _, info = gym.step(action)
        names = gym.position.sides
        assert (
            reward
            == {names[side]: 1, "draw": 0, names[1 - side]: -1}[gym.position.result]
        )


def test_an_illegal_action_loses():
    gym = GymEnv("othello", "greedy")
    gym.reset()
    _, reward, is_over, _, info = gym.step(0)
    assert (reward, is_over, info["illegal"]) == (-1, True, True)
    with pytest.raises(InputError, match="reset"):
        gym.step(0)


def test_the_example_learns_to_beat_greedy(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    script = Path(__file__).parents[1] / "examples/train_othello.py"
    words = [sys.executable, script, "--updates=150", "--games=200", "--seconds=500"]
    output = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    wins, losses = map(int, re.search(r"\+(\d+) =\d+ -(\d+)", output).groups())
    assert wins > losses, output
