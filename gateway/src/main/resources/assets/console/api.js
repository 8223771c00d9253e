import { explain } from "./refusals.js";
import { session } from "./session.js";

const PATIENCE_MS = 20_000;
const replays = new WeakSet();

/** A refusal or a failure, with the problem's own fields, in words that are fit to show. */
export class Problem extends Error {
  constructor(problem) {
    super(explain(problem));
    Object.assign(this, problem);
    this.unknown = problem.code === "no_answer" || problem.code === "outcome_unknown";
  }
}

export function withQuery(path, query = {}) {
  const search = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value != null && value !== "")));
  return search ? `${path}?${search}` : path;
}

async function call(method, path, body, headers, patienceMs) {
  const response = await fetch(path, {
    method,
    headers: {
      "PayOnce-CSRF": session.user?.csrf ?? "none",
      ...(session.merchant && { "PayOnce-Merchant": session.merchant.id }),
      ...(session.alert && { "PayOnce-Alert": session.alert.id }),
      ...headers,
    },
    body: body?.constructor === Object ? JSON.stringify(body) : body,
    signal: patienceMs && AbortSignal.timeout(patienceMs),
  }).catch(() => null);
  if (response?.ok) return response;
  const problem = await response?.json().catch(() => null);
  if (problem?.code === "unauthenticated" && session.user) location.reload();
  throw new Problem(problem?.code ? problem : { code: "no_answer" });
}

/** `body` is an object for JSON, or else text or a file, which is sent as it is. A file may take any time. */
export async function send(method, path, body, headers) {
  const response = await call(method, path, body, headers, body instanceof File ? undefined : PATIENCE_MS);
  if (response.status === 204) return null;
  const result = await response.json().catch(() => {
    throw new Problem({ code: "no_answer" });
  });
  if (response.headers.has("Idempotent-Replayed")) replays.add(result);
  return result;
}

/** Whether this result of `send` was there before the call, which then changed nothing. */
export const isReplay = (result) => replays.has(result);

export const get = (path, query) => send("GET", withQuery(path, query));
export const post = (path, body) => send("POST", path, body);

/** A tag for a path whose parts come from outside: path`/v1/payments/${number}`. */
export const path = (texts, ...parts) => String.raw(texts, ...parts.map((part) => encodeURIComponent(part).replace(/%(3A|40)/g, decodeURIComponent)));

/** An address for the answer that an `img` or a link can use, since neither can send the session's header. */
export const blobUrl = async (path, query) => URL.createObjectURL(await (await call("GET", withQuery(path, query))).blob());

export async function download(name, path, query) {
  const href = await blobUrl(path, query);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
