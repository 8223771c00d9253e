// What the cashier can do: ring up an amount, take a code or show one, cancel, and turn to another sale.

import { CODE_DIGITS } from "/assets/offline/code.js";
import { call, paymentPath } from "./api.js";
import { chosenCredit, showCredit } from "./credit.js";
import { byId } from "./dom.js";
import { news, onScreen, putOnScreen, recall, remember, sales, settings, tell } from "./memory.js";
import { toFen, withKey } from "./money.js";
import { payerFields, showPayer } from "./payer.js";
import { recordOf, Sale } from "./sale.js";
import { say } from "./language.js";
import { isPayCode } from "./scans.js";
import { chosenVoucher, lookingUp, offerVoucher, voucherOff } from "./voucher.js";

/** `typed` is the amount, `armed` is whether Charge was pressed, and `code` is a pay code being keyed in by hand. */
const state = { typed: "", armed: false, code: "", sale: null };
/** The sales that this page is following, on screen or not. */
const followed = new Map();
let termsShown = false;

/** A sale that is over stays on screen until the next amount is begun. */
export const shownSale = () => (state.sale?.isOver && state.typed ? null : state.sale);
const openSale = () => (state.sale?.isOver ? null : state.sale);
const wantsCode = () => openSale()?.takesCode ?? state.armed;

export const snapshot = () => ({
  typed: state.typed,
  codeLength: state.code.length,
  wantsCode: wantsCode(),
  open: openSale(),
  sale: shownSale(),
});

function update(changes) {
  Object.assign(state, changes);
  tell("counter");
}

// An amount that was typed in one currency is not one in another.
let currency = settings.currency;
news.addEventListener("settings", () => {
  if (currency !== settings.currency) update({ typed: "", armed: false });
  currency = settings.currency;
});

const notify = (name) => tell("notice", { text: say(name) });

function onChange(sale) {
  if (sale.record.status === "accepted") followed.set(sale.record.order_no, sale);
  else followed.delete(sale.record.order_no);
  // The next customer must not pay under this one's name.
  if (sale === state.sale && sale.isOver && termsShown) showTerms(null);
  if (sale === state.sale) tell("counter");
}

/** The fields show the terms of the sale that is open, and are cleared for the next. */
function showTerms(record) {
  if (record || termsShown) showPayer(record?.extras);
  byId("subject").value = record?.subject ?? "";
  showCredit(record?.credit);
  termsShown = Boolean(record);
}

function show(sale) {
  showTerms(sale && !sale.isOver ? sale.record : null);
  if (state.sale) state.sale.onScreen = false;
  if (sale) sale.onScreen = true;
  putOnScreen(sale?.record.order_no ?? "");
  tell("notice", { text: "" });
  update({ typed: "", armed: false, code: "", sale });
}

function hasAmount() {
  if (toFen(state.typed, settings.currency) > 0) return true;
  notify(shownSale()?.phase === "paid" ? "alreadyPaid" : "amountFirst");
  return false;
}

/** A voucher that has just been scanned belongs to this sale, so the payment waits to hear of it. */
async function afterVoucher(act) {
  const { typed, sale } = state;
  if (lookingUp()) await lookingUp();
  if (typed === state.typed && sale === state.sale) act();
  else notify("scanAgain");
}

function pay(means) {
  const extras = { voucher_code: chosenVoucher(), ...payerFields(openSale()?.record.currency) };
  const shown = { extras, discounts: { voucher: voucherOff() } };
  if (!openSale()) {
    if (!hasAmount()) return;
    const subject = byId("subject").value.replace(/\p{Cc}|\p{Cs}/gu, " ").trim() || say("defaultSubject");
    const sale = Sale.ringUp(toFen(state.typed, settings.currency), subject, chosenCredit(), onChange);
    Object.assign(sale.record, shown);
    show(sale);
  }
  state.code = "";
  state.sale.pay(means, shown);
}

const refuseWhileOpen = () => notify(openSale().lostItsTerms ? "lostTerms" : openSale().phase === "qr" ? "qrIsOpen" : "locked");

