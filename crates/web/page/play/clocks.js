// The clocks between two words from the server.

const TICK_MILLISECONDS = 100;
const SHORT_SECONDS = 10;

/** @param {number} seconds */
function clockText(seconds) {
  if (seconds < SHORT_SECONDS) return `0:0${(Math.floor(seconds * 10) / 10).toFixed(1)}`;
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/**
 * @param {HTMLElement[]} faces
 * @param {() => unknown} onZero the server decides who has lost
 * @param {AbortSignal} signal
 */
export function createClocks(faces, onZero, signal) {
  /** @type {PlayClocks | null} */
  let clocks = null;
  let since = 0;

  /** @returns {PlayClocks | null} */
  function read() {
    if (!clocks || clocks.running === null) return clocks;
    /** @type {Pair<number>} */
    const left = [...clocks.left];
    left[clocks.running] = Math.max(0, left[clocks.running] - (performance.now() - since) / 1000);
    return { ...clocks, left };
  }

  function tick() {
    const now = read();
    faces.forEach((face, side) => {
      face.hidden = !now;
      if (!now) return;
      face.textContent = clockText(now.left[side]);
      face.classList.toggle("running", now.running === side);
      if (now.running === side && now.left[side] === 0) {
        clocks = { ...now, running: null };
        onZero();
      }
    });
  }
  const timer = setInterval(tick, TICK_MILLISECONDS);
  signal.addEventListener("abort", () => clearInterval(timer));

  return {
    read,
    /** @param {PlayClocks | null} latest */
    set(latest) {
      clocks = latest;
      since = performance.now();
      tick();
    },
  };
}
