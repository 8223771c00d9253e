import { OUTSIDE_PROVIDERS, REASON, action, badge, card, code, day, el, facts, get, go, href, list, page, post, provider, send, session, staff, t, table } from "../kit.js";
import { edits } from "./edits.js";

const title = t("Merchants", "商户");
const MERCHANTS = "/v1/admin/merchants";

const ARRANGEMENTS = {
  direct: t("Direct: each provider pays the merchant", "直连：支付机构直接结算给商户"),
  collected: t("Collected: the platform pays out", "归集：由平台代付给商户"),
};
const CYCLES = { t1: t("T+1: on working days", "T+1：工作日结算"), d1: t("D+1: every day", "D+1：每天结算") };

const NAME = { name: "name", label: t("Name", "名称") };
const NUMBER = { name: "merchant_no", label: t("Merchant number", "商户编号") };
const NEW_NUMBER = { ...NUMBER, optional: true, hint: t("Letters and digits. It cannot be changed. Without one, the name must not be another merchant’s.", "字母和数字，设置后不可修改。不填时，名称不能与其他商户相同。") };

const address = (merchant) => href("merchants", merchant.id, {}, merchant.id);

async function view() {
  const add = staff("admin") && action({
    title: t("Add a merchant", "添加商户"),
    fields: [NAME, NEW_NUMBER],
    send: (values) => post(MERCHANTS, values),
    done: ({ id }) => go("merchants", id, {}, id),
  }, "primary");
  return page({ title, actions: add }, card(null, await list({
    path: MERCHANTS,
    filters: [NAME, NUMBER],
    columns: [
      [NAME.label, (each) => el("a", { href: address(each) }, each.name), "wrap"],
      [NUMBER.label, (each) => code(each.merchant_no)],
      ["ID", (each) => code(each.id), "figure"],
    ],
    open: address,
    none: t("No merchants yet.", "暂无商户。"),
  })));
}

const edit = (own, merchant) => action({
  title: t("Edit", "编辑"),
  submit: t("Save", "保存"),
  fields: [{ ...NAME, value: merchant.name }, !merchant.merchant_no && NEW_NUMBER, REASON],
  send: (values) => send("PATCH", own, edits(merchant, values)),
  // The menu's names are read again.
  done: () => void (session.merchants = []),
});

function changeTerms(own, terms) {
  const when = ({ arrangement }) => arrangement === "collected";
  return action({
    title: t("Change terms", "修改结算方式"),
    submit: t("Save", "保存"),
    fields: [
      { name: "arrangement", label: t("Arrangement", "结算方式"), options: ARRANGEMENTS, value: terms.arrangement },
      { name: "cycle", label: t("Cycle", "结算周期"), options: CYCLES, value: terms.cycle, when },
      { name: "provider", label: t("Paid through", "代付渠道"), options: OUTSIDE_PROVIDERS, value: terms.destination?.provider, when },
      { name: "through", label: t("From the account of merchant", "付款商户的 ID"), type: "whole", value: terms.destination?.through, optional: true, when },
      { name: "account", label: t("Recipient’s account", "收款账号"), when },
      { name: "name", label: t("Recipient’s name", "收款人姓名"), optional: !terms.destination?.recipient.name, when },
      REASON,
    ],
    send: ({ account, name, ...rest }) => send("PUT", `${own}/settlement-terms`, { ...rest, recipient: account && { account, name }, if_version: terms.version }),
  });
}

const setPrice = (own) => action({
  title: t("Set a price", "设置费率"),
  fields: [
    { name: "provider", label: t("Provider", "支付渠道"), options: OUTSIDE_PROVIDERS },
    { name: "rate_bp", label: t("Rate in basis points", "费率（万分之）"), type: "whole", optional: true, hint: t("60 is 0.6%. Empty: exactly the provider’s fee.", "60 即 0.6%。留空则按机构实收。") },
    { name: "effective_from", label: t("From", "生效日期"), type: "date", value: day(Date.now() + 86_400_000) },
    REASON,
  ],
  send: (values) => post(`${own}/prices`, values),
});

/** The address names the merchant twice, so this is the one that is being looked at. */
async function detail() {
  const { id } = session.merchant;
  const own = `${MERCHANTS}/${id}`;
  const [merchant, terms, channels, keys, stores, endpoints] = await Promise.all([
    get(own), get(`${own}/settlement-terms`), get(`${own}/channels`), get("/v1/admin/keys", { merchant: id, limit: 1 }), get("/v1/stores", { limit: 1 }), get("/v1/webhook-endpoints"),
  ]);
  const step = (label, target, { data }, needed) => el("a", { href: href(target) }, label,
    data.length ? badge(t("Done", "已完成"), "good") : needed ? badge(t("To do", "待完成"), "warn") : badge(t("Optional", "可选"), "plain"));
  const recipient = terms.destination?.recipient;
  const about = [merchant.merchant_no && `${NUMBER.label} ${merchant.merchant_no} · `, `ID ${id}`];
  return page({ title: merchant.name, about, back: title, actions: staff("admin") && edit(own, merchant) },
    card(t("Onboarding", "开通进度"), el("div.todo",
      step(t("1. Connect a provider account", "1. 添加支付通道"), "channels", channels, true),
      step(t("2. Issue an API key", "2. 签发 API 密钥"), "keys", keys, true),
      step(t("3. Add a store", "3. 添加门店"), "stores", stores),
      step(t("4. Add a webhook endpoint", "4. 添加通知地址"), "webhooks", endpoints))),
    card({ title: t("Settlement terms", "结算方式"), actions: staff("admin") && changeTerms(own, terms) }, facts([
      [t("Arrangement", "结算方式"), ARRANGEMENTS[terms.arrangement] ?? terms.arrangement],
      [t("Cycle", "结算周期"), recipient && CYCLES[terms.cycle]],
      [t("Recipient", "收款人"), recipient && [provider(terms.destination.provider), " ", code(recipient.account), " ", recipient.name]],
    ])),
    card({ title: t("Prices", "费率"), actions: staff("admin") && setPrice(own) }, table([
      [t("Provider", "支付渠道"), (price) => provider(price.provider)],
      [t("From", "生效日期"), (price) => price.effective_from],
      [t("Rate", "费率"), (price) => (price.rate_bp === null ? t("The provider’s fee", "按机构实收") : `${price.rate_bp / 100}%`), "figure"],
    ], terms.prices, { none: t("No price is set, so the merchant bears exactly the providers’ fees.", "未设置费率，商户按机构实收承担手续费。") })));
}

export default { id: "merchants", title, icon: "M5 21V4h9v17M14 10h5v11M3 21h18M8.5 8h2M8.5 12h2M8.5 16h2", shown: staff, everyMerchant: true, view, detail };
