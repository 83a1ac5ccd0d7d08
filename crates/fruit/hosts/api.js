// The contest's API. Either runtime evaluates this file in a bot's fresh scope, and calls the result.

/**
 * @typedef {object} Observation
 * @property {number[][]} board
 * @property {number[]} totals
 * @property {number[]} me
 * @property {number[]} opponent
 * @property {number[]} my_counts
 * @property {number[]} opponent_counts
 */

(
  /**
   * @param {(line: string) => void} log
   * @param {number} seed
   * @param {number} dateSpeed
   */
  function install(log, seed, dateSpeed) {
    /** @type {Record<string, any>} */
    const scope = globalThis;
    // A bot may replace anything in its scope.
    const parse = JSON.parse;
    const RealDate = Date;
    const ACTIONS = ["EAST", "NORTH", "WEST", "SOUTH", "TAKE", "PASS"];
    /** @type {number[][]} */
    const board = [];
    /** @type {Observation} */
    let seen;

    /** @param {unknown[]} values */
    function logValues(...values) {
      log(values.map(describe).join(" "));
    }

    /** @param {unknown} value */
    function describe(value) {
      try {
        return typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value) : String(value);
      } catch {
        return `[${typeof value}]`;
      }
    }

    const startTime = RealDate.now();
    const elapsed = () => (RealDate.now() - startTime) * dateSpeed;
    if (dateSpeed !== 1) {
      const now = () => Math.floor(startTime + elapsed());
      scope.Date = new Proxy(RealDate, {
        construct: (date, given, kind) => Reflect.construct(date, given.length ? given : [now()], kind),
        apply: () => new RealDate(now()).toString(),
        get: (date, key) => (key === "now" ? now : Reflect.get(date, key)),
      });
    }

    // Seeded, so that a match can be repeated.
    let state = seed | 0;
    Math.random = () => {
      state = (state + 0x9e3779b9) | 0;
      let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
      bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
      return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
    };

    ACTIONS.forEach((name, index) => (scope[name] = index + 1));
    Object.assign(scope, {
      get_board: () => board,
      has_item: (/** @type {number} */ value) => value > 0,
      get_number_of_item_types: () => seen.totals.length,
      get_my_x: () => seen.me[0],
      get_my_y: () => seen.me[1],
      get_opponent_x: () => seen.opponent[0],
      get_opponent_y: () => seen.opponent[1],
      get_my_item_count: (/** @type {number} */ type) => seen.my_counts[type - 1],
      get_opponent_item_count: (/** @type {number} */ type) => seen.opponent_counts[type - 1],
      get_total_item_count: (/** @type {number} */ type) => seen.totals[type - 1],
      trace: logValues,
      console: {
        log: logValues,
        info: logValues,
        warn: logValues,
        error: logValues,
        debug: logValues,
        dir: logValues,
        table: logValues,
      },
      performance: { now: elapsed },
      window: scope,
    });

    return {
      /** @param {string} observation */
      show(observation) {
        seen = parse(observation);
        // The arrays stay the same ones, and whatever the bot has done to them is undone.
        board.length = scope.WIDTH = seen.board.length;
        scope.HEIGHT = seen.board[0].length;
        for (let x = 0; x < board.length; x++) {
          const column = (board[x] = Array.isArray(board[x]) ? board[x] : []);
          column.length = seen.board[x].length;
          for (let y = 0; y < column.length; y++) column[y] = seen.board[x][y];
        }
      },
      /** The action's letter, or else what was returned. The kit compares loosely too. */
      name(/** @type {unknown} */ value) {
        for (let index = 0; index < ACTIONS.length; index++) {
          if (value == index + 1) return ACTIONS[index][0];
        }
        return `returned ${describe(value).slice(0, 100)}`;
      },
    };
  }
);
