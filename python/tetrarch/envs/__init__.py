"""The games as learning environments: one at a time for PettingZoo, or many at once for NumPy."""

try:
    from ._batch import Batch, Step
    from ._pettingzoo import env, parallel_env
except ModuleNotFoundError as error:
    error.msg += "; install tetrarch with its extra, as in pip install '.[envs]'"
    raise

__all__ = ["Batch", "Step", "env", "parallel_env"]
