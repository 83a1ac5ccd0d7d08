"""The games as learning environments: for PettingZoo, for Gymnasium, or many at once for NumPy."""

try:
    from ._batch import Batch, Step
    from ._gymnasium import GymEnv
    from ._pettingzoo import env, parallel_env
except ModuleNotFoundError as error:
    error.msg += "; install tetrarch with its extra, as in pip install 'tetrarch[envs]'"
    raise

__all__ = ["Batch", "GymEnv", "Step", "env", "parallel_env"]
