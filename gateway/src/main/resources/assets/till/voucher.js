// The voucher field: says what a code takes off the amount, and redeems one that covers it all. A code that covers
// less goes with the payment. A code is stored only while a request that has it may have to be sent again.

import { call } from "./api.js";
import { keypad, nextSale, snapshot } from "./counter.js";
import { byId, write } from "./dom.js";
import { say } from "./language.js";
import { keepRedemption, news, redemption, settings, tell } from "./memory.js";
import { price, toFen, toYuan } from "./money.js";
import { newOrderNo } from "./sale.js";
import { explain } from "./view.js";

const CODE = /^[\w-][\w.:@*-]{0,63}$/;
/** A product's barcode, or a pay code that was misread. Asking about one would count as a guess. */
const OTHER_DIGITS = /^(\d{8}|\d{12,})$/;

/** The latest question: a `code` and a `spend`, the `answer` once it has come, and the `number` to redeem it under. */
let asked = null;
let openSale = null;
let lookup = null;

const currency = () => openSale?.record.currency ?? settings.currency;
const spendNow = () => openSale?.record.amount ?? toFen(snapshot().typed, currency());

export const chosenVoucher = () => byId("voucher").value.trim() || undefined;
/** What the voucher in the field is known to take off the amount. */
export const voucherOff = () => (asked?.spend === spendNow() && asked.answer?.value?.amount) || 0;
/** Resolves once the code that was last scanned is in the field, or is known to be no voucher. */
export const lookingUp = () => lookup;

const isLocked = () => Boolean(openSale) && (!openSale.takesCode || openSale.isFixed);

function voucherNotice() {
  const { value, problem, unknown } = asked?.answer ?? {};
  if (unknown) return asked.number ? { text: say("redeemUnknown"), status: "accepted", redeems: true } : {};
  if (problem) return { text: explain(problem), status: "failed" };
  if (!value) return {};
  const left = asked.spend - value.amount;
  const slots = { off: price(value.amount, currency()), left: price(left, currency()) };
  const text = left ? say("voucherOff", slots) : say("problem.voucher_covers_all");
  return { text, status: "paid", redeems: !left };
}

function draw() {
  const { text = "", status = "", redeems = false } = openSale?.record.status ? {} : voucherNotice();
  write("voucher-worth", text);
  byId("voucher-worth").dataset.status = status;
  byId("redeem").hidden = !redeems;
  byId("voucher").disabled = isLocked();
}

async function ask(question, path, more) {
  const body = { code: question.code, spend: question.spend || undefined, currency: currency(), ...more };
  question.answer = await call(path, { body });
  tell("counter");
  return question.answer.value;
}

function check(code) {
  if (asked?.number) keepRedemption(null);
  asked = code ? { code, spend: spendNow() } : null;
  draw();
  if (asked?.spend) ask(asked, "/v1/voucher-checks");
}

async function lookUp(code) {
  const question = { code, spend: spendNow() };
  const sale = openSale;
  await ask(question, "/v1/voucher-checks");
  const { value, problem } = question.answer;
  if (sale !== openSale || isLocked()) return;
  const exists = value || problem?.code.startsWith("voucher_");
  // With no answer it may be a voucher, and the sale must not go through at its full price as if it were none.
  if (problem?.code === "voucher_unknown" || (!exists && chosenVoucher())) return tell("notice", { text: say("unknownCode") });
  byId("voucher").value = code;
  check("");
  asked = question.spend ? question : { code, spend: 0 };
  tell("counter");
}

/** Takes a scan that is no pay code. Only a voucher's replaces what the field holds. */
export function offerVoucher(code, field) {
  const aimed = field === byId("voucher");
  if (aimed) field.blur();
  if (!CODE.test(code) || (OTHER_DIGITS.test(code) && !aimed)) return tell("notice", { text: say("misread") });
  if (isLocked()) return tell("notice", { text: say("voucherTooLate") });
  if (code === asked?.code && asked.number) return;
  if (aimed && !chosenVoucher()) return check((field.value = code));
  const latest = Promise.resolve(lookup)
    .then(() => lookUp(code))
    .finally(() => latest === lookup && (lookup = null));
  lookup = latest;
}

async function redeem() {
  const question = asked;
  question.number ??= newOrderNo();
  keepRedemption({ code: question.code, spend: question.spend, number: question.number, currency: currency() });
  const redeemed = await ask(question, "/v1/redemptions", { redemption_no: question.number });
  if (!question.answer.unknown) keepRedemption(null);
  if (!redeemed) return;
  if (question === asked) {
    clear();
    nextSale();
  }
  tell("notice", { text: say("redeemed", { price: price(redeemed.amount, redeemed.currency) }), status: "paid" });
}

function clear() {
  byId("voucher").value = "";
  check("");
}

function follow() {
  const left = openSale;
  openSale = snapshot().open;
  if (left !== openSale && (left || openSale.record.status)) {
    clear();
    byId("voucher").value = openSale?.record.extras?.voucher_code ?? "";
  }
  // A wrong code counts as a guess, so it is not asked about again at each digit of the amount.
  else if (asked && asked.spend !== spendNow() && asked.answer?.problem?.code !== "voucher_unknown") check(asked.code);
  else draw();
}

/** After a reload, Redeem goes under the same number again. */
export function resumeRedemption() {
  const question = redemption();
  if (!question || openSale || question.currency !== currency()) return;
  keypad.type(toYuan(question.spend, currency()));
  byId("voucher").value = question.code;
  asked = { ...question, answer: { unknown: true } };
  draw();
}

export function takeVouchers() {
  const field = byId("voucher");
  field.oninput = () => {
    check("");
    tell("counter");
  };
  field.onblur = () => asked || check(chosenVoucher());
  byId("redeem").onclick = redeem;
  news.addEventListener("counter", follow);
  news.addEventListener("settings", draw);
}
