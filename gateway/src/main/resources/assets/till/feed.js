import { call, pause } from "./api.js";
import { hear } from "./counter.js";
import { cursor, keepCursor, settings, tell } from "./memory.js";

const WAIT_SECONDS = 25;
const PAUSE_MS = 250;
const RETRY_MS = 2000;

/** `state` is "connecting", "live" or "missing", or null for a till with no store. */
export const feed = { state: null };
let job = new AbortController();

function enter(state) {
  feed.state = state;
  tell("feed");
}

/** Follows the payments of the store in the settings, from where this tab left off, until it is called again. */
export async function followStore() {
  job.abort();
  const { signal } = (job = new AbortController());
  const { store, key } = settings;
  enter(store && key ? "connecting" : null);
  while (store && key && !signal.aborted) {
    const after = cursor(store);
    const query = after === null ? {} : { after, wait: feed.state === "live" ? WAIT_SECONDS : 0 };
    const { value, problem } = await call(`/v1/stores/${encodeURIComponent(store)}/paid`, { query, signal });
    if (signal.aborted) return;
    if (problem?.code === "not_found") return enter("missing");
    if (value) {
      value.data.forEach((payment) => hear(payment, after === null));
      keepCursor(store, value.next ?? after);
    }
    enter(value ? "live" : "connecting");
    await pause(value ? PAUSE_MS : RETRY_MS);
  }
}
