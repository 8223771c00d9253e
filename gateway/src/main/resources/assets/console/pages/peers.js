import { CURRENCY, REASON, action, badge, card, code, columns, el, empty, facts, figures, get, go, href, link, list, may, meter, money, onOff, page, path, percent, person, post, secret, send, t, time } from "../kit.js";
import { waitingNotices, waitingOn } from "./requests.js";
import { TRANSFER_TABS, transfersPage } from "./transfers.js";

const DIRECTIONS = { paid: t("We paid the peer", "我方已付款"), received: t("The peer paid us", "对端已付款") };

const status = (peer) => (peer.url ? onOff(peer.enabled) : badge(t("Not linked", "未连接"), "warn"));
const debtor = ({ owed }) => (owed === 0 ? t("All square", "已结清") : owed > 0 ? t("The peer owes us", "对端欠我方") : t("We owe the peer", "我方欠对端"));

/** The most that either side would owe if the transfers under way all went against it, as a share of the limit. */
const exposure = ({ position: { owed, incoming, outgoing }, exposure_limit }) => Math.max(owed + incoming, outgoing - owed) / exposure_limit;

function exposureMeter(peer) {
  const share = exposure(peer);
  return peer.exposure_limit > 0 && meter([share, share >= 0.95 ? "bad" : share >= 0.8 ? "warn" : "brand"]);
}

const NEW_PEER = {
  title: t("Add a peer", "添加对端"),
  about: t("This makes our address and key. Swap them with the other bank, and then link it.", "先生成我方的地址和公钥，与对方交换后再建立连接。"),
  fields: [{ name: "peer_no", label: t("Name", "名称"), hint: t("Letters and digits, such as bank-b.", "由字母和数字组成，如 bank-b。") }, CURRENCY],
  send: (values) => post("/v1/peers", values),
  done: (peer) => go("peers", peer.peer_no),
};

const settleUps = (peer_no) => list({
  path: "/v1/settle-ups",
  query: () => ({ peer_no }),
  columns: [
    [t("Number", "单号"), (each) => code(each.settle_up_no)],
    [t("Amount", "金额"), (each) => el("b", money(each.amount, each.currency)), "figure"],
    [t("Direction", "方向"), (each) => DIRECTIONS[each.direction]],
    [t("Recorded by", "登记人"), (each) => person(each.recorded_by)],
    [t("Recorded", "登记时间"), (each) => time(each.recorded_at)],
  ],
  none: t("Neither bank has paid the other yet.", "双方尚未清算过。"),
});

async function view() {
  return transfersPage(action(NEW_PEER, "primary"), card(null, await list({
    path: "/v1/peers",
    columns: [
      [t("Peer", "对端机构"), (peer) => link("peers", peer.peer_no)],
      [t("Status", "状态"), status],
      [t("Position", "头寸"), (peer) => [el("b", money(Math.abs(peer.position.owed), peer.currency)), el("small.muted", debtor(peer.position))], "figure"],
      [t("Under way", "在途"), ({ position, currency }) => money(position.incoming + position.outgoing, currency), "figure"],
      [t("Exposure", "敞口占用"), exposureMeter],
      [t("Exposure limit", "敞口限额"), (peer) => money(peer.exposure_limit, peer.currency), "figure"],
    ],
    open: (peer) => href("peers", peer.peer_no),
    none: t("No peers yet. Add another bank to transfer to its accounts.", "暂无对端机构。添加后即可向其账户转账。"),
  })));
}

function settleUp({ peer_no, currency, position: { owed } }) {
  return action({
    title: t("Settle up", "登记清算"),
    about: t("Records a payment that one bank has already made to the other. The peer records it too.", "登记双方之间已完成的付款。对端也须登记一次。"),
    fields: [
      { name: "direction", label: t("Direction", "方向"), options: DIRECTIONS, value: owed > 0 ? "received" : "paid" },
      { name: "amount", label: t("Amount", "金额"), type: "money", currency, value: Math.abs(owed) || null },
    ],
    send: (values, settle_up_no) => post("/v1/settle-ups", { settle_up_no, peer_no, ...values }),
  }, "primary");
}

function editLink(peer, own) {
  return action({
    title: peer.url ? t("Edit the link", "修改连接") : t("Link", "建立连接"),
    about: t("Never point a link at a different bank: open transfers follow it.", "切勿将连接改指向其他机构：未完成的转账会随之发往新地址。"),
    submit: t("Save", "保存"),
    fields: [
      { name: "url", label: t("The peer’s address", "对端地址"), type: "url", value: peer.url },
      { name: "public_key", label: t("The peer’s public key", "对端公钥"), value: peer.public_key },
      { name: "exposure_limit", label: t("Exposure limit", "敞口限额"), type: "money", currency: peer.currency, value: peer.url && peer.exposure_limit, hint: t("The most that either bank may owe the other.", "任一方欠对方的最高金额。") },
      { name: "enabled", label: t("Takes new transfers", "允许新的转账"), type: "flag", value: peer.enabled || !peer.url },
      REASON,
    ],
    send: (values) => send("PUT", `${own}/link`, { ...values, if_version: peer.version }),
  }, "small");
}

const rotateKey = (own) => action({
  title: t("Rotate the key", "更换密钥"),
  about: t("The old key signs too for one day. The peer must link the new one by then.", "旧密钥在一天内继续有效，对端须在此之前更新公钥。"),
  fields: [REASON],
  send: (values) => post(`${own}/rotate-key`, values),
}, "small");

async function detail(peerNo) {
  const own = path`/v1/peers/${peerNo}`;
  const [peer, settled] = await Promise.all([get(own), settleUps(peerNo)]);
  const sum = (minor) => money(minor, peer.currency);
  const transfers = el("a.button", { href: href("transfers", null, { to_peer: peerNo }) }, t("Its transfers", "转账记录"));
  return page({ title: peerNo, status: status(peer), back: TRANSFER_TABS.peers, actions: peer.url && [transfers, may("reconcile") && settleUp(peer)] },
    waitingNotices(await waitingOn("peers", peerNo)),
    figures(
      [t("Position", "头寸"), sum(Math.abs(peer.position.owed)), debtor(peer.position)],
      [t("On its way out", "在途转出"), sum(peer.position.outgoing)],
      [t("On its way in", "在途转入"), sum(peer.position.incoming)],
      [t("Exposure", "敞口占用"), percent(exposure(peer)), [t("Of ", "限额 ") + sum(peer.exposure_limit), exposureMeter(peer)]]),
    columns(
      card({ title: t("Ours, to give to the peer", "我方信息（提供给对端）"), actions: may("stored_value") && rotateKey(own) }, el("div.stack",
        secret(t("Address", "地址"), peer.our_url),
        secret(t("Public key", "公钥"), peer.our_public_key),
        facts([[t("The old key signs until", "旧密钥有效期至"), time(peer.old_key_expires_at)]]))),
      card({ title: t("The peer’s", "对端信息"), actions: may("stored_value") && editLink(peer, own) }, peer.url
        ? el("div.stack", secret(t("Address", "地址"), peer.url), secret(t("Public key", "公钥"), peer.public_key))
        : empty(t("Ask the other bank for its address and key.", "请向对方索取地址和公钥。")))),
    card(t("Settling up", "清算记录"), settled));
}

export default { id: "peers", under: "transfers", view, detail };
