// Asking the server again and again, and showing the answers when that disturbs nobody.

const MILLISECONDS = 700;
/** The pause is this many times as long as the server took, so a large database leaves it idle. */
const REST = 4;
/** A tap's click comes a little after the finger is lifted. */
const CLICK_MILLISECONDS = 100;

/**
 * Returns a function that runs an update at once, or when the pointer is let go: nothing may move
 * between a press and its click. Of the updates that wait, only the latest is run.
 * @param {AbortSignal} signal
 */
export function betweenClicks(signal) {
  let isPressed = false;
  let timer = 0;
  /** @type {(() => void) | null} */
  let waiting = null;

  /** @param {PointerEvent} event */
  function press(event) {
    // A menu that opens would swallow the release.
    if (event.button !== 0 || event.target instanceof HTMLSelectElement) return;
    clearTimeout(timer);
    isPressed = true;
  }

  function release() {
    clearTimeout(timer);
    timer = setTimeout(() => {
      isPressed = false;
      if (!signal.aborted) waiting?.();
      waiting = null;
    }, CLICK_MILLISECONDS);
  }

  addEventListener("pointerdown", press, { signal });
  for (const type of ["pointerup", "pointercancel", "contextmenu", "blur"])
    addEventListener(type, release, { signal });
  return (/** @type {() => void} */ update) => {
    if (isPressed) waiting = update;
    else update();
  };
}

/**
 * Runs `refresh` now and then, one at a time and only while the tab is on show, until `signal`.
 * Returns a function that runs it again without the pause.
 * @param {() => Promise<unknown>} refresh
 * @param {AbortSignal} signal
 */
export function poll(refresh, signal) {
  let isBusy = false;
  let isDue = false;
  let timer = 0;

  async function run() {
    clearTimeout(timer);
    isDue = isBusy;
    if (isBusy || signal.aborted) return;
    isBusy = true;
    const started = performance.now();
    try {
      await refresh();
    } finally {
      isBusy = false;
      const pause = Math.max(MILLISECONDS, REST * (performance.now() - started));
      if (isDue || !document.hidden) timer = setTimeout(run, isDue ? 0 : pause);
    }
  }

  document.addEventListener("visibilitychange", run, { signal });
  run();
  return run;
}
