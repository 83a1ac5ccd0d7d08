// A Fruitbots bot as the contest takes it. It goes for the fruit that is nearest and scarcest,
// among the types that are still open. Whatever you pass to trace() goes to the game's log.

/* global WIDTH, HEIGHT, EAST, NORTH, WEST, SOUTH, TAKE, PASS, get_board, get_my_x, get_my_y,
   get_my_item_count, get_opponent_item_count, get_total_item_count */
/* exported make_move */

/**
 * Whether neither player holds more than half of that type yet.
 * @param {number} type
 */
function is_open(type) {
  var most = Math.max(get_my_item_count(type), get_opponent_item_count(type));
  return 2 * most <= get_total_item_count(type);
}

/** Called once a turn. You may also define new_game(), which is called before the first. */
function make_move() {
  var board = get_board();
  var target = null;
  for (var x = 0; x < WIDTH; x++) {
    for (var y = 0; y < HEIGHT; y++) {
      var type = board[x][y];
      if (type === 0 || !is_open(type)) continue;
      var distance = Math.abs(x - get_my_x()) + Math.abs(y - get_my_y());
      var cost = (distance + 0.5) * Math.sqrt(get_total_item_count(type));
      if (target === null || cost < target.cost) target = { x: x, y: y, cost: cost };
    }
  }
  if (target === null) return PASS;
  if (target.x !== get_my_x()) return target.x > get_my_x() ? EAST : WEST;
  if (target.y !== get_my_y()) return target.y > get_my_y() ? SOUTH : NORTH;
  return TAKE;
}
