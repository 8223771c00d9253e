// The choice of Huabei instalments, or of no credit at all, for the next sale.

import { byId, element } from "./dom.js";
import { say } from "./language.js";

const PLANS = [3, 6, 12].flatMap((instalments) => ["payer", "merchant"].map((fee_borne_by) => ({ instalments, fee_borne_by })));

export function drawCredit() {
  const choice = (terms, text) => element("option", { value: terms ? JSON.stringify(terms) : "" }, text);
  const chosen = byId("credit").value;
  byId("credit").replaceChildren(
    choice(null, say("anyFunds")),
    choice({ forbidden: true }, say("noCredit")),
    ...PLANS.map((plan) => choice(plan, say(`instalments.${plan.fee_borne_by}`, plan))),
  );
  byId("credit").value = chosen;
}

/** The terms that are chosen, if any. They are for one sale only. */
export const chosenCredit = () => (byId("credit").value ? JSON.parse(byId("credit").value) : undefined);

/** With no terms it clears the choice. */
export function showCredit(terms) {
  const same = (value) => Object.entries(JSON.parse(value)).every(([name, each]) => terms?.[name] === each);
  byId("credit").value = [...byId("credit").options].find(({ value }) => value && same(value))?.value ?? "";
}

/** How the payer paid, such as "Credit line × 3 + Coupon". */
export const describeFunding = (funding = []) =>
  funding
    .filter(({ source }) => source !== "other")
    .map(({ source, instalments }) => say(`fund.${source}`) + (instalments ? ` × ${instalments}` : ""))
    .join(" + ");
