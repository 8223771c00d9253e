import { CURRENCY, REASON, action, card, el, facts, figures, get, go, href, link, list, may, money, notice, page, path, post, send, statuses, t, time } from "../kit.js";
import { accountRecords } from "./account-records.js";
import { waitingNotices, waitingOn } from "./requests.js";
import { bonusWarning, newTransfer } from "./transfers.js";

const title = t("Accounts", "储值账户");

const status = statuses({
  active: [t("Active", "正常"), "good"],
  overdue: [t("Overdue", "已逾期"), "bad"],
  frozen: [t("Frozen", "已冻结"), "warn"],
  closed: [t("Closed", "已销户"), "plain"],
});

const LIMITS = {
  credit_limit: t("Credit limit", "授信额度"),
  payment_limit: t("Limit for one payment", "单笔限额"),
  daily_limit: t("Limit for a day", "单日限额"),
};
const limitFields = (currency, limits = {}) => Object.entries(LIMITS).map(([name, label]) => ({ name, label, type: "money", currency, value: limits[name] || null, optional: true }));

const NEW_ACCOUNT = {
  title: t("Open an account", "开户"),
  fields: [
    { name: "account_no", label: t("Account number", "账号"), hint: t("Your own number for the holder, such as a member or staff number.", "持有人在贵方的编号，如会员号或工号。") },
    CURRENCY,
    ...limitFields((values) => values.currency),
  ],
  send: (values) => post("/v1/accounts", values),
  done: (account) => go("accounts", account.account_no),
};

const unlessZero = (heading, field) => [heading, (account) => account[field] > 0 && money(account[field], account.currency), "figure"];

async function view() {
  return page({ title, about: t("Stored value and credit that the merchant keeps for its customers.", "商户为客户保管的储值余额与授信额度。"), actions: may("stored_value") && action(NEW_ACCOUNT, "primary") },
    card(null, await list({
      path: "/v1/accounts",
      filters: [{ name: "status", label: t("Status", "状态"), options: status.options }],
      columns: [
        [t("Account", "账号"), (account) => link("accounts", account.account_no)],
        [t("Status", "状态"), (account) => status(account.status)],
        [t("Balance", "余额"), (account) => el("b", money(account.balance, account.currency)), "figure"],
        unlessZero(t("Bonus", "赠送金"), "bonus"),
        unlessZero(t("Held", "占用中"), "held"),
        unlessZero(t("Credit used", "已用额度"), "credit_used"),
        unlessZero(LIMITS.credit_limit, "credit_limit"),
        [t("Opened", "开户时间"), (account) => time(account.opened_at)],
      ],
      open: (account) => href("accounts", account.account_no),
      none: t("No accounts yet. Open one for a member, a canteen card or a customer on credit.", "暂无账户。可为会员、饭卡或挂账客户开户。"),
    })));
}

function moneyActions(account) {
  const { account_no, currency } = account;
  const fields = [
    { name: "amount", label: t("Amount", "金额"), type: "money", currency },
    { name: "note", label: t("Note", "备注"), optional: true, hint: t("Shown in the statement.", "将显示在账户明细中。") },
  ];
  const free = account.balance - account.held;
  const open = account.status !== "closed";
  return [
    free > 0 && account.status === "active" && newTransfer(account),
    free > 0 && action({
      title: t("Withdraw", "提现"),
      about: t(`Records money that the merchant gave back to the holder, up to ${money(free, currency)}.`, `登记商户已退还给持有人的款项，最多 ${money(free, currency)}。`) + bonusWarning(account),
      fields,
      send: (values, withdrawal_no) => post("/v1/withdrawals", { withdrawal_no, account_no, ...values }),
    }),
    open && action({
      title: t("Top up", "充值"),
      about: t("Records money that the merchant has already received. It repays any credit first.", "登记商户已收到的款项，优先归还已用额度。"),
      fields: [
        { ...fields[0], label: t("Paid by the holder", "实收金额"), least: 0, hint: t("Put a gift under Bonus, or it could be withdrawn as cash.", "赠送的部分请填在“赠送金”，否则可被提现。") },
        { name: "bonus", label: t("Bonus", "赠送金"), type: "money", currency, optional: true, hint: t("Spent in proportion to the balance. It cannot be withdrawn, transferred or refunded.", "与余额按比例消费，不能提现、转账或退款。") },
        fields[1],
      ],
      send: (values, top_up_no) => post("/v1/top-ups", { top_up_no, account_no, ...values }),
    }, "primary"),
  ];
}

