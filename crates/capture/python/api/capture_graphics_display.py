"""The contest's window. Marks and beliefs go into the replay, and the rest does nothing."""

from game import Directions
from graphics_utils import *
from graphics_utils import _ignore

MYPY = False
if MYPY:
    from typing import Any, Sequence


# The host puts these into the notes on each move. A drawing stays until it is cleared.
_drawing = {}  # type: dict[Any, Any]
_beliefs = []  # type: list[Any]

DEFAULT_GRID_SIZE, INFO_PANE_HEIGHT = 30.0, 35
PACMAN_OUTLINE_WIDTH, PACMAN_CAPTURE_OUTLINE_WIDTH = 2, 4
GHOST_SIZE, PACMAN_SCALE, FOOD_SIZE, CAPSULE_SIZE = 0.65, 0.5, 0.1, 0.25
LASER_SIZE, WALL_RADIUS = 0.02, 0.15
BACKGROUND_COLOR, WALL_COLOR, INFO_PANE_COLOR = "#000000", "#0033ff", "#666600"
SCORE_COLOR, PACMAN_COLOR, LASER_COLOR = "#e5e5e5", "#ffff3d", "#ff0000"
SCARED_COLOR = FOOD_COLOR = CAPSULE_COLOR = "#ffffff"
GHOST_COLORS = ["#e50000", "#004ce5", "#f96811", "#19bfb2", "#ff9900", "#6621e8"]
TEAM_COLORS = GHOST_COLORS[:2]
GHOST_VEC_COLORS = list(map(color_to_vector, GHOST_COLORS))
GHOST_SHAPE = ghost_shape
SAVE_POSTSCRIPT, POSTSCRIPT_OUTPUT_DIR, FRAME_NUMBER = False, "frames", 0
save_frame = _ignore


def add(x, y):
    # type: (Sequence[float], Sequence[float]) -> tuple[float, float]
    return x[0] + y[0], x[1] + y[1]


class InfoPane:
    base = width = height = grid_size = font_size = red_team = blue_team = (
        text_color
    ) = None
    score_text = time_text = team_text = red_text = ghost_distance_text = None

    __init__ = to_screen = toScreen = draw_pane = draw_ghost = draw_pacman = (
        draw_warning
    ) = _ignore
    update_red_text = update_blue_text = update_score = set_team = clear_icon = _ignore
    initialize_ghost_distances = update_ghost_distances = _ignore
    initializeghost_distances = updateghost_distances = _ignore
    update_message = clear_message = _ignore


class PacmanGraphics:
    zoom, grid_size, frame_time = 1.0, DEFAULT_GRID_SIZE, 0.0
    info_pane = InfoPane()
    layout = width = height = food = capsules = capture = have_window = show_ghosts = (
        None
    )
    red_team = blue_team = red_name = blue_name = is_blue = current_state = (
        previous_state
    ) = None
    agent_images = pacman_image = current_ghost_images = distribution_images = (
        expanded_cells
    ) = None

    __init__ = initialize = start_graphics = make_window = update = _ignore
    finish = get_endpoints = staticmethod(_ignore)
    draw_distributions = draw_static_objects = draw_agent_objects = swap_images = (
        _ignore
    )
    draw_pacman = move_pacman = animate_pacman = _ignore
    draw_ghost = move_ghost = move_eyes = look_ahead = _ignore
    draw_walls = draw_food = add_food = remove_food = draw_capsules = remove_capsule = (
        _ignore
    )

    @staticmethod
    def check_null_display():
        # type: () -> bool
        return False

    def get_ghost_color(self, ghost, ghost_index):
        # type: (Any, int) -> str
        return SCARED_COLOR if ghost.scared_timer > 0 else GHOST_COLORS[ghost_index]

    def get_position(self, agent_state):
        # type: (Any) -> Any
        return agent_state.get_position() or (-1000, -1000)

    @staticmethod
    def get_direction(agent_state):
        # type: (Any) -> Any
        return agent_state.get_direction() or Directions.STOP

    def is_wall(self, x, y, walls):
        # type: (int, int, Any) -> Any
        return 0 <= x < walls.width and 0 <= y < walls.height and walls[x][y]

    def to_screen(self, point):
        # type: (Any) -> Any
        """With no window, a point stays in cells."""
        return point

    def debug_draw(self, cells, color=(1, 0, 0), clear=False):
        # type: (Any, Sequence[float], bool) -> None
        if clear:
            _drawing.clear()
        for cell in cells if isinstance(cells, list) else [cells]:
            _drawing[repr(cell)] = (cell, color)

    def clear_debug(self):
        # type: () -> None
        _drawing.clear()

    def draw_expanded_cells(self, cells):
        # type: (Any) -> None
        self.debug_draw(list(cells), clear=True)

    def update_distributions(self, distributions):
        # type: (Sequence[Any]) -> None
        _beliefs[:] = distributions

    to_screen2 = to_screen
    clear_expanded_cells = clear_debug


class FirstPersonPacmanGraphics(PacmanGraphics):
    """No different, with no window."""
