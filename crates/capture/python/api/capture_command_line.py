"""The referee's command line, which a team may import but cannot run."""

MYPY = False
if MYPY:
    from typing import Any, NoReturn


def default(input_str):
    # type: (str) -> str
    return input_str + " [Default: %default]"


def parse_agent_args(input_str):
    # type: (str | None) -> dict[str, Any]
    """Reads `a=x,b`, in which b is 1."""
    options = [
        option.partition("=") for option in (input_str or "").split(",") if option
    ]
    return {key: value if sign else 1 for key, sign, value in options}


def _refuse(*args, **keywords):
    # type: (*Any, **Any) -> NoReturn
    raise NotImplementedError(
        "a team cannot run the contest's command line; use tetrarch match"
    )


read_command = load_agent = load_agents = replay_game = run_games = _refuse
get_games_data = compute_team_stats = save_score = run = main = _refuse
