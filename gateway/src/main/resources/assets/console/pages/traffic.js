// The overview's live part: requests as they happen, and the time of each hop against its budget.

import { badge, card, chart, columns, count, el, get, href, meter, millis, notice, percent, provider, session, staff, t, table, tabs, time } from "../kit.js";

export const LEVELS = [
  t("Normal", "运行正常"),
  t("Level 1: marketing is off", "一级降级：营销已关闭"),
  t("Level 2: large and off-us payments are turned away", "二级降级：拒绝大额与他行交易"),
  t("Level 3: new payments queue", "三级降级：新交易排队"),
  t("Level 4: new payments are paused", "四级降级：暂停收款"),
];

const HOPS = {
  record: t("Recording", "写入记录"),
  queue: t("In the queue", "排队"),
  provider: t("Provider’s answer", "机构应答"),
  request: t("Whole request", "整个请求"),
  cross_border_request: t("Cross-border request", "跨境请求"),
  follow_up: t("Query or reversal", "查询与撤销"),
  webhook: t("Webhook", "商户通知"),
};

/** The darker bar is the median and the lighter one the 99th percentile. The whole track is the budget. */
function used({ p50_ms, p99_ms, budget_ms }) {
  const share = p99_ms / budget_ms;
  return meter([share, share > 1 ? "bad" : share > 0.8 ? "warn" : "soft"], [p50_ms / budget_ms, "brand"]);
}

const TIMES = [
  [t("Calls", "次数"), (each) => count(each.count), "figure"],
  [t("Median", "中位数"), (each) => millis(each.p50_ms), "figure"],
  ["P99", (each) => millis(each.p99_ms), "figure"],
  [t("Budget used", "预算占用"), used],
  [t("Budget", "预算"), (each) => millis(each.budget_ms), "figure"],
  [t("Over budget", "超出预算"), (each) => (each.over_budget ? badge(count(each.over_budget), "bad") : 0), "figure"],
];

/** A gateway that has just started has few points. The axis still spans the whole period. */
function spanning({ points, step_seconds: step }, minutes) {
  const missing = Math.max(0, Math.floor((minutes * 60) / step) - points.length);
  const first = points.length ? Date.parse(points[0].at) : Date.now();
  return [...Array.from({ length: missing }, (_, index) => ({ at: first - (missing - index) * step * 1000, request: {} })), ...points];
}

function charts(traffic, minutes) {
  const points = spanning(traffic, minutes);
  const labels = points.map((point) => time(point.at).slice(11, 16));
  const rate = (name, colour, key) => ({ name, colour, values: points.map((point) => (point.seconds ? (60 * point.counts[key]) / point.seconds : null)) });
  const took = (name, colour, key) => ({ name, colour, line: true, values: points.map(({ request }) => (request.count ? request[key] : null)) });
  const budget = traffic.hops.find((each) => each.hop === "request")?.budget_ms || null;
  return columns(
    card(t("Payments a minute", "每分钟交易笔数"), chart({
      labels,
      series: [rate(t("Paid", "已付款"), "good", "paid"), rate(t("Failed", "失败"), "bad", "failed"), rate(t("Turned away", "被拒绝"), "warn", "turned_away")],
    })),
    card(t("Time to answer", "应答耗时"), chart({
      labels,
      series: [took(t("Median", "中位数"), "brand", "p50_ms"), took("P99", "soft", "p99_ms"), { name: t("Budget", "预算"), colour: "bad", dashed: true, values: points.map(() => budget) }],
      format: millis,
      axis: (ms) => `${count(ms / 1000)} s`,
      least: 1000,
    })));
}

/** Staff can look at the whole gateway as well as at one merchant. */
export async function trafficCards({ minutes = "15", whose }) {
  const [traffic, degradation] = await Promise.all(staff()
    ? [get("/v1/admin/overview", { minutes, merchant: whose === "all" ? null : session.merchant.id }), get("/v1/admin/retreat")]
    : [get("/v1/overview", { minutes })]);
  const none = t("No calls in this period.", "该时段内没有调用。");
  const unknown = ({ outcomes, count: calls }) => percent((outcomes.unknown ?? 0) / calls);
  return {
    level: degradation?.level === 0 && badge(LEVELS[0], "good"),
    warning: degradation?.level > 0 && notice(degradation.level > 2 ? "bad" : "warn", el("a", { href: href("switches") }, LEVELS[degradation.level])),
    cards: [
      el("div.section", el("h2", t("Live", "实时")),
        staff() && tabs("whose", { own: t("This merchant", "当前商户"), all: t("Whole gateway", "整个网关") }),
        tabs("minutes", { 15: t("15 min", "15 分钟"), 60: t("1 hour", "1 小时") })),
      charts(traffic, minutes),
      card({ title: t("Time per hop", "各环节耗时"), about: t("The median and the 99th percentile, against each hop’s budget.", "各环节的中位数与 P99，对照其时间预算。") },
        table([[t("Hop", "环节"), (each) => HOPS[each.hop] ?? each.hop], ...TIMES], traffic.hops.filter((each) => each.count), { none })),
      traffic.channels.length > 0 && card(t("Channels", "通道"), table([
        [t("Channel", "通道"), (each) => [provider(each.provider), " ", el("span.muted", each.name)]],
        [t("Unknown", "结果未知"), unknown, "figure"],
        ...TIMES,
      ], traffic.channels)),
    ],
  };
}
