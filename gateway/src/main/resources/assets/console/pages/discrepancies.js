import { action, age, card, code, facts, figures, get, href, link, list, may, merchantName, money, notice, page, path, post, providerAccount, session, staff, statuses, t, table, tabs, time } from "../kit.js";

const title = t("Discrepancies", "差错");

const status = statuses({
  open: [t("Open", "待处理"), "bad"],
  waiting: [t("Waiting for the next bill", "等待下期账单"), "warn"],
  healed: [t("Healed", "已自动平账"), "good"],
  resolved: [t("Resolved", "已处理"), "good"],
});

/** Each kind's name, and what it means. */
const KINDS = {
  theirs_only: [t("Theirs only", "长款"), t("The bill has a row that is not ours. It is never refunded.", "账单中有一笔不属于本系统的交易，不会被退款。")],
  ours_only: [t("Ours only", "短款"), t("We booked it, and two bills have not shown it.", "我方已入账，但连续两期账单均无此记录。")],
  amount: [t("Amount", "金额不符"), t("The bill shows another amount.", "账单金额与我方记录不同。")],
  state: [t("State", "状态不符"), t("The bill and our record disagree on whether the money moved.", "账单与我方记录对资金是否变动不一致。")],
  fee: [t("Fee", "手续费不符"), t("The fee is not the contracted one.", "手续费与签约费率不符。")],
  duplicate: [t("Duplicate row", "重复行"), t("The same movement is billed again.", "同一笔交易在账单中再次出现。")],
  adjustment: [t("Adjustment", "调账"), t("The provider made a chargeback or a correction.", "支付机构进行了退单或调账。")],
  message: [t("Callback or answer", "回调或应答不符"), t("A genuine message disagrees with our record.", "验签通过的消息与我方记录不符。")],
};
const kindOf = ({ kind }) => KINDS[kind] ?? [kind];

const OUTCOMES = {
  ours_stands: t("Our record is right", "以我方记录为准"),
  to_merchant: t("The gain or loss is the merchant’s", "差额计入商户"),
  written_off: t("Write the difference off", "核销差额"),
};

const SUMS = [
  [t("Ours", "我方"), (found) => money(found.our_amount, found.currency), "figure"],
  [t("Theirs", "对方"), (found) => money(found.their_amount, found.currency), "figure"],
  [t("Difference", "差额"), (found) => money(found.difference, found.currency), "figure"],
  [t("Age", "账龄"), (found) => age(found.age_seconds), "figure"],
];

/** The addresses of the platform's own queue start with this. */
const SHARED = "shared-";

function queue(shared) {
  const key = (found) => (shared ? SHARED : "") + found.id;
  return list({
    path: shared ? "/v1/admin/discrepancies" : "/v1/discrepancies",
    filters: [
      { name: "status", label: t("Status", "状态"), options: status.options, usual: "open" },
      { name: "kind", label: t("Kind", "类型"), options: Object.fromEntries(Object.entries(KINDS).map(([kind, [name]]) => [kind, name])) },
      ...(shared ? [] : [{ name: "order_no", label: t("Order", "订单号") }]),
    ],
    columns: [
      [t("Kind", "类型"), (found) => link("discrepancies", key(found), kindOf(found)[0])],
      [t("Account", "账户"), providerAccount],
      [t("Order", "订单号"), (found) => link("payments", found.order_no) || code(found.number)],
      ...SUMS,
      [t("Owner", "负责人"), (found) => found.owner],
    ],
    open: (found) => href("discrepancies", key(found)),
    none: t("Nothing is open. The books agree with the bills.", "没有待处理的差错，账目与账单一致。"),
  });
}

async function view({ whose }) {
  const shared = staff() && whose === "shared";
  const about = shared
    ? t("Rows of shared accounts that name no merchant’s payment. No merchant sees them until you give one to it.", "共用账户的账单中，无法对应到任何商户的记录。在您指定商户之前，商户看不到这些记录。")
    : t("Where a provider’s word and our record differ. An open one keeps its payment from being settled.", "支付机构与我方记录不一致之处。未处理的差错会暂缓对应收款的结算。");
  return page({ title, about },
    staff() && tabs("whose", { own: t("This merchant’s", "本商户"), shared: t("No merchant’s", "未归属商户") }),
    card(null, await queue(shared)));
}

function actions({ kind, currency }, own, shared) {
  const me = session.user.name;
  return [
    action({
      title: t("Add a note", "添加备注"),
      fields: [{ name: "text", label: t("Note", "备注") }, { name: "owner", label: t("Owner", "负责人"), value: me, optional: true }],
      send: (values) => post(`${own}/notes`, { author: me, ...values }),
    }),
    action({
      title: t("Resolve", "处理"),
      about: t("This posts the correcting entry, and cannot be undone.", "处理后将记入调整分录，不可撤回。"),
      fields: [
        { name: "outcome", label: t("Outcome", "处理方式"), options: OUTCOMES },
        kind === "ours_only" && { name: "provider_fee", label: t("Fee that the provider took", "支付机构实收手续费"), type: "money", currency, optional: true, hint: t("Empty: the contracted fee, if our record is right.", "留空且以我方记录为准时，按签约费率计算。") },
        shared && { name: "merchant", label: t("Merchant", "商户"), options: Object.fromEntries(session.merchants.map(({ id, name }) => [id, name])), type: "whole", when: ({ outcome }) => outcome === "to_merchant" },
        { name: "reason", label: t("Reason", "原因") },
      ],
      send: (values) => post(`${own}/resolution`, { resolved_by: me, ...values }),
    }, "primary"),
  ];
}

async function detail(id) {
  const shared = id.startsWith(SHARED);
  const own = shared ? path`/v1/admin/discrepancies/${id.slice(SHARED.length)}` : path`/v1/discrepancies/${id}`;
  const found = await get(own);
  const [name, meaning] = kindOf(found);
  return page({ title: `${name} · ${found.id}`, status: status(found.status), about: meaning, back: title, actions: !found.outcome && (shared ? staff("admin") : may("reconcile")) && actions(found, own, shared) },
    found.outcome && notice("good", [time(found.resolved_at), found.resolved_by, OUTCOMES[found.outcome], found.reason].filter(Boolean).join(" · ")),
    figures(...SUMS.map(([label, cell]) => [label, cell(found)])),
    card(null, facts([
      [t("Account", "账户"), providerAccount(found)],
      [t("Order", "订单号"), link("payments", found.order_no)],
      [t("Given to", "归属商户"), found.assigned_to && merchantName(found.assigned_to)],
      [t("Number at the provider", "商户单号"), code(found.number)],
      [t("Provider’s reference", "机构流水号"), code(found.provider_ref)],
      [t("Line of the bill", "账单行号"), found.line],
      [t("Opened", "发现时间"), time(found.opened_at)],
      [t("Owner", "负责人"), found.owner],
      [t("Detail", "详情"), found.detail],
    ])),
    card(t("Notes", "备注"), table([
      [t("Time", "时间"), (note) => time(note.written_at)],
      [t("By", "备注人"), (note) => note.author],
      [t("Note", "备注"), (note) => note.text, "wrap"],
      [t("Handed to", "转交给"), (note) => note.owner],
    ], found.notes, { none: t("No notes.", "暂无备注。") })));
}

export default { id: "discrepancies", title, icon: "M5 9h14M5 15h14M16 4 8 20", view, detail };
