import { badge, card, chart, count, day, el, empty, figures, get, href, meter, money, notice, page, percent, provider, roughMoney, session, staff, t, tabs, time, wideFirst } from "../kit.js";
import { trafficCards } from "./traffic.js";

const title = t("Overview", "总览");
const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const DAYS = 30;
const MOST_COUNTED = 50;

const total = (sums, field = "amount") => sums.reduce((sum, each) => sum + each[field], 0);
const ofType = (sums, type) => sums.filter((each) => each.type === type);
const on = (sums, grain, date) => sums.filter((each) => each.grain === grain && day(each.starts_at) === date);

function headline(today, yesterday, currency) {
  const tile = (label, figure) => [label, figure(today), t("Yesterday ", "昨日 ") + (figure(yesterday) ?? "—")];
  const paid = (sums) => ofType(sums, "payment.paid");
  return figures(
    tile(t("Taken today", "今日收款"), (sums) => money(total(paid(sums)), currency)),
    tile(t("Payments", "收款笔数"), (sums) => count(total(paid(sums), "count"))),
    tile(t("Success rate", "成功率"), (sums) => percent(total(paid(sums), "count") / total([...paid(sums), ...ofType(sums, "payment.failed")], "count"))),
    tile(t("Refunded", "今日退款"), (sums) => money(total(ofType(sums, "refund.succeeded")), currency)));
}

const inMoney = (currency) => ({ format: (minor) => money(minor, currency), axis: (minor) => roughMoney(minor, currency), least: 10_000 });

function byHour(paid, now, currency) {
  const hours = Array.from({ length: 24 }, (_, hour) => String(hour).padStart(2, "0"));
  const values = (at) => hours.map((hour) => total(on(paid, "hour", day(at)).filter((each) => time(each.starts_at).slice(11, 13) === hour)));
  return card(t("Takings by hour", "每小时收款"), chart({
    labels: hours.map((hour) => `${hour}:00`),
    series: [{ name: t("Today", "今日"), colour: "brand", values: values(now) }, { name: t("Yesterday", "昨日"), colour: "plain", dashed: true, values: values(now - DAY_MS) }],
    ...inMoney(currency),
  }));
}

function byDay(paid, now, currency) {
  const days = Array.from({ length: DAYS }, (_, index) => day(now - (DAYS - 1 - index) * DAY_MS));
  const daily = Map.groupBy(paid.filter((each) => each.grain === "day"), (each) => day(each.starts_at));
  return card(t(`Takings over ${DAYS} days`, `近 ${DAYS} 天收款`), chart({
    labels: days.map((date) => date.slice(5)),
    series: [{ name: t("Taken", "收款金额"), colour: "brand", values: days.map((date) => total(daily.get(date) ?? [])) }],
    ...inMoney(currency),
  }));
}

function byProvider(paid, currency) {
  const shares = [...Map.groupBy(paid, (each) => each.provider)].map(([name, sums]) => [name, total(sums)]).sort((a, b) => b[1] - a[1]);
  const share = ([name, amount]) => el("div", el("p", provider(name) ?? "—", el("span", el("b", money(amount, currency)), " ", el("span.muted", percent(amount / total(paid))))), meter([amount / total(paid), name]));
  return card(t("Today by provider", "今日渠道分布"), shares.length ? el("div.padded.shares", shares.map(share)) : empty(t("No payments yet today.", "今日暂无收款。")));
}

function attention(totals, approvals, discrepancies, alerts) {
  const line = (label, address, number, tone, more) => el("a", { href: address }, label, badge(count(number) + (more ? "+" : ""), number ? tone : "plain"));
  return card(t("Needs attention", "待办事项"), el("div.todo",
    alerts && line(t("Unresolved alerts", "未解除的告警"), href("alerts"), alerts.data.length, "bad", alerts.next),
    line(t("Waiting for approval", "待复核的操作"), href("approvals"), approvals.data.length, "warn", approvals.next),
    line(t("Open discrepancies", "待处理的差错"), href("discrepancies"), discrepancies.data.length, "bad", discrepancies.next),
    line(t("Still followed at the provider", "仍在向机构跟进的交易"), href("payments", null, { status: "accepted" }), totals.open_instructions, "info"),
    line(t("Webhooks to be delivered", "待送达的通知"), href("webhooks"), totals.webhooks_waiting, "warn")));
}

async function view(query) {
  const [totals, approvals, discrepancies, alerts, traffic] = await Promise.all([
    get("/v1/totals"),
    get(staff() ? "/v1/admin/approvals" : "/v1/approvals", { show: "open", limit: MOST_COUNTED }),
    get("/v1/discrepancies", { status: "open", limit: MOST_COUNTED }),
    staff() && get("/v1/admin/alerts", { status: "unresolved", limit: MOST_COUNTED }),
    trafficCards(query),
  ]);
  const currencies = [...new Set(["CNY", ...totals.sums.map((each) => each.currency)])];
  const currency = currencies.includes(query.currency) ? query.currency : "CNY";
  const sums = totals.sums.filter((each) => each.currency === currency);
  const paid = ofType(sums, "payment.paid");
  const now = Date.parse(totals.at);
  const behind = now - Date.parse(totals.counted_to) > 60_000;
  return page({ title, status: traffic.level, about: `${session.merchant.name} · ${t("as of", "更新于")} ${time(totals.counted_to).slice(behind ? 0 : 11)}`, liveMs: 5000 },
    traffic.warning,
    behind && notice("info", t("Earlier payments are still being added up. The figures will catch up shortly.", "正在汇总较早的交易，数据稍后即可更新。")),
    currencies.length > 1 && tabs("currency", Object.fromEntries(currencies.map((each) => [each, each]))),
    headline(on(sums, "day", day(now)), on(sums, "day", day(now - DAY_MS)), currency),
    wideFirst(byHour(paid, now, currency), attention(totals, approvals, discrepancies, alerts)),
    traffic.cards,
    wideFirst(byDay(paid, now, currency), byProvider(on(paid, "day", day(now)), currency)));
}

export default { id: "overview", title, icon: "M4 4h7v9H4zM15 4h5v5h-5zM15 13h5v7h-5zM4 17h7v3H4z", view };
