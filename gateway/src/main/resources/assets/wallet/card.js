import { byId, element, write } from "/assets/till/dom.js";
import { price } from "/assets/till/money.js";
import { reason, say } from "./language.js";

export function drawCard(card) {
  write("merchant", card.merchant);
  write("account", card.account_no);
  write("balance", price(card.balance, card.currency));
  const figures = ["bonus", "held", "credit_used", "credit_limit"].filter((name) => card[name] > 0);
  const figure = (name) => element("div", {}, element("dt", {}, say(name)), element("dd", { id: name }, price(card[name], card.currency)));
  byId("figures").replaceChildren(...figures.map(figure));
  byId("warning").hidden = !card.barred;
  byId("pay").hidden = Boolean(card.barred);
  if (card.barred) write("warning", reason(card.barred));
}
