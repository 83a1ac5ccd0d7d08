// The move of a replay, kept in the address.

/** Browsers refuse a page that changes its address more often than this. */
const MILLISECONDS = 350;

/**
 * Returns a function that is told of each move, and passes on the latest as often as is allowed.
 * @param {(move: number) => void} write
 * @param {AbortSignal} [signal]
 */
export function throttled(write, signal) {
  let latest = 0;
  let written = NaN;
  let timer = 0;

  function flush() {
    clearTimeout(timer);
    timer = 0;
    if (latest === written || signal?.aborted) return;
    written = latest;
    write(latest);
    timer = setTimeout(flush, MILLISECONDS);
  }

  // Before a link leads away, so that Back returns to this move.
  addEventListener("click", flush, { capture: true, signal });
  return (/** @type {number} */ move) => {
    latest = move;
    if (!timer) flush();
  };
}

/** The place of a replay that has the page to itself, whose address ends in `#NAME?move=N`. */
export function ownPlace() {
  const [name, query] = location.hash.slice(1).split("?");
  const params = new URLSearchParams(query);
  /** @param {number} move */
  function onMove(move) {
    const wanted = new URL(location.href);
    wanted.hash = move > 0 ? `${name}?move=${move}` : name;
    if (wanted.href !== location.href) history.replaceState(null, "", wanted);
  }
  return { name, params, move: Number.parseInt(params.get("move") ?? "") || 0, onMove };
}
