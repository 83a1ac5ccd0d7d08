// What the browser keeps: choices for every tab, and each tab's own games.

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
     */
    set(key, value) {
      try {
        open().setItem(PREFIX + key, JSON.stringify(value));
      } catch {
        // The page works without it, but for reloads.
      }
    },
  };
}

export const choices = store(() => localStorage);
export const thisTab = store(() => sessionStorage);
