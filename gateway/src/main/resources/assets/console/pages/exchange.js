import { REASON, action, badge, card, el, get, list, merchantName, money, page, path, post, send, staff, t, table, time } from "../kit.js";

const title = t("Exchange", "跨境结汇");
const mayChange = () => staff("admin", "finance");

const CONFIRM = { name: "confirm", label: t("Take a move of more than a fifth", "允许变动超过 20%"), type: "flag" };

const SET_RATE = {
  title: t("Set a rate", "设置汇率"),
  about: t("It is quoted on for one day.", "有效期为一天。"),
  fields: [
    { name: "currency", label: t("Currency", "币种"), attributes: { maxlength: 3, placeholder: "JPY" } },
    { name: "rate", label: t("Yuan for one whole unit", "1 单位外币折合人民币"), attributes: { inputmode: "decimal" } },
    CONFIRM,
    REASON,
  ],
  send: ({ currency, ...rest }) => send("PUT", path`/v1/admin/rates/${currency.toUpperCase()}`, rest),
};

const UPLOAD = {
  title: t("Upload the ECB’s rates", "上传欧洲央行汇率"),
  fields: [{ name: "file", label: t("XML, CSV or zip", "XML、CSV 或 zip 文件"), type: "file" }, CONFIRM],
  send: ({ file, confirm }) => post(`/v1/admin/rates/ecb?confirm=${confirm}`, file),
};

const remit = ({ merchant, settlement }) => action({
  title: t("Record remittance", "登记汇款"),
  about: t("This sends no money. Record it once the bank has sent the net: it cannot be undone.", "此操作不会汇出资金。请在银行汇出后登记，登记后不可撤回。"),
  fields: [
    { name: "reference", label: t("The bank’s reference", "银行流水号") },
    { name: "cost", label: t("What it cost", "购汇成本"), type: "money", currency: "CNY" },
  ],
  send: (values) => post(`/v1/admin/merchants/${merchant}/settlements/${settlement.id}/remittance`, values),
}, "small");

async function view() {
  const [rates, payables] = await Promise.all([get("/v1/admin/rates"), list({
    path: "/v1/admin/payables",
    columns: [
      [t("Merchant", "商户"), (each) => merchantName(each.merchant)],
      [t("Who sends it", "汇款方"), (each) => each.collected ? t("You", "运营方") : each.collected_net !== 0
        ? badge([t("Mixed. You owe ", "混合结算，运营方应付 "), money(each.collected_net, each.settlement.currency)], "warn")
        : badge(t("The merchant: pay nothing", "商户自行购汇，请勿付款"), "warn")],
      [t("Up to", "截至日期"), (each) => each.settlement.date],
      [t("Net", "净额"), ({ settlement }) => el("b", money(settlement.net, settlement.currency)), "figure"],
      ["", (each) => mayChange() && remit(each)],
    ],
    none: t("Nothing is owed in a foreign currency.", "暂无待汇出的外币款项。"),
  })]);
  return page({ title, actions: mayChange() && [action(UPLOAD), action(SET_RATE)] },
    card(t("To be remitted", "待汇出"), payables),
    card(t("Rates", "汇率"), table([
      [t("Currency", "币种"), (rate) => el("b", rate.currency)],
      [t("Yuan for one", "折合人民币"), (rate) => rate.rate, "figure"],
      [t("Source", "来源"), (rate) => rate.source],
      [t("As of", "时点"), (rate) => time(rate.as_of)],
      [t("Good until", "有效期至"), (rate) => [time(rate.stale_at), " ", Date.parse(rate.stale_at) <= Date.now() && badge(t("Stale", "已过期"), "bad")]],
    ], rates.data, { none: t("There are no rates, so prices must be in yuan.", "暂无汇率，只能以人民币标价。") })));
}

export default { id: "exchange", title, icon: "M4 8h15l-4-4M20 16H5l4 4", view, shown: staff, everyMerchant: true };
