// The pretend phone's card with the network cut. The cut is pretend: this page's calls fail as they would without one.
// The key, the certificate, the code and all that the till then does are real.

import { newKey, randomDigits, sign } from "/assets/offline/code.js";
import { fetchKept, keep } from "/assets/offline/storage.js";
import { demoNow } from "./clock.js";

const NAME = "demo device";
const connectedFetch = fetch;

let device = null;

export const isCut = () => fetch !== connectedFetch;
export const signedCode = () => sign(device.privateKey, device.certificate, demoNow());

/** Enrols through the card's link, as its page does, unless an earlier device can still pay. */
async function enrol(link) {
  const headers = { Authorization: `Bearer ${new URL(link).hash.replace("#card=", "")}` };
  const ask = async (path, options) => (await fetch(`/wallet/devices${path}`, { headers, ...options })).json();
  const kept = await fetchKept(NAME);
  if (kept && (await ask(`/${kept.device_no}`)).device?.status === "active") return kept;
  const { privateKey, publicKey } = await newKey();
  const body = JSON.stringify({ device_no: randomDigits(12), public_key: publicKey });
  const { device_no, certificate, detail } = await ask("", { method: "POST", body });
  if (!certificate) throw new Error(detail);
  await keep(NAME, { device_no, certificate, privateKey });
  return { certificate, privateKey };
}

export async function cut(link) {
  device = await enrol(link);
  window.fetch = () => Promise.reject(new TypeError("The network is cut."));
  dispatchEvent(new Event("offline"));
}

export function reconnect() {
  window.fetch = connectedFetch;
  dispatchEvent(new Event("online"));
}
