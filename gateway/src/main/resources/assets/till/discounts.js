// What comes off a sale's price, and so what the shop receives. Both parts are in the price's currency.

import { call, paymentPath } from "./api.js";
import { say } from "./language.js";
import { recall, remember, sales, SALES_LISTED, settings } from "./memory.js";
import { price } from "./money.js";

/** The shop is paid for a provider's coupon, but not for its own. This is in the payer's currency. */
export const waived = ({ funding }) =>
  funding.filter(({ source }) => source === "merchant_coupon").reduce((sum, { amount }) => sum + (amount ?? 0), 0);

export function discountsOf(payment) {
  const voucher = payment.voucher?.amount ?? 0;
  return { voucher, coupon: Number((BigInt(payment.amount - voucher) * BigInt(waived(payment))) / BigInt(payment.payer_amount)) };
}

/** What was received, or is still to be paid. */
export const net = ({ amount, discounts }) => amount - (discounts?.voucher ?? 0) - (discounts?.coupon ?? 0);

/** Such as "Price ¥50.00 · Voucher −¥10.00", or nothing if nothing came off. */
export function describeDiscounts({ amount, currency, discounts = {} }) {
  const parts = ["voucher", "coupon"].filter((kind) => discounts[kind]).map((kind) => say(`off.${kind}`, { off: price(discounts[kind], currency) }));
  return parts.length ? [say("listPrice", { price: price(amount, currency) }), ...parts].join(" · ") : "";
}

/** A till of release 0.1.0 remembered only the price. */
export const lacksDiscounts = ({ status, discounts, iou }) => status === "paid" && !discounts && !iou;

export async function learnDiscounts() {
  for (const { order_no } of settings.key ? sales().slice(0, SALES_LISTED).filter(lacksDiscounts) : []) {
    const { value, unknown } = await call(paymentPath(order_no), { quiet: true });
    if (unknown) return;
    if (value && recall(order_no)) remember({ ...recall(order_no), discounts: discountsOf(value) });
  }
}
