import { say } from "./texts.js";

/** The key lasts as long as the tab. */
export const key = {
  get: () => sessionStorage.getItem("payonce.bills.key"),
  set: (value) => sessionStorage.setItem("payonce.bills.key", value),
  forget: () => sessionStorage.removeItem("payonce.bills.key"),
};

/** Posts if there is a body. Whatever goes wrong is thrown in words that are fit to show. */
export async function call(path, query = {}, body = undefined) {
  const search = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  const response = await fetch(search ? `${path}?${search}` : path, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${key.get()}` },
    body,
  }).catch(() => null);
  if (response?.ok) return response;
  if (response?.status === 401) key.forget();
  const problem = await response?.json().catch(() => null);
  throw new Error(problem?.detail ? say("refused", problem) : say("noAnswer"));
}
