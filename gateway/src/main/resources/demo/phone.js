// The demo's pretend phone. The till knows nothing of it: it only hands the till a code, as a scanner would.

import "./texts.js";
import { call } from "/assets/till/api.js";
import { scan, shownSale, snapshot } from "/assets/till/counter.js";
import { byId, element } from "/assets/till/dom.js";
import { say, translate } from "/assets/till/language.js";
import { configure, news, settings, tell } from "/assets/till/memory.js";
import { toFen } from "/assets/till/money.js";
import { payerFields } from "/assets/till/payer.js";
import { newOrderNo } from "/assets/till/sale.js";
import { TEXTS } from "/assets/till/texts.js";
import { chosenVoucher } from "/assets/till/voucher.js";
import { buildClock, drawClock, readClock } from "./clock.js";
import { drawDay, endDay, followDay, refreshDay } from "./dayend.js";
import { cut, isCut, reconnect, signedCode } from "./offline.js";
import { drawStory, followStory } from "./story.js";

const STORE = "demo";
const MILK_TEA_FEN = 1850;

let wallet = "wechat";
let subscribed = false;

const worded = (tag, text, attributes = {}) => element(tag, { "data-text": text, ...attributes });
const shownQr = () => (shownSale()?.phase === "qr" ? shownSale().payment : null);

function choices(id) {
  const names = Object.keys(TEXTS).filter((name) => name.startsWith(`${id}.`));
  return element("select", { id, class: "field" }, ...names.map((name) => worded("option", name, { value: name.split(".")[1] })));
}

function build() {
  const wallets = ["wechat", "alipay", "unionpay", "wallet"].map((name) => worded("button", `wallet.${name}`, { value: name }));
  const books = ["charged", "couponed", "returned"].flatMap((side) => [worded("dt", side), element("dd", { id: side })]);
  const screen = element(
    "div",
    { id: "screen" },
    element("div", { id: "wallets" }, ...wallets),
    element(
      "div",
      { id: "ticket" },
      element("div", { id: "bars" }),
      worded("button", "openCard", { id: "card", class: "button" }),
      element("button", { id: "network", class: "button" }),
      element("label", { id: "script" }, worded("span", "whatHappens", { class: "caption" }), choices("behaviour"), choices("callback")),
      element("button", { id: "present", class: "button primary" }),
    ),
    element("div", { id: "books" }, worded("h3", "bankBooks", { class: "caption" }), element("dl", {}, ...books)),
    element("footer", {}, worded("button", "openCheckout", { id: "checkout" }), worded("button", "openSticker", { id: "sticker" })),
  );
  document.querySelector("main").append(
    element("aside", { id: "phone" }, screen, worded("h2", "phone", { class: "caption" })),
    element(
      "section",
      { id: "day", class: "card" },
      element("ol", { id: "facts" }),
      element("div", { id: "night", role: "status" }),
      worded("button", "endDay", { id: "end-day", class: "button primary" }),
    ),
    buildClock(),
    element("section", { id: "timeline", class: "card" }),
  );
}

function draw() {
  const qr = shownQr();
  byId("phone").dataset.provider = qr?.provider ?? wallet;
  byId("bars").classList.toggle("camera", Boolean(qr));
  for (const button of byId("wallets").children) button.ariaPressed = button.value === byId("phone").dataset.provider;
  // The store card is the gateway's own, so there is no bank behind it, and nothing to go wrong on the way.
  const card = byId("phone").dataset.provider === "wallet";
  byId("card").hidden = !card || isCut();
  byId("network").hidden = !card && !isCut();
  byId("network").textContent = say(isCut() ? "reconnect" : "cutNetwork");
  byId("script").hidden = byId("books").hidden = card;
  byId("behaviour").hidden = Boolean(qr);
  byId("callback").hidden = !qr;
  byId("present").textContent = say(qr ? "scanQr" : "showCode");
  if (shownSale()) follow(shownSale().payment);
}

function follow(payment) {
  followDay(payment);
  followStory(payment);
}

/** The first use also gives the shop a webhook endpoint, so that the last lane has something to show. */
async function ask(path, body) {
  subscribed ||= Boolean((await call("/demo/webhooks", { body: {} })).value);
  const { value } = await call(path, { body });
  if (!value) tell("notice", { text: say("phoneFailed") });
  return value;
}

async function switchNetwork() {
  const card = isCut() ? reconnect() : await ask("/demo/card", {});
  if (card) await cut(card.url).catch(({ message }) => tell("notice", { text: message }));
  draw();
}

async function presentCard() {
  if (isCut()) return scan(await signedCode());
  const qr = shownQr();
  const withOrder = ({ url }) => `${url}&${new URL(qr.qr_code).hash.slice(1)}`;
  if (qr) return openWindow(withOrder, "/demo/card", {});
  const code = await ask("/demo/card", {});
  if (code) scan(code.pay_code);
}

async function present() {
  if (byId("phone").dataset.provider === "wallet") return presentCard();
  if (shownQr()) return ask("/demo/scans", { qr_code: shownQr().qr_code, callback: byId("callback").value });
  const code = await ask("/demo/pay-codes", { provider: wallet, behaviour: byId("behaviour").value });
  if (code) scan(code.pay_code);
}

/** Opens a payer's page, and has the till listen to the store so that it announces the payment. */
async function openWindow(address, path, body) {
  // A browser allows a new window only during the click.
  const tab = open("", "_blank", "width=420,height=820");
  const answer = await ask(path, body);
  if (!answer) return tab?.close();
  if (settings.store !== STORE) configure({ store: STORE });
  tab?.location.assign(address(answer));
}

function orderOnline() {
  const { currency } = settings;
  const amount = toFen(snapshot().typed, currency) || MILK_TEA_FEN;
  const order = { order_no: newOrderNo(), amount, currency, subject: say("onlineOrder"), store: STORE, voucher_code: chosenVoucher(), ...payerFields() };
  openWindow((payment) => payment.checkout_url, "/v1/payments", order);
}

build();
byId("wallets").onclick = ({ target }) => {
  wallet = target.value ?? wallet;
  draw();
};
byId("present").onclick = present;
byId("card").onclick = () => openWindow((card) => card.url, "/demo/card", {});
byId("network").onclick = switchNetwork;
byId("end-day").onclick = endDay;
byId("checkout").onclick = orderOnline;
byId("sticker").onclick = () => openWindow((store) => store.code_url, `/v1/stores/${STORE}`);
news.addEventListener("counter", draw);
news.addEventListener("paid", ({ detail }) => snapshot().open || follow(detail));
news.addEventListener("settings", drawStory);
news.addEventListener("settings", drawDay);
news.addEventListener("settings", drawClock);
news.addEventListener("settings", readClock);
news.addEventListener("clock", refreshDay);
// The till asks for its offline terms again when it comes online, and with them learns the time.
news.addEventListener("clock", () => dispatchEvent(new Event("online")));
translate();
draw();
drawClock();
readClock();
drawDay();
drawStory();
