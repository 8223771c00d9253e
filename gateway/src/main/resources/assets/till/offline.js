// Keeps the till ready to lose its connection, takes IOUs while it has none, and uploads them when it is back.

import { isSigned } from "/assets/offline/code.js";
import { canWorkOffline, fetchKept, keep, keepPage } from "/assets/offline/storage.js";
import { call } from "./api.js";
import { byId, write } from "./dom.js";
import { discard, forgetExpired, noteSent, takeIou, waiting } from "./ious.js";
import { say } from "./language.js";
import { isOpen, news, sales, settings, tell } from "./memory.js";
import { price } from "./money.js";

const CONTACT_EVERY_MS = 30_000;
const RETRY_MS = 3000;
/** For a signed code at a till that is known to be offline, where a queue is waiting. */
const GLANCE_MS = 1000;
/** Fits in one request, whatever the subjects. */
const BATCH = 40;
/** How long a sale whose outcome is unknown may be the one that is being rung up again. */
const SAME_SALE_MS = 5 * 60_000;

/** Whether the gateway answered when it was last asked. */
let connected = true;
/** A page that opened with no connection came from the stored copy, whose list of files may be out of date. */
let pageToKeep = true;
let uploading = false;
let timer;

/** Asks for the terms. It changes nothing at the gateway, so no outcome is left unknown if it goes unanswered. */
async function contact(patienceMs) {
  const askedAt = Date.now();
  const { value, problem } = await call("/v1/offline-terms", { patienceMs, quiet: true });
  connected = Boolean(value || (problem && problem.status < 500));
  if (value) await keep("terms", { ...value, skewMs: Date.parse(value.now) - (askedAt + Date.now()) / 2 });
  if (problem?.status === 401) await keep("terms", null);
  return value;
}

/** Whether a sale that has sent nothing must first find out if the gateway is there. */
export const mayBeOffline = (means) => canWorkOffline && (!connected || isSigned(means.pay_code ?? ""));

/** Resolves to `{online}` if the sale is to be sent as usual, to `{}` once it is an IOU, or to `{problem}`. */
export async function tryOffline(record, means) {
  const signed = isSigned(means.pay_code ?? "");
  try {
    await contact(signed && !connected ? GLANCE_MS : undefined);
    if (connected && signed) await noteSent(means.pay_code);
    if (connected) return { online: true };
    const problem = signed ? await accept(record, means) : { code: "offline_only" };
    return typeof problem === "string" ? { problem: { code: problem } } : { problem };
  } catch {
    return { problem: { code: "not_stored" } };
  } finally {
    keepInTouch(RETRY_MS);
    draw();
  }
}

async function accept(record, { pay_code, voucher_code, another_sale }) {
  const terms = await fetchKept("terms");
  if (!terms) return "offline_too_long";
  if (voucher_code) return "offline_voucher";
  if (record.credit) return "credit_needs_alipay";
  const unknown = sales().find((other) => isOpen(other) && other.amount === record.amount && Date.now() - other.at < SAME_SALE_MS);
  if (unknown && !another_sale) return { code: "sale_open", order_no: unknown.order_no };
  return takeIou(record, pay_code, terms);
}

/** An IOU is dropped only on the gateway's word about it. False if the rest had better wait. */
async function send(ious) {
  const { value, problem } = await call("/v1/ious", { body: { ious }, quiet: true });
  if (value) {
    value.data.forEach((iou) => tell("iou-decided", iou));
    await discard(value.data.map((iou) => iou.order_no));
    return true;
  }
  // One that cannot be read must not hold up the others.
  if (problem?.status !== 400) return false;
  for (const iou of ious.length > 1 ? ious : []) await send([iou]);
  return true;
}

async function upload() {
  if (uploading) return;
  uploading = true;
  try {
    const all = await waiting();
    while (all.length > 0 && (await send(all.splice(0, BATCH))));
  } finally {
    uploading = false;
  }
}

async function draw() {
  const ious = await waiting();
  const totals = Object.entries(Object.groupBy(ious, (iou) => iou.currency))
    .map(([currency, same]) => price(same.reduce((total, { amount }) => total + amount, 0), currency));
  const words = [!connected && say("noConnection"), ious.length > 0 && say("iousWaiting", { count: ious.length, total: totals.join(" + ") })];
  write("offline", words.filter(Boolean).join(" "));
  byId("offline").hidden = !words.some(Boolean);
  return ious.length;
}

async function round() {
  keepInTouch(CONTACT_EVERY_MS);
  const terms = settings.key && (await contact());
  if (terms) await upload();
  if ((await draw()) > 0 || !connected) keepInTouch(RETRY_MS);
  if (!connected) pageToKeep = false;
  if (terms && pageToKeep) {
    pageToKeep = false;
    await forgetExpired(Date.parse(terms.now));
    navigator.storage.persist();
    pageToKeep = !(await keepPage());
    document.body.toggleAttribute("data-offline-ready", !pageToKeep);
  }
}

function keepInTouch(afterMs) {
  clearTimeout(timer);
  timer = setTimeout(round, afterMs);
}

export function prepareForOffline() {
  if (!canWorkOffline) return;
  news.addEventListener("settings", () => keepInTouch(0));
  for (const change of ["online", "offline"]) addEventListener(change, () => keepInTouch(0));
}
