"""Tetrarch's own cost for each call of a feature in Python.

It is the CPU time that an empty feature adds to a search, over the number of its calls. So it
includes the interpreter's cost of calling a function, and making the board.
"""

import builtins
import tempfile
import time
from pathlib import Path

from tetrarch import Position

NODES = 300_000
ROUNDS = 5
COUNTING = "import builtins\ndef f(board, side):\n builtins.calls[0] += 1\n return 0"
EXAMPLE = Path(__file__).parents[1] / "python/examples/loa_features.py"


def cpu_seconds(position: Position, player: str, nodes: int = NODES) -> float:
    def once() -> float:
        start = time.process_time()
        position.search(player, nodes=nodes)
        return time.process_time() - start

    return min(once() for _ in range(ROUNDS))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        empty, counting = Path(folder, "empty.py"), Path(folder, "counting.py")
        empty.write_text("def f(board, side): return 0")
        counting.write_text(COUNTING)
        for position in Position("loa"), Position("othello", moves="f5d6c3"):
            calls = vars(builtins)["calls"] = [0]
            position.search(f"classic:features={counting}", nodes=NODES)
            added = cpu_seconds(position, f"classic:features={empty}")
            added -= cpu_seconds(position, "classic")
            print(f"{position.game}: {1e6 * added / calls[0]:.2f} µs a call")
    seconds = cpu_seconds(Position("loa"), f"classic:features={EXAMPLE}", 5000)
    print(f"the six features in Python: {5000 / seconds:,.0f} nodes a second")


if __name__ == "__main__":
    main()
