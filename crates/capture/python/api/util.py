"""Containers and small helpers that teams use."""

import heapq
import io
import itertools
import random
import signal
import sys
import time
from functools import cmp_to_key

from capture_geometry import manhattan_distance, nearest_point
from tetrarch_lazy import LazyModule

MYPY = False
if MYPY:
    from typing import Any, Callable, Iterable, NoReturn, Sequence


inspect = LazyModule("inspect")
# The real standard output, while printing is muted.
_muted = []  # type: list[Any]


class FixedRandom:
    """Its `random` gives the same numbers in every run, though not the contest's."""

    def __init__(self):
        # type: () -> None
        self.random = random.Random(0)


class Stack:
    """Last in, first out."""

    def __init__(self):
        # type: () -> None
        self.list = []  # type: list[Any]

    def push(self, item):
        # type: (Any) -> None
        self.list.append(item)

    def pop(self):
        # type: () -> Any
        return self.list.pop()

    def is_empty(self):
        # type: () -> bool
        return not self.list


class Queue(Stack):
    """First in, first out. Teams read `list`, which has the newest item first."""

    def push(self, item):
        # type: (Any) -> None
        self.list.insert(0, item)


class PriorityQueue:
    """Lowest priority first, and among equals the oldest."""

    def __init__(self):
        # type: () -> None
        self.heap = []  # type: list[tuple[Any, int, Any]]
        self.count = 0

    def push(self, item, priority):
        # type: (Any, Any) -> None
        heapq.heappush(self.heap, (priority, self.count, item))
        self.count += 1

    def pop(self):
        # type: () -> Any
        return heapq.heappop(self.heap)[2]

    def is_empty(self):
        # type: () -> bool
        return not self.heap

    def update(self, item, priority):
        # type: (Any, Any) -> None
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

    def __init__(self, priority_function):
        # type: (Callable[[Any], Any]) -> None
        PriorityQueue.__init__(self)
        self.priority_function = self.priorityFunction = priority_function

    def push(self, item):  # type: ignore[override]
        # type: (Any) -> None
        PriorityQueue.push(self, item, self.priorityFunction(item))


class Counter(dict):  # type: ignore[type-arg]
    """A dictionary of numbers. Reading a key that it lacks adds that key, with 0."""

    def __missing__(self, key):
        # type: (Any) -> int
        self[key] = 0
        return 0

    def increment_all(self, keys, count):
        # type: (Iterable[Any], float) -> None
        for key in keys:
            self[key] += count

    def arg_max(self):
        # type: () -> Any
        return max(self, key=self.__getitem__) if self else None

    def sorted_keys(self):
        # type: () -> list[Any]
        """The key of the highest value first."""
        return sorted(self, key=self.__getitem__, reverse=True)

    def total_count(self):
        # type: () -> Any
        return sum(self.values())

    def normalize(self):
        # type: () -> None
        total = self.total_count()
        if total:
            self.divide_all(total)

    def divide_all(self, divisor):
        # type: (float) -> None
        for key in self:
            self[key] /= float(divisor)

    def copy(self):
        # type: () -> Counter
        # The second copy gives the keys the order that they have in the contest under Python 2.
        return Counter(dict.copy(self))

    def __mul__(self, other):
        # type: (dict[Any, Any]) -> Any
        """The dot product."""
        fewer, more = (other, self) if len(other) < len(self) else (self, other)
        product = 0
        for key in fewer:
            if key in more:
                product += fewer[key] * more[key]
        return product

    def __add__(self, other):
        # type: (dict[Any, Any]) -> Counter
        total = Counter(iter(self.items()))
        total.__radd__(other)
        return total

    def __radd__(self, other):
        # type: (dict[Any, Any]) -> None
        """Adds in place, as in the contest."""
        for key, value in other.items():
            self[key] += value

    def __sub__(self, other):
        # type: (dict[Any, Any]) -> Counter
        return self + {key: -value for key, value in other.items()}


def sign(x):
    # type: (float) -> int
    """1 for zero too."""
    return -1 if x < 0 else 1


