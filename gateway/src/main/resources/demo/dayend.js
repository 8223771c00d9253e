// Ends the day at one press, and shows the latest payment go from accepted to paid to settled.

import { call, paymentPath } from "/assets/till/api.js";
import { byId, element } from "/assets/till/dom.js";
import { locale, say } from "/assets/till/language.js";
import { settings } from "/assets/till/memory.js";
import { price } from "/assets/till/money.js";

const PATIENCE_MS = 120_000;
const REPORT = "/demo/reports/daily";

let payment = null;
/** The last answer to the button, or the name of the text that stands in for it. */
let night = "dayOpen";
let reports = [];

const note = (text) => element("p", { class: "muted" }, text);

function fact(name) {
  const at = payment?.[`${name}_at`];
  const time = at ? new Date(at).toLocaleTimeString(locale(), { timeZone: "Asia/Shanghai" }) : "—";
  const attributes = { id: `fact-${name}`, "data-status": at ? "paid" : "closed" };
  return element("li", attributes, element("b", {}, say(`fact.${name}`)), element("time", {}, time));
}

function sum({ provider, arrangement, currency, gross, refunds, fees, net }) {
  const signed = (minor) => (minor < 0 ? "−" : "") + price(Math.abs(minor), currency);
  const paidBy = provider ? say(`wallet.${provider}`) : say(arrangement === "remitted" ? "remittance" : "payout");
  const working = say("working", { paidBy, takings: signed(gross - refunds), fees: signed(fees) });
  return element("p", { class: "sum" }, `${working} `, element("b", {}, signed(net)));
}

function outcome() {
  if (night === "dayOpen" && payment?.settled_at) return [note(say("daySettled"))];
  if (typeof night === "string") return [note(say(night))];
  const links = reports.map(({ date, url }) =>
    element("a", { href: url, download: `daily-report-${date}.xlsx` }, say("dailyReport", { date })),
  );
  const sums = night.settlements.length ? night.settlements.map(sum) : [note(say("nothingToSettle"))];
  return [...sums, ...night.outstanding.map(({ reason }) => note(reason)), ...links];
}

export function drawDay() {
  byId("facts").replaceChildren(...["accepted", "paid", "settled"].map(fact));
  byId("night").replaceChildren(...outcome());
  byId("end-day").disabled = night === "dayEnding";
}

export function followDay(latest) {
  // The till's own copy of a payment stops changing once it is paid.
  if (payment?.settled_at && latest?.order_no === payment.order_no) return;
  payment = latest;
  drawDay();
}

/** A link cannot carry the key, so the file is fetched first. */
async function fetchReport(date) {
  const query = { date, format: "xlsx", language: settings.language };
  const { value } = await call(REPORT, { query, read: "blob", patienceMs: PATIENCE_MS });
  return value ? [{ date, url: URL.createObjectURL(value) }] : [];
}

export async function refreshDay() {
  const { value: latest } = payment ? await call(paymentPath(payment.order_no)) : {};
  // The till may have learnt the outcome while this answer was on its way.
  if (latest && latest.order_no === payment?.order_no && (latest.paid_at || !payment.paid_at)) payment = latest;
  drawDay();
}

export async function endDay() {
  night = "dayEnding";
  drawDay();
  const { value } = await call("/demo/day-ends", { body: {}, patienceMs: PATIENCE_MS });
  reports.forEach(({ url }) => URL.revokeObjectURL(url));
  reports = (await Promise.all((value?.days_with_trades ?? []).map(fetchReport))).flat();
  await refreshDay();
  night = value ?? "dayFailed";
  drawDay();
}
