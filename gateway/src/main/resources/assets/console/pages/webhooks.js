import { action, badge, card, code, el, facts, get, href, link, list, may, millis, notice, page, path, post, secret, send, t, table, time } from "../kit.js";

const title = t("Webhooks", "商户通知");
const ENDPOINTS = "/v1/webhook-endpoints";

/** By each endpoint's latest try. */
function delivery({ deliveries }) {
  const latest = [...new Map(deliveries.map((each) => [each.endpoint_id, each])).values()];
  if (!latest.length) return badge(t("Not sent", "未发送"), "plain");
  return latest.every((each) => each.delivered) ? badge(t("Delivered", "已送达"), "good") : badge(t("Not delivered", "未送达"), "bad");
}

export const EVENT_COLUMNS = [
  [t("Event", "事件"), (event) => link("webhooks", event.id, code(event.type))],
  [t("Delivery", "送达情况"), delivery],
  [t("Order", "订单号"), (event) => link("payments", event.order_no)],
  [t("Tries", "发送次数"), (event) => event.deliveries.length, "figure"],
  [t("Last answer", "最近应答"), (event) => event.deliveries.at(-1)?.result, "wrap"],
  [t("Time", "时间"), (event) => time(event.payload.timestamp)],
];

const showSecret = (endpoint) => endpoint.secret ? [
  secret(t("Signing secret", "签名密钥"), endpoint.secret),
  notice("warn", t("Copy it now. It is not shown again.", "请立即复制，关闭后不再显示。")),
] : notice("warn", t("An earlier try did this, and the secret is not shown again. If you do not have it, rotate the secret.", "此前的提交已经生效，签名密钥不再显示。如未保存，请更换密钥。"));

const NEW_ENDPOINT = {
  title: t("Add an endpoint", "添加通知地址"),
  fields: [{ name: "url", label: t("URL", "地址"), type: "url", hint: t("Every event is posted here, signed by Standard Webhooks.", "所有事件都会按 Standard Webhooks 签名后发送到该地址。") }],
  send: (values) => post(ENDPOINTS, values),
  done: showSecret,
};

const endpointActions = ({ id, url }) => may("manage") && [
  action({
    title: t("Rotate secret", "更换密钥"),
    about: t("For a day, events are signed with the old secret too.", "一天之内，事件会同时用新旧密钥签名。"),
    row: id,
    send: (values, rotation_no) => post(`${ENDPOINTS}/${id}/rotate-secret`, { rotation_no }),
    done: showSecret,
  }, "small"),
  action({
    title: t("Remove", "删除"),
    about: t(`Nothing more will be sent to ${url}.`, `将不再向 ${url} 发送任何通知。`),
    danger: true,
    send: () => send("DELETE", `${ENDPOINTS}/${id}`),
  }, "small"),
];

async function view() {
  const [endpoints, events] = await Promise.all([
    list({
      path: ENDPOINTS,
      columns: [[t("URL", "地址"), (each) => code(each.url), "wrap"], [t("Added", "添加时间"), (each) => time(each.created_at)], ["", endpointActions, "figure"]],
      none: t("No endpoint yet, so events are kept but not sent.", "尚未添加通知地址，事件只保存，不发送。"),
    }),
    list({
      path: "/v1/events",
      filters: [{ name: "order_no", label: t("Order", "订单号") }],
      columns: EVENT_COLUMNS,
      open: (event) => href("webhooks", event.id),
      none: t("No events yet.", "暂无事件。"),
    }),
  ]);
  return page({ title, actions: may("manage") && action(NEW_ENDPOINT, "primary") }, card(t("Endpoints", "通知地址"), endpoints), card(t("Events", "事件"), events));
}

async function detail(id) {
  const [event, endpoints] = await Promise.all([get(path`/v1/events/${id}`), get(ENDPOINTS)]);
  const urls = Object.fromEntries(endpoints.data.map((each) => [each.id, each.url]));
  const replay = may("manage") && endpoints.data.length > 0 && action({
    title: t("Replay", "重新发送"),
    about: t("It keeps its id, so a receiver that already has it can tell.", "事件编号不变，已收到的接收方可据此去重。"),
    fields: [{ name: "endpoint_id", label: t("To", "发送到"), optional: true, options: { "": t("Every endpoint", "全部地址"), ...urls } }],
    send: (values) => post(path`/v1/events/${id}/replay`, values),
  }, "primary");
  return page({ title: event.type, status: delivery(event), back: title, actions: replay, liveMs: 2000 },
    card(null, facts([[t("Event", "事件编号"), code(id)], [t("Order", "订单号"), link("payments", event.order_no)], [t("Time", "时间"), time(event.payload.timestamp)]])),
    card(t("Deliveries", "发送记录"), table([
      [t("Sent", "发送时间"), (each) => time(each.sent_at)],
      [t("Endpoint", "通知地址"), (each) => code(urls[each.endpoint_id] ?? each.endpoint_id), "wrap"],
      [t("Took", "耗时"), (each) => millis(Date.parse(each.ended_at) - Date.parse(each.sent_at)), "figure"],
      [t("Answer", "应答"), (each) => badge(each.result, each.delivered ? "good" : "bad")],
    ], event.deliveries, { none: t("It has not been sent.", "尚未发送。") })),
    card(t("Payload", "内容"), el("pre.padded", JSON.stringify(event.payload, null, 2))));
}

export default { id: "webhooks", title, icon: "M13 3 5 14h6l-1 7 8-11h-6z", view, detail };