def normalize(vector_or_counter):
    # type: (Any) -> Any
    """A copy that adds up to 1. One that adds up to 0 is returned as it is."""
    is_counter = isinstance(vector_or_counter, Counter)
    total = float(sum(vector_or_counter.values() if is_counter else vector_or_counter))
    if not total:
        return vector_or_counter
    if is_counter:
        return Counter({key: value / total for key, value in vector_or_counter.items()})
    return [value / total for value in vector_or_counter]


def flip_coin(p):
    # type: (float) -> bool
    return random.random() < p


def _shares(weights):
    # type: (Sequence[float]) -> Any
    return weights if sum(weights) == 1 else normalize(weights)


def _value_at(point, shares, values):
    # type: (float, Iterable[float], Sequence[Any]) -> Any
    """The value whose part of the line from 0 to 1 holds `point`."""
    end = 0.0
    for place, share in enumerate(shares):
        end += share
        if point <= end:
            return values[place]
    raise IndexError("the chances add up to less than 1")


def n_sample(distribution, values, n):
    # type: (Sequence[float], Sequence[Any], int) -> list[Any]
    """Draws `n` values, and lists them in the order of `values`."""
    shares, points = _shares(distribution), sorted(random.random() for _ in range(n))
    return [_value_at(point, shares, values) for point in points]


def sample(distribution, values=None):
    # type: (Any, Any) -> Any
    """Draws a key of a Counter, or one of `values` by a list of weights."""
    if isinstance(distribution, dict):
        values = sorted(distribution)
        distribution = [distribution[key] for key in values]
    return _value_at(random.random(), _shares(distribution), values)


def sample_from_counter(ctr):
    # type: (Counter) -> Any
    return sample(ctr)


def choose_from_distribution(distribution):
    # type: (Any) -> Any
    """Like `sample`, and takes a list of (chance, value) too. Chances left over give None."""
    if isinstance(distribution, dict):
        return sample(distribution)
    pairs = list(distribution) + [(1, None)]
    return _value_at(random.random(), *zip(*pairs))


def get_probability(value, distribution, values):
    # type: (Any, Iterable[float], Iterable[Any]) -> float
    return sum(
        (chance for chance, other in zip(distribution, values) if other == value), 0.0
    )


def array_invert(array):
    # type: (Sequence[Sequence[Any]]) -> list[list[Any]]
    """The transpose."""
    return [list(column) for column in zip(*array)]


def matrix_as_list(matrix, value=True):
    # type: (Sequence[Sequence[Any]], Any) -> list[tuple[int, int]]
    places = itertools.product(range(len(matrix)), range(len(matrix[0])))
    return [(row, column) for row, column in places if matrix[row][column] == value]


def lookup(name, namespace):
    # type: (str, dict[str, Any]) -> Any
    """What `module.name` names, or a bare name in the namespace or in one of its modules."""
    module, _, member = name.rpartition(".")
    if module:
        return getattr(__import__(module, fromlist=[member]), member)
    modules = [
        vars(value) for value in namespace.values() if isinstance(value, type(sys))
    ]
    for place in [namespace] + modules:
        if name in place:
            return place[name]
    raise NameError("nothing is called " + name)


def raise_not_defined():
    # type: () -> NoReturn
    raise NotImplementedError(sys._getframe(1).f_code.co_name + " has not been written")


def pause():
    # type: () -> None
    """Does nothing: a team has no keyboard here."""


class TimeoutFunctionException(Exception):
    """A function has run out of time."""


class TimeoutFunction:
    """Calls a function, and raises afterwards if it took more than `timeout` seconds."""

    def __init__(self, function, timeout):
        # type: (Callable[..., Any], float) -> None
        self.function, self.timeout = function, timeout

    def __call__(self, *args, **keywords):
        # type: (*Any, **Any) -> Any
        started = time.time()
        result = self.function(*args, **keywords)
        if time.time() - started > self.timeout:
            self.handle_timeout(None, None)
        return result

    def handle_timeout(self, signum, frame):
        # type: (Any, Any) -> NoReturn
        raise TimeoutFunctionException


class WritableNull:
    def write(self, string):
        # type: (str) -> None
        """Discards it."""

    def flush(self):
        # type: () -> None
        """There is nothing to flush."""


def mute_print():
    # type: () -> None
    if not _muted:
        _muted.append(sys.stdout)
        sys.stdout = WritableNull()


def unmute_print():
    # type: () -> None
    if _muted:
        sys.stdout = _muted.pop()
