// What this browser remembers: the settings, the latest sales, and which of them is on screen. Never a pay code.

export const SALES_LISTED = 20;
const MOST_SALES = 200;
/** An order has long expired by then. */
const RETRY_FOR_MS = 24 * 3600_000;

const read = (storage, name) => JSON.parse(storage.getItem(`payonce.${name}`));
const write = (storage, name, value) => storage.setItem(`payonce.${name}`, JSON.stringify(value));

export function randomText(length) {
  const bytes = crypto.getRandomValues(new Uint8Array(length));
  return Array.from(bytes, (byte) => "0123456789ABCDEFGHJKMNPQRSTVWXYZ"[byte % 32]).join("");
}

export const settings = {
  key: "",
  terminal: `till-${randomText(4)}`,
  store: "",
  currency: "CNY",
  voice: true,
  language: navigator.language.startsWith("zh") ? "zh" : "en",
  ...read(localStorage, "settings"),
};

/** Tells of "settings" and "sales" when they change, of "paid" once a payment, and of a "key-refused". */
export const news = new EventTarget();
export const tell = (name, detail) => news.dispatchEvent(new CustomEvent(name, { detail }));

export function configure(changes) {
  write(localStorage, "settings", Object.assign(settings, changes));
  tell("settings");
}

/** An IOU is accepted too, but its outcome is not in doubt here, and it is kept elsewhere. */
export const isOpen = (record) => record.status === "accepted" && !record.iou;

/** Newest first. */
export const sales = () => read(localStorage, "sales") ?? [];
export const recall = (orderNo) => sales().find((record) => record.order_no === orderNo);
const others = (orderNo) => sales().filter((record) => record.order_no !== orderNo);

export function remember(record) {
  const all = [record, ...others(record.order_no)].sort((a, b) => b.at - a.at);
  all.filter((each) => !isOpen(each) && Date.now() - each.at > RETRY_FOR_MS).forEach((each) => delete each.extras);
  write(localStorage, "sales", all.filter((each, index) => index < MOST_SALES || isOpen(each)));
  tell("sales");
}

export function forget(orderNo) {
  write(localStorage, "sales", others(orderNo));
  tell("sales");
}

/** A tab returns to its own sale. A new tab, as after a crash, takes up the last one of any tab. */
export const onScreen = () => read(sessionStorage, "sale") ?? read(localStorage, "sale");

export function putOnScreen(orderNo) {
  write(sessionStorage, "sale", orderNo);
  write(localStorage, "sale", orderNo);
}

/** A voucher's redemption that has had no answer. */
export const redemption = () => read(sessionStorage, "redemption");
export const keepRedemption = (question) => write(sessionStorage, "redemption", question);

/** Kept for the tab alone, so that a till opened in the morning does not announce the night's payments. */
export const cursor = (store) => read(sessionStorage, `cursor.${store}`);
export const keepCursor = (store, next) => write(sessionStorage, `cursor.${store}`, next);
