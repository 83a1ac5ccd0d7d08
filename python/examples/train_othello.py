"""Trains a small Othello agent by self-play, with NumPy alone, and plays it against `greedy`.

    python python/examples/train_othello.py --seconds 120

The agent is a policy network with one hidden layer, which looks at no future position. It
learns by REINFORCE, with a value head as its baseline.
"""

import argparse
import time

import numpy as np
import tetrarch
from numpy.typing import NDArray
from tetrarch.envs import Batch, GymEnv

Floats = NDArray[np.float32]
Masks = NDArray[np.bool_]

INPUTS, HIDDEN, ACTIONS = 128, 128, 65
#: The games that are played between two updates.
GAMES = 64
LEARNING_RATE = 0.003
ENTROPY_COEFFICIENT = 0.01


class Agent:
    def __init__(self, random: np.random.Generator) -> None:
        # The last output is the value, and the others are the actions' logits.
        first = random.normal(0, 0.1, (INPUTS, HIDDEN))
        start = first, np.zeros(HIDDEN), np.zeros((HIDDEN, ACTIONS + 1))
        self.weights = [weights.astype(np.float32) for weights in start]
        self.means = [np.zeros_like(weights) for weights in self.weights]
        self.squares = [np.zeros_like(weights) for weights in self.weights]

    def forward(self, planes: Floats, masks: Masks) -> tuple[Floats, Floats, Floats]:
        """The hidden layer, each action's probability, and the value."""
        first, bias, second = self.weights
        hidden = np.maximum(planes.reshape(-1, INPUTS) @ first + bias, 0)
        outputs = hidden @ second
        logits = np.where(masks, outputs[:, :-1], np.float32(-1e9))
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return hidden, odds / odds.sum(axis=1, keepdims=True), outputs[:, -1]

    def learn(
        self, planes: Floats, masks: Masks, actions: NDArray[np.int64], returns: Floats
    ) -> None:
        """One Adam step up the policy gradient."""
        hidden, policy, value = self.forward(planes, masks)
        advantage = (returns - value)[:, None]
        chosen = np.eye(ACTIONS, dtype=np.float32)[actions]
        surprise = -np.log(policy + 1e-9)
        entropy = (policy * surprise).sum(axis=1, keepdims=True)
        exploring = ENTROPY_COEFFICIENT * policy * (surprise - entropy)
        at_outputs = np.hstack(
            [advantage * (chosen - policy) + exploring, advantage / 4]
        )
        at_hidden = at_outputs @ self.weights[2].T * (hidden > 0)
        inputs = planes.reshape(-1, INPUTS)
        gradients = inputs.T @ at_hidden, at_hidden.sum(axis=0), hidden.T @ at_outputs
        for weights, mean, square, gradient in zip(
            self.weights, self.means, self.squares, gradients, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weights += LEARNING_RATE * mean / (np.sqrt(square) + 1e-6)

    def best_action(self, planes: Floats, mask: Masks) -> int:
        return int(self.forward(planes, mask)[1].argmax())

    def choose_move(self, position: tetrarch.Position) -> str:
        return position.move(
            self.best_action(position.planes(), position.action_mask())
        )


def play_and_learn(agent: Agent, batch: Batch, random: np.random.Generator) -> None:
    """Plays one game in each of the batch's places, and learns from both sides' moves."""
    step = batch.reset()
    is_playing = np.ones(GAMES, np.bool_)
    results = np.zeros((GAMES, 2), np.float32)
    turns = []
    while is_playing.any():
        policy = agent.forward(step.observations, step.action_masks)[1]
        # The greatest of these ratios falls on each action with its probability.
        actions = (policy / random.standard_exponential(policy.shape)).argmax(axis=1)
        seen = (
            step.observations,
            step.action_masks,
            actions,
            np.arange(GAMES),
            step.seats,
        )
        turns.append([column[is_playing] for column in seen])
        step = batch.step(actions)
        results += step.rewards * is_playing[:, None]
        is_playing &= ~step.done
    planes, masks, actions, games, seats = map(np.concatenate, zip(*turns, strict=True))
    agent.learn(planes, masks, actions, results[games, seats])


def mean_reward(agent: Agent, env: GymEnv, games: int) -> float:
    total = 0.0
    for seed in range(games):
        planes, _ = env.reset(seed=seed)
        is_over = False
        while not is_over:
            action = agent.best_action(planes, env.action_masks())
            planes, reward, is_over, _, _ = env.step(action)
            total += reward
    return total / games


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seconds", type=float, default=120, help="of training")
    parser.add_argument("--updates", type=int, default=10**9, help="the most to make")
    parser.add_argument("--games", type=int, default=1000, help="in the final match")
    given = parser.parse_args()
    random = np.random.default_rng(0)
    agent, batch = Agent(random), Batch("othello", GAMES)
    env = GymEnv("othello", "greedy")
    deadline = time.monotonic() + given.seconds
    for update in range(1, given.updates + 1):
        play_and_learn(agent, batch, random)
        if update % 500 == 0:
            reward = mean_reward(agent, env, 40)
            print(
                f"{update * GAMES:,} games: a mean reward of {reward:+.2f}", flush=True
            )
        if time.monotonic() > deadline:
            break
    result = tetrarch.match("othello", agent.choose_move, "greedy", games=given.games)
    print(f"Against greedy: +{result.wins} ={result.draws} -{result.losses}")
    print(result.verdict)


if __name__ == "__main__":
    main()
