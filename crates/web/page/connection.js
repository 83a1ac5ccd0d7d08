// Calls to the server, over one socket that mends itself.

import { provenToken } from "./token.js";

const RETRY_MILLISECONDS = 1500;

/** Something that the person should be told. */
export class Refusal extends Error {}

/** The end of a call that nobody waits for any more. */
export class Abandoned extends Error {}

/** @typedef {{signal?: AbortSignal, onUpdate?: (update: any) => void}} Options */

/** @type {Map<number, (answer: {update?: unknown, result?: unknown, error?: string} | null) => void>} */
const pending = new Map();
/** @type {WebSocket | undefined} */
let socket;
let lastId = 0;

/**
 * @param {() => unknown} onOpen
 * @param {(reason: string) => unknown} onLoss
 */
export async function connect(onOpen, onLoss) {
  const retry = (/** @type {string} */ reason) => {
    onLoss(reason);
    setTimeout(() => connect(onOpen, onLoss), RETRY_MILLISECONDS);
  };
  const token = await provenToken();
  if (token === null) return retry("");
  socket = new WebSocket(`ws://${location.host}/socket?token=${token}`);
  socket.addEventListener("open", onOpen);
  socket.addEventListener("message", ({ data }) => {
    const answer = JSON.parse(data);
    pending.get(answer.id)?.(answer);
  });
  socket.addEventListener("close", ({ reason }) => {
    pending.forEach((settle) => settle(null));
    retry(reason);
  });
}

/**
 * Settles when the server has finished the call, even one that `signal` has cancelled.
 * @param {string} name
 * @param {object} parameters
 * @param {Options} options
 * @returns {Promise<any>}
 */
export function call(name, parameters = {}, { signal, onUpdate } = {}) {
  const [id, line] = [++lastId, socket];
  if (signal?.aborted || line?.readyState !== WebSocket.OPEN) return Promise.reject(new Abandoned());
  const cancel = () => line.send(JSON.stringify({ id, call: "cancel" }));
  signal?.addEventListener("abort", cancel);
  line.send(JSON.stringify({ id, call: name, with: parameters }));
  return new Promise((resolve, reject) => {
    pending.set(id, (answer) => {
      if (answer && "update" in answer) return signal?.aborted || onUpdate?.(answer.update);
      pending.delete(id);
      signal?.removeEventListener("abort", cancel);
      if (!answer || signal?.aborted) reject(new Abandoned());
      else if (answer.error !== undefined) reject(new Refusal(answer.error));
      else resolve(answer.result);
    });
  });
}

/** Calls of which only the latest matters. Each waits until the one before has been stopped. */
export class Lane {
  #latest = new AbortController();
  /** @type {Promise<unknown>} */
  #idle = Promise.resolve();

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.signal = signal;
  }

  cancel() {
    this.#latest.abort();
  }

  /**
   * @param {string} name
   * @param {object} parameters
   * @param {Options["onUpdate"]} [onUpdate]
   */
  call(name, parameters, onUpdate) {
    this.cancel();
    this.#latest = new AbortController();
    const signal = AbortSignal.any([this.signal, this.#latest.signal]);
    const answer = this.#idle.then(() => call(name, parameters, { signal, onUpdate }));
    this.#idle = answer.catch(() => {});
    return answer;
  }
}
