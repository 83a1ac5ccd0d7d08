"""Containers and small helpers that teams use."""

from __future__ import annotations

import heapq
import itertools
import math
import random
import sys
import time
from typing import Any, Callable, Iterable, NoReturn, Sequence


class Stack:
    """Last in, first out."""

    def __init__(self) -> None:
        self.list: list[Any] = []

    def push(self, item: Any) -> None:
        self.list.append(item)

    def pop(self) -> Any:
        return self.list.pop()

    def is_empty(self) -> bool:
        return not self.list


class Queue(Stack):
    """First in, first out. Teams read `list`, which has the newest item first."""

    def push(self, item: Any) -> None:
        self.list.insert(0, item)


class PriorityQueue:
    """Lowest priority first, and among equals the oldest."""

    def __init__(self) -> None:
        self.heap: list[tuple[Any, int, Any]] = []
        self.count = 0

    def push(self, item: Any, priority: Any) -> None:
        heapq.heappush(self.heap, (priority, self.count, item))
        self.count += 1

    def pop(self) -> Any:
        return heapq.heappop(self.heap)[2]

    def is_empty(self) -> bool:
        return not self.heap

    def update(self, item: Any, priority: Any) -> None:
        """Adds the item, or lowers its priority. It never raises one."""
        place = next(
            (at for at, entry in enumerate(self.heap) if entry[2] == item), None
        )
        if place is None:
            PriorityQueue.push(self, item, priority)
        elif priority < self.heap[place][0]:
            self.heap[place] = (priority, self.heap[place][1], item)
            heapq.heapify(self.heap)


class PriorityQueueWithFunction(PriorityQueue):
    """A priority queue that works out each item's priority."""

    def __init__(self, priority_function: Callable[[Any], Any]) -> None:
        super().__init__()
        self.priorityFunction = priority_function

    def push(self, item: Any) -> None:  # type: ignore[override]
        super().push(item, self.priorityFunction(item))


class Counter(dict):  # type: ignore[type-arg]
    """A dictionary of numbers. Reading a key that it lacks adds that key, with 0."""

    def __missing__(self, key: Any) -> int:
        self[key] = 0
        return 0

    def increment_all(self, keys: Iterable[Any], count: float) -> None:
        for key in keys:
            self[key] += count

    def arg_max(self) -> Any:
        return max(self, key=self.__getitem__, default=None)

    def sorted_keys(self) -> list[Any]:
        """The key of the highest value first."""
        return sorted(self, key=self.__getitem__, reverse=True)

    def total_count(self) -> Any:
        return sum(self.values())

    def normalize(self) -> None:
        total = self.total_count()
        if total:
            self.divide_all(total)

    def divide_all(self, divisor: float) -> None:
        for key in self:
            self[key] /= float(divisor)

    def copy(self) -> Counter:
        return Counter(self)

    def __mul__(self, other: dict[Any, Any]) -> Any:
        """The dot product."""
        fewer, more = (other, self) if len(other) < len(self) else (self, other)
        product = 0
        for key in fewer:
            if key in more:
                product += fewer[key] * more[key]
        return product

    def __add__(self, other: dict[Any, Any]) -> Counter:
        total = self.copy()
        for key, value in other.items():
            total[key] += value
        return total

    def __sub__(self, other: dict[Any, Any]) -> Counter:
        return self + {key: -value for key, value in other.items()}


def manhattan_distance(xy1: Sequence[Any], xy2: Sequence[Any]) -> Any:
    return abs(xy1[0] - xy2[0]) + abs(xy1[1] - xy2[1])


def nearest_point(pos: Sequence[float]) -> tuple[int, int]:
    x, y = pos
    return int(x + 0.5), int(y + 0.5)


def sign(x: float) -> int:
    """1 for zero too."""
    return -1 if x < 0 else 1


def normalize(vector_or_counter: Any) -> Any:
    """A copy that adds up to 1. One that adds up to 0 is returned as it is."""
    is_counter = isinstance(vector_or_counter, Counter)
    total = float(sum(vector_or_counter.values() if is_counter else vector_or_counter))
    if not total:
        return vector_or_counter
    if is_counter:
        return Counter({key: value / total for key, value in vector_or_counter.items()})
    return [value / total for value in vector_or_counter]


def flip_coin(p: float) -> bool:
    return random.random() < p


def n_sample(distribution: Sequence[float], values: Sequence[Any], n: int) -> list[Any]:
    """Draws `n` values, and lists them in the order of `values`."""
    places = random.choices(range(len(distribution)), distribution, k=n)
    return [values[place] for place in sorted(places)]


def sample(distribution: Any, values: Any = None) -> Any:
    """Draws a key of a Counter, or one of `values` by a list of weights."""
    if isinstance(distribution, dict):
        values = sorted(distribution)
        distribution = [distribution[key] for key in values]
    return n_sample(distribution, values, 1)[0]


def sample_from_counter(ctr: Counter) -> Any:
    return sample(ctr)


def choose_from_distribution(distribution: Any) -> Any:
    """Like `sample`, and takes a list of (chance, value) too."""
    return (
        sample(distribution)
        if isinstance(distribution, dict)
        else sample(*zip(*distribution))
    )


def get_probability(
    value: Any, distribution: Iterable[float], values: Iterable[Any]
) -> float:
    return math.fsum(
        chance for chance, other in zip(distribution, values) if other == value
    )


def array_invert(array: Sequence[Sequence[Any]]) -> list[list[Any]]:
    """The transpose."""
    return [list(column) for column in zip(*array)]


def matrix_as_list(
    matrix: Sequence[Sequence[Any]], value: Any = True
) -> list[tuple[int, int]]:
    places = itertools.product(range(len(matrix)), range(len(matrix[0])))
    return [(row, column) for row, column in places if matrix[row][column] == value]


def lookup(name: str, namespace: dict[str, Any]) -> Any:
    """What `module.name` names, or a bare name in the namespace or in one of its modules."""
    module, _, member = name.rpartition(".")
    if module:
        return getattr(__import__(module, fromlist=[member]), member)
    modules = [
        vars(value) for value in namespace.values() if isinstance(value, type(sys))
    ]
    for place in [namespace, *modules]:
        if name in place:
            return place[name]
    raise NameError(f"nothing is called {name}")


def raise_not_defined() -> NoReturn:
    raise NotImplementedError(f"{sys._getframe(1).f_code.co_name} has not been written")


def pause() -> None:
    """Does nothing: a team has no keyboard here."""


class TimeoutFunctionException(Exception):
    """A function has run out of time."""


class TimeoutFunction:
    """Calls a function, and raises afterwards if it took more than `timeout` seconds."""

    def __init__(self, function: Callable[..., Any], timeout: float) -> None:
        self.function, self.timeout = function, timeout

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        started = time.monotonic()
        result = self.function(*args, **keywords)
        if time.monotonic() - started > self.timeout:
            raise TimeoutFunctionException
        return result