function controls({ status: now, balance, bonus, currency }, own, limits) {
  const left = money(balance, currency);
  return [
    action({
      title: t("Change limits", "调整限额"),
      about: t("A limit that is left empty is removed.", "留空即取消该项限额或额度。"),
      submit: t("Save", "保存"),
      fields: [...limitFields(currency, limits), REASON],
      send: (values) => send("PUT", `${own}/limits`, { ...values, if_version: limits.version }),
    }, "small"),
    action(now === "frozen"
      ? { title: t("Unfreeze", "解冻"), about: t("The holder can spend again.", "解冻后持有人可继续消费。"), send: () => post(`${own}/unfreeze`) }
      : { title: t("Freeze", "冻结"), about: t("Nothing more can be spent, held or transferred. Money still comes in.", "冻结后不能消费、预授权或转出，仍可入账。"), send: () => post(`${own}/freeze`) }, "small"),
    action({
      title: t("Close the account", "销户"),
      about: [balance > 0 && t(`This records that the holder was given the whole balance, ${left}. `, `将登记已向持有人退还全部余额 ${left}。`), bonus > 0 && t(`The bonus, ${money(bonus, currency)}, is taken back. `, `赠送金 ${money(bonus, currency)} 将被收回。`), t("It cannot be opened again.", "销户后不可恢复。")].filter(Boolean).join(""),
      danger: true,
      send: () => post(`${own}/close`, { hand_back: balance }),
    }, "small"),
  ];
}

async function detail(accountNo, query) {
  const own = path`/v1/accounts/${accountNo}`;
  const [account, limits, waiting] = await Promise.all([get(own), get(`${own}/limits`), waitingOn("accounts", accountNo)]);
  const sum = (minor) => money(minor, account.currency);
  return page({ title: accountNo, status: status(account.status), back: title, actions: may("stored_value") && moneyActions(account) },
    waitingNotices(waiting),
    account.credit_overdue > 0 && notice("bad", t(`${sum(account.credit_overdue)} of credit is overdue. Nothing can be spent until it is repaid.`, `已逾期 ${sum(account.credit_overdue)}，还清前不能消费。`)),
    figures(
      [t("Balance", "余额"), sum(account.balance), account.held > 0 && t("Held ", "占用中 ") + sum(account.held)],
      account.bonus > 0 && [t("Bonus", "赠送金"), sum(account.bonus), t("Can only be spent", "仅可消费")],
      [t("Can be spent", "可用金额"), sum(account.available), account.credit_limit > 0 && t("With credit", "含授信额度")],
      [t("Credit used", "已用额度"), sum(account.credit_used), account.credit_limit > 0 && t("Of ", "总额度 ") + sum(account.credit_limit)],
      [t("Spent today", "今日消费"), sum(account.spent_today)]),
    card({ title: t("Terms", "账户设置"), actions: may("stored_value") && account.status !== "closed" && controls(account, own, limits) }, facts([
      ...Object.entries(LIMITS).map(([name, label]) => [label, limits[name] ? sum(limits[name]) : t("None", "无")]),
      [t("Opened", "开户时间"), time(account.opened_at)],
      [t("Handed back at closing", "销户时退还"), sum(account.handed_back)],
    ])),
    await accountRecords(account, own, query));
}

export default { id: "accounts", title, icon: "M4 7h16v12H4zM4 7l12-3v3M20 11h-4a2 2 0 0 0 0 4h4", view, detail };
