// What the browser keeps: choices and studies for every tab, and each tab's own games.

const PREFIX = "tetrarch.1.";

/** @param {() => Storage} open which throws where storage is forbidden */
function store(open) {
  return {
    /**
     * @param {string} key
     * @returns {any}
     */
    get(key) {
      try {
        return JSON.parse(open().getItem(PREFIX + key) ?? "null");
      } catch {
        return null;
      }
    },
    /**
     * @param {string} key
     * @param {unknown} value
     * @returns {boolean} false if the storage is full or forbidden
     */
    set(key, value) {
      try {
        open().setItem(PREFIX + key, JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
    /** @param {string} key */
    remove(key) {
      try {
        open().removeItem(PREFIX + key);
      } catch {
        // Then nothing was stored.
      }
    },
    /**
     * The rest of each key that has this beginning.
     * @param {string} beginning
     */
    keysAfter(beginning) {
      const whole = PREFIX + beginning;
      try {
        const keys = Object.keys(open()).filter((key) => key.startsWith(whole));
        return keys.map((key) => key.slice(whole.length));
      } catch {
        return [];
      }
    },
    /**
     * Hears when another tab changes a key that has this beginning, or clears all.
     * @param {string} beginning
     * @param {() => unknown} listener
     * @param {AbortSignal} signal
     */
    watch(beginning, listener, signal) {
      /** @param {StorageEvent} event */
      const onChange = ({ key }) => (key === null || key.startsWith(PREFIX + beginning)) && listener();
      addEventListener("storage", onChange, { signal });
    },
  };
}

export const choices = store(() => localStorage);
export const thisTab = store(() => sessionStorage);
