// A replay as a site or a saved diagnosis holds it.

/**
 * @param {string} packed base64 of gzip of JSON
 * @returns {Promise<Replay>}
 */
export async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (mark) => mark.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  /** @type {Replay<string>} */
  const sent = await new Response(stream).json();
  return { ...sent, turns: sent.turns.map((turn) => JSON.parse(turn)) };
}
