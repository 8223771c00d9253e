// What a person is told of a refusal, by its code. The API's own `detail` is in English, and counts in minor units.

import { t } from "./words.js";

/** These stand in for the detail, in both languages. */
const OWN_WORDS = {
  stale: t("It has changed since you opened this, so nothing was saved. Cancel, and look at it again.", "在您打开之后已有新的变更，本次未保存。请取消并重新查看。"),
  no_answer: t("The gateway did not answer. It is safe to try again.", "网关没有应答，可以放心重试。"),
  outcome_unknown: t("The outcome is unknown. Try again: it cannot count twice.", "结果未知。请重试，不会重复执行。"),
  wrong_credentials: t("The name, password or code is wrong.", "用户名、密码或动态码不正确。"),
  too_many_tries: t("Too many tries. Wait 15 minutes.", "尝试次数过多，请 15 分钟后再试。"),
  already_requested: t("A request for this amount is already waiting for approval. Have that one decided first.", "已有一笔相同金额的申请在等待复核，请先处理该申请。"),
  exceeds_payment: t("That is more than is left to refund.", "超出剩余可退金额。"),
  exceeds_balance: t("That is more than the merchant’s balance.", "超出商户的可用余额。"),
  refund_exceeds_balance: t("The merchant’s balance does not cover this refund. For a sale that the operator collected, wait for new sales or ask for an advance.", "商户余额不足以退款。如为代收订单，请等待新的收款入账，或请运营方提供垫资额度。"),
  balance_differs: t("The balance has changed. Cancel, and look at it again.", "余额已有变动，请取消并重新查看。"),
  credit_in_use: t("The credit that is in use must be repaid first.", "请先还清已用的授信额度。"),
  money_held: t("Some of the account’s money is held. Close it once that has ended.", "账户仍有资金被占用，解除后才能销户。"),
};

/** These stand in for it in Chinese. */
const IN_CHINESE = {
  busy: "系统繁忙，本次未执行，请稍后重试。",
  rate_limited: "请求过于频繁，本次未执行，请稍后重试。",
  marketing_paused: "降级期间暂停代金券和促销。",
  not_paid: "只有已付款的订单才能退款。",
  too_small: "金额过小，折算后不足一分。",
  too_many_refunds: "该笔收款的退款次数已达上限。",
  no_channel: "该商户没有此支付机构的可用通道。",
  not_own_account: "该机构账户并非此商户独有，只能通过结算付款。",
  already_ended: "该笔交易已有最终结果。",
  being_sent: "该笔交易可能正在发往支付机构，请一分钟后再到机构核实。",
  already_decided: "该申请已处理。",
  already_resolved: "该差错已处理，或已自动平账。",
  still_followed: "仍在向支付机构查询，该差错可能自动平账，请稍后再处理。",
  bill_differs: "该日已完成对账，此文件与已核对的账单内容不同。",
  bill_of_another_day: "此文件已作为另一天的账单完成对账。",
  no_bill: "该商户当日的账单尚未对账，请稍后再试。",
  day_not_over: "该日尚未结束，还没有账单。",
  already_priced: "该日的收款已计费，请选择更晚的生效日期。",
  not_payable: "只有待汇出的结算才能登记汇款。",
  review_over: "该审核已结束。",
  insufficient_funds: "账户可用金额不足。",
  account_frozen: "账户已冻结。",
  account_closed: "账户已销户。",
  account_overdue: "账户已逾期，还清前不能使用。",
  currency_mismatch: "币种与账户不符。",
  payment_limit_exceeded: "超出账户的单笔限额。",
  daily_limit_exceeded: "超出账户的单日限额。",
  hold_ended: "该预授权已结束。",
  debt_recovered: "该欠款已追回。",
  peer_disabled: "对端尚未连接，或已停用。",
  already_succeeded: "转账已成功，无法撤销。",
  alert_resolved: "该告警已解除。",
  step_skipped: "只能逐级升降。",
  irreversible: "该变更无法回退，也不能设置到期时间。",
  handed_over: "本班已有交接单被签收，请重新查看。",
  name_taken: "该名称已被使用。",
  own_access: "不能修改自己的权限，请联系另一位管理员。",
  too_many_secrets: "仍在使用的旧签名密钥过多，请等待其到期后再更换。",
  rotation_under_way: "密钥已更换，旧密钥仍在有效期内。请取消并查看新的公钥。",
  key_ended: "该密钥已吊销或已过期。",
  account_differs: "同名通道属于另一个商户号，请换一个名称。",
  too_many_endpoints: "数量已达上限，请先删除不用的地址。",
  event_pruned: "该事件时间过久，无法重新发送。",
};

/** In Chinese these lead into the detail, which has particulars that the code lacks. */
const LEADS = {
  invalid_field: "填写有误",
  forbidden: "没有权限",
  not_found: "未找到",
  terms_differ: "该单号已用于不同的内容",
  bad_bill: "无法读取账单文件",
  wrong_account: "账单与商户号不符",
  wrong_date: "账单与日期不符",
  bad_file: "无法读取文件",
  voucher_exists: "券码已存在，整批未发放",
  needs_confirming: "变动过大，如确认无误，请勾选后重新提交",
};

export const explain = ({ code, detail }) => OWN_WORDS[code] ?? t(detail, IN_CHINESE[code] ?? `${LEADS[code] ?? "未能完成"}：${detail}`);
