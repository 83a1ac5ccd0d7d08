"""The contests' two ways of writing names. Our modules are written once, in snake case."""

import re

MYPY = False
if MYPY:
    from typing import Any


# Not our host's modules, nor the keys of an observation, which are the referee's.
SNAKE_CASE = re.compile(r'\b(?<!seen\[")(?!tetrarch_)(_?[a-z][a-z0-9]*_\w+)')
UNCHANGED = """f_code co_name version_info cmp_to_key print_exc table_for handle_timeout save_score
prob_attack prob_scaredFlee ghost_shape begin_graphics end_graphics draw_background clear_screen wait_for_click
keys_pressed keys_waiting wait_for_keys remap_arrows remove_from_screen move_to move_by make_window
to_screen to_screen2 have_window to_map add_wall make_with_prison copy_grid add_pacman_stuff min_width max_food max_capsules"""
# Further names are added as they are met.
CAMEL_CASE = {name: name for name in UNCHANGED.split()}
CAMEL_CASE.update(
    compute_noisy_distance="noisyDistance",
    make_half_grid="halfGrid",
)


def camel_name(name):
    # type: (str) -> str
    if name not in CAMEL_CASE:
        first, rest = name[0], name[1:].split("_")
        CAMEL_CASE[name] = (
            first + rest[0] + "".join(word[:1].upper() + word[1:] for word in rest[1:])
        )
    return CAMEL_CASE[name]


def camel(text):
    # type: (str) -> str
    """Respells every name in a text."""
    parts = SNAKE_CASE.split(text)
    parts[1::2] = map(camel_name, parts[1::2])
    return "".join(parts)


def add_camel_names(holder, with_methods):
    # type: (Any, bool) -> None
    """For the contests that mix the two. `holder` is a module or a class."""
    for name, value in list(vars(holder).items()):
        if name[0].islower():
            setattr(holder, camel_name(name), value)
        elif (
            with_methods
            and name[0].isupper()
            and getattr(value, "__module__", None) == holder.__name__
        ):
            add_camel_names(value, False)


def is_camel_case(source):
    # type: (bytes) -> bool
    """Tells a team's spelling by the hooks that it defines."""
    for in_camel, in_snake in (
        (b"def createTeam", b"def create_team"),
        (b"createTeam", b"create_team"),
    ):
        if (in_camel in source) != (in_snake in source):
            return in_camel in source
    return source.count(b"chooseAction") >= source.count(b"choose_action")
