// Who pays, where the price is not in yuan. This browser stores it only until the gateway has recorded the sale.

import { byId } from "./dom.js";
import { settings } from "./memory.js";
import { YUAN } from "./money.js";

const FIELDS = ["payer-name", "payer-country", "payer-ref"];

/** The fields that a payment's request gains. */
export function payerFields(currency = settings.currency) {
  const [name, country, ref] = FIELDS.map((id) => byId(id).value.trim() || undefined);
  if (currency === YUAN) return {};
  return { payer_ref: ref, payer: name || country ? { name, country: country?.toUpperCase() } : undefined };
}

/** With no fields it clears them. */
export function showPayer({ payer, payer_ref } = {}) {
  [payer?.name, payer?.country, payer_ref].forEach((text, index) => (byId(FIELDS[index]).value = text ?? ""));
}

/** They stay open to correction until the gateway has recorded the sale. */
export function drawPayer(open) {
  byId("payer").hidden = ((open?.record ?? settings).currency ?? YUAN) === YUAN;
  byId("payer").disabled = Boolean(open?.record.status);
}
