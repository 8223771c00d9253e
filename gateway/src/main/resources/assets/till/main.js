// Wires the page. Start reading at counter.js, then sale.js.

import { PROVIDER_TITLES } from "../providers.js";
import * as counter from "./counter.js";
import { drawCredit } from "./credit.js";
import { describeDiscounts, learnDiscounts, net } from "./discounts.js";
import { byId, element } from "./dom.js";
import { followStore } from "./feed.js";
import { say, translate } from "./language.js";
import { followLevel } from "./level.js";
import { configure, news, settings } from "./memory.js";
import { price } from "./money.js";
import { prepareForOffline } from "./offline.js";
import { recordOf } from "./sale.js";
import { setUp } from "./settings.js";
import { announce, wake } from "./sound.js";
import { describe, drawCounter, drawHeader, drawNotice, drawSales } from "./view.js";
import { resumeRedemption, takeVouchers } from "./voucher.js";
import { listen } from "./wedge.js";

const on = (name, listener) => news.addEventListener(name, (event) => listener(event.detail));

function onButton(id, listener) {
  byId(id).onclick = ({ target }) => target.closest("button") && listener(target.closest("button"));
}

const qrButton = (name) => element("button", { class: "button", "data-provider": name, "data-text": name });
byId("providers").append(...[...Object.keys(PROVIDER_TITLES), "wallet"].map(qrButton));

// First, so that the counter is drawn with the voucher of the sale that is now on it.
takeVouchers();
on("settings", () => {
  translate();
  drawCredit();
  drawCounter();
  drawSales();
  followStore();
  learnDiscounts();
});
on("counter", drawCounter);
on("sales", drawSales);
on("feed", drawHeader);
on("sound", drawHeader);
on("notice", drawNotice);
on("iou-decided", counter.hearOfIou);
on("paid", (payment) => {
  const record = recordOf(payment);
  announce(record);
  if (record.order_no === counter.shownSale()?.record.order_no) return;
  const what = [describeDiscounts(record), describe(record)].filter(Boolean).join(" · ");
  const slots = { price: price(net(record), record.currency), provider: say(record.provider), what };
  drawNotice({ text: say("received", slots), status: "paid" });
});

onButton("pad", ({ value }) => (value.length === 1 ? counter.keypad.type(value) : counter.keypad.press(value)));
onButton("providers", ({ dataset }) => counter.showQr(dataset.provider));
onButton("sales", ({ value }) => counter.pick(value));
onButton("charge", counter.charge);
onButton("cancel", counter.cancel);
onButton("next", counter.nextSale);
onButton("aside", counter.nextSale);
onButton("another", () => counter.shownSale().insist());
onButton("show-other", () => counter.turnTo(counter.shownSale().problem.order_no));
onButton("language", () => configure({ language: settings.language === "zh" ? "en" : "zh" }));

addEventListener("keydown", wake, true);
addEventListener("click", wake, true);
// A button that kept the focus after a click would be pressed again by the next Enter.
addEventListener("click", ({ detail, target }) => detail > 0 && target.closest("button")?.blur());
// The buttons under a sale change as it moves on, so the second half of a double click would land on another.
byId("actions").addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);

listen(counter.keypad, counter.read);
followLevel();
prepareForOffline();
setUp();
counter.resumeSales();
resumeRedemption();