export function scan(payCode) {
  afterVoucher(() => {
    if (byId("settings").open) notify("closeSettings");
    else if (openSale() && !wantsCode()) refuseWhileOpen();
    else pay({ pay_code: payCode });
  });
}

/** Takes whatever the scanner has read. A pay code with no Enter may have been cut short. */
export function read(code, { entered, doubtful, field }) {
  if (isPayCode(code) && !doubtful) return entered ? scan(code) : notify("noEnter");
  // A key is no code, but a password manager types it as fast.
  if (field?.name === "key") return field.setRangeText(code, field.selectionStart, field.selectionEnd, "end");
  if (byId("settings").open) return notify("closeSettings");
  if (!doubtful) return offerVoucher(code, field);
  update({ typed: "" });
  notify("misreadAmount");
}

export function showQr(provider) {
  afterVoucher(() => (openSale() && !openSale().takesQr ? notify("finishFirst") : pay({ provider })));
}

function mistyped() {
  update({ code: "" });
  notify("misread");
}

export function charge() {
  if (openSale() && !wantsCode()) refuseWhileOpen();
  else if (!wantsCode()) update({ armed: hasAmount() });
  else if (isPayCode(state.code)) scan(state.code);
  else if (state.code) mistyped();
  else notify("scanNow");
}

export function cancel() {
  const sale = openSale();
  if (!sale) update({ armed: false, code: "" });
  else if (sale.record.status) sale.cancel();
  else show(null);
}

/** A sale that is still open is followed from the list, and announced if it is paid. */
export const nextSale = () => show(null);

export async function turnTo(orderNo) {
  let sale = followed.get(orderNo);
  if (!sale) {
    const { value } = recall(orderNo) ? {} : await call(paymentPath(orderNo));
    const record = recall(orderNo) ?? (value && recordOf(value));
    if (!record) return notify("unreachable");
    remember(record);
    sale = new Sale(record, onChange);
    sale.resume();
  }
  show(sale);
}

export function pick(orderNo) {
  if (!openSale()) turnTo(orderNo);
  else if (openSale().record.order_no !== orderNo) notify("finishFirst");
}

/** Takes a payment from the store's feed. One that this browser knows to be paid is not announced again. */
export function hear(payment, quietly) {
  const sale = state.sale?.record.order_no === payment.order_no ? state.sale : followed.get(payment.order_no);
  if (sale) {
    sale.take(payment);
  } else if (recall(payment.order_no)?.status !== "paid") {
    remember(recordOf(payment));
    if (!quietly && !payment.iou) tell("paid", payment);
  }
}

export function hearOfIou(iou) {
  const record = recall(iou.order_no);
  const sale = followed.get(iou.order_no) ?? (record?.status === "accepted" && new Sale(record, onChange));
  if (sale) sale.decided(iou);
  if (iou.rejection) tell("notice", { text: say("iouRejected", iou), status: "failed" });
}

export function resumeSales() {
  const current = onScreen();
  for (const record of sales().filter((each) => each.status === "accepted" || each.order_no === current)) {
    const sale = new Sale(record, onChange);
    if (record.order_no === current) show(sale);
    onChange(sale);
    sale.resume();
  }
}

export const keypad = {
  /** While a code is wanted the amount is locked, and every digit belongs to the code. */
  place: () => (wantsCode() ? "code" : "amount"),
  save() {
    const { typed, code } = state;
    return () => update({ typed, code });
  },
  type(text) {
    if (byId("settings").open) return;
    if (wantsCode()) update({ code: (state.code + text).slice(0, CODE_DIGITS + 1) });
    else if (openSale()) refuseWhileOpen();
    else update({ typed: [...text].reduce((typed, key) => withKey(typed, key, settings.currency), state.typed) });
  },
  press(key) {
    if (key === "Enter") {
      charge();
    } else if (key === "Backspace") {
      update(wantsCode() ? { code: state.code.slice(0, -1) } : { typed: state.typed.slice(0, -1) });
    } else if (key === "Escape") {
      if (wantsCode()) cancel();
      else if (!openSale()) nextSale();
    }
  },
};
