import { element } from "../till/dom.js";
import { price } from "../till/money.js";
import { locale, say } from "./texts.js";

const money = (fen) => (fen === null ? "" : (fen < 0 ? "−" : "") + price(Math.abs(fen)));
const account = (item) => (item.provider ? `${say(`provider.${item.provider}`)} ${item.account}` : "");

function age(seconds) {
  const [unit, length] = seconds >= 172800 ? ["day", 86400] : seconds >= 3600 ? ["hour", 3600] : ["minute", 60];
  return new Intl.NumberFormat(locale(), { style: "unit", unit }).format(Math.floor(seconds / length));
}

/** Each column is its heading, its cell, and whether it holds figures. */
export const BILL_COLUMNS = [
  ["date", (bill) => bill.date],
  ["account", account],
  ["kind", (bill) => say(`bill.${bill.kind}`)],
  ["rows", (bill) => bill.rows, true],
  ["payments", (bill) => money(bill.payments_total), true],
  ["refunds", (bill) => money(bill.refunds_total), true],
  ["fees", (bill) => money(bill.fees), true],
  ["differing", (bill) => bill.differing, true],
];

export const DISCREPANCY_COLUMNS = [
  ["kind", (found) => say(`kind.${found.kind}`)],
  ["account", account],
  ["order", (found) => found.order_no ?? found.number],
  ["ours", (found) => money(found.our_amount), true],
  ["theirs", (found) => money(found.their_amount), true],
  ["difference", (found) => money(found.difference), true],
  ["age", (found) => age(found.age_seconds), true],
  ["owner", (found) => found.owner],
];

export function button(text, action) {
  const node = element("button", { class: "button", type: "button" }, say(text));
  node.onclick = action;
  return node;
}

export function table(columns, items, control) {
  if (items.length === 0) return element("p", { class: "muted" }, say("none"));
  const row = (tag, content, last) =>
    element("tr", {}, ...columns.map((column) => element(tag, column[2] ? { class: "figure" } : {}, content(column) ?? "")),
      element("td", { class: "figure" }, last));
  return element("table", {},
    element("thead", {}, row("th", ([heading]) => say(heading), "")),
    element("tbody", {}, ...items.map((item) => row("td", ([, cell]) => cell(item), control(item)))));
}

/** All that is known of a discrepancy, as terms and their values. */
export function facts(found) {
  const when = (time) => new Date(time).toLocaleString(locale(), { dateStyle: "short", timeStyle: "short" });
  const decided = found.outcome && [found.resolved_by, say(`outcome.${found.outcome}`), found.reason];
  return [
    ...DISCREPANCY_COLUMNS.slice(1).map(([heading, cell]) => [say(heading), cell(found)]),
    [say("number"), found.order_no && found.number],
    [say("detail"), found.detail],
    ...found.notes.map((note) => [when(note.written_at), `${note.author}: ${note.text ?? `→ ${note.owner}`}`]),
    [decided && when(found.resolved_at), decided?.filter(Boolean).join(" · ")],
  ]
    .filter(([, value]) => value)
    .flatMap(([term, value]) => [element("dt", {}, term), element("dd", {}, value)]);
}
