import { PROVIDER_TITLES } from "../providers.js";
import { exponent, price, toFen, unit } from "../till/money.js";
import { el } from "./dom.js";
import { href } from "./route.js";
import { locale, t } from "./words.js";

/** Business days are cut in China, so every time is shown as it is there. */
const ZONE = "Asia/Shanghai";
const CLOCK = new Intl.DateTimeFormat("sv-SE", { timeZone: ZONE, dateStyle: "short", timeStyle: "medium" });

/** Null if the text is not an amount of this currency. No fraction is ever computed. */
export function toMinor(text, currency) {
  const typed = text.normalize("NFKC").trim();
  return new RegExp(`^\\d{1,12}(\\.\\d{0,${exponent(currency)}})?$`).test(typed) ? toFen(typed, currency) : null;
}

export const money = (minor, currency) => (minor == null ? null : (minor < 0 ? "−" : "") + price(Math.abs(minor), currency));

/** For a chart's axis. */
export const roughMoney = (minor, currency) =>
  unit(currency) + (minor / 10 ** exponent(currency)).toLocaleString(locale, { notation: "compact", maximumSignificantDigits: 3 });

export const count = (number) => number?.toLocaleString(locale, { maximumFractionDigits: 2 });
export const percent = (share) => (Number.isFinite(share) ? share.toLocaleString(locale, { style: "percent", maximumFractionDigits: 1 }) : null);
export const millis = (ms) => (ms == null ? null : ms < 2000 ? `${count(Math.round(ms))} ms` : `${count(Math.round(ms / 100) / 10)} s`);

/** 2027-01-02 15:04:05. */
export const time = (at) => at && CLOCK.format(new Date(at));
export const day = (at) => time(at).slice(0, 10);
export const startOfDay = (date, daysLater = 0) => date && new Date(Date.parse(`${date}T00:00+08:00`) + daysLater * 86_400_000).toISOString();

export function age(seconds) {
  const [unit, length] = seconds >= 172_800 ? ["day", 86_400] : seconds >= 3600 ? ["hour", 3600] : ["minute", 60];
  return new Intl.NumberFormat(locale, { style: "unit", unit }).format(Math.floor(seconds / length));
}

export const code = (text) => text != null && el("code", text);
export const link = (page, number, text = code(number)) => number != null && el("a", { href: href(page, number) }, text);

/** A credential from a record, such as "user finance", without the word that every person's has. */
export const person = (credential) => credential?.replace(/\buser /g, "");

/** The colours of base.css, by what they mean. */
export const TONES = { good: "paid", warn: "accepted", bad: "failed", plain: "closed", info: "info" };
export const badge = (label, tone) => el("span.badge", { "data-status": TONES[tone] }, label);

/** From `{value: [label, tone]}`, a function that draws a value's badge. Its `options` are for a filter or a field. */
export function statuses(table) {
  const draw = (value) => value != null && badge(...(table[value] ?? [value, "plain"]));
  return Object.assign(draw, { options: Object.fromEntries(Object.entries(table).map(([value, [label]]) => [value, label])) });
}

export const onOff = statuses({ true: [t("Enabled", "已启用"), "good"], false: [t("Disabled", "已停用"), "plain"] });

export const OUTSIDE_PROVIDERS = Object.fromEntries(Object.entries(PROVIDER_TITLES).map(([name, title]) => [name, t(...title)]));
export const PROVIDERS = { ...OUTSIDE_PROVIDERS, wallet: t("Stored value", "储值账户"), peer: t("Peer", "对端机构") };
export const provider = (name) => name && el("span.provider", { "data-provider": name }, PROVIDERS[name] ?? name);
export const providerAccount = (item) => item.provider && [provider(item.provider), " ", el("span.muted", code(item.account))];
