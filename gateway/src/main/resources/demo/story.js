// Follows the latest payment's log and the sandbox's books, and draws both.

import { swimlanes } from "/assets/swimlanes/swimlanes.js";
import { call, pause, paymentPath } from "/assets/till/api.js";
import { byId, element, write } from "/assets/till/dom.js";
import { say } from "/assets/till/language.js";
import { price } from "/assets/till/money.js";

const LOOK_MS = 500;
/** Webhooks and late callbacks come after the outcome. */
const LOOKS_AFTER_OUTCOME = 20;

let payment = null;
let story = null;
let looksLeft = 0;

export function drawStory() {
  const trades = story?.trades ?? [];
  // The bank's books are gross. A coupon's part never left the payer, so it does not go back either.
  const total = (part) => trades.filter(({ charged }) => charged).reduce((sum, trade) => sum + part(trade), 0);
  write("charged", price(total(({ charged, coupon }) => charged - coupon)));
  write("couponed", price(total(({ coupon }) => coupon)));
  write("returned", price(total(({ charged, coupon, returned }) => returned - Math.floor((coupon * returned) / charged))));
  const scrolled = byId("scroller")?.scrollLeft ?? 0;
  const parts = story ? swimlanes(story.log, trades, say) : [element("p", { class: "muted" }, say("noTimeline"))];
  byId("timeline").replaceChildren(element("h2", { class: "caption" }, say("timeline")), ...parts);
  byId("scroller")?.scrollTo(scrolled, 0);
}

async function look() {
  const { order_no, attempts } = payment;
  const { value: log } = await call(`${paymentPath(order_no)}/log`);
  const books = await Promise.all(attempts.map(({ number }) => call(`/demo/trades/${number}`)));
  if (order_no !== payment?.order_no || !log?.timeline.length || books.some(({ value }) => !value)) return;
  const latest = { log, trades: books.flatMap(({ value }) => value.data) };
  if (JSON.stringify(latest) === JSON.stringify(story)) return;
  story = latest;
  drawStory();
}

/** With null, as for a sale that the gateway has not answered, nothing is drawn. */
export async function followStory(latest) {
  if (latest === payment) return;
  const looking = looksLeft > 0;
  if (latest?.order_no !== payment?.order_no) story = null;
  payment = latest;
  looksLeft = LOOKS_AFTER_OUTCOME;
  drawStory();
  while (!looking && looksLeft > 0) {
    if (payment) await look();
    await pause(LOOK_MS);
    if (payment?.status !== "accepted") looksLeft--;
  }
}
