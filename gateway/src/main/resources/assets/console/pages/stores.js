import { action, blobUrl, button, card, code, download, el, facts, get, href, link, list, may, onOff, page, path, post, send, show, t, time } from "../kit.js";
import { edits } from "./edits.js";

const title = t("Stores", "门店");
const KINDS = { till: t("Till", "收银台"), table: t("Table", "桌码") };
const NAME = { name: "name", label: t("Name", "名称") };
const NUMBER_HINT = t("Letters and digits. It cannot be changed.", "字母和数字，创建后不可修改。");

/** The same for a store and for a terminal. */
function actions(place, own, style) {
  const showCode = async () => show(place.name,
    el("img", { src: await blobUrl(`${own}/code.svg`), alt: t("The printed code", "收款码") }),
    button(t("Download for printing", "下载打印图片"), () => download(`${place.terminal_no ?? place.store_no}.png`, `${own}/code.png`)));
  return [
    place.code_url && button(t("Printed code", "收款码"), showCode, style),
    place.code_url && may("manage") && action({
      title: t("Replace code", "更换收款码"),
      about: t("Every copy of the present code stops working at once.", "现有收款码的所有副本将立即失效。"),
      danger: true,
      send: () => post(`${own}/replace-code`, { if_version: place.version }),
    }, style),
    may("manage") && action({
      title: t("Edit", "编辑"),
      submit: t("Save", "保存"),
      fields: [{ ...NAME, value: place.name }, { name: "enabled", label: t("Takes payments", "允许收款"), type: "flag", value: place.enabled }],
      send: (values) => send("PATCH", own, edits(place, values)),
    }, style),
  ];
}

async function view() {
  const add = may("manage") && action({
    title: t("Add a store", "添加门店"),
    fields: [{ name: "store_no", label: t("Store number", "门店编号"), hint: NUMBER_HINT }, NAME],
    send: (values) => post("/v1/stores", values),
  }, "primary");
  return page({ title, actions: add }, card(null, await list({
    path: "/v1/stores",
    columns: [
      [t("Name", "名称"), (store) => link("stores", store.store_no, store.name), "wrap"],
      [t("Store number", "门店编号"), (store) => code(store.store_no)],
      [t("Status", "状态"), (store) => onOff(store.enabled)],
      [t("Added", "添加时间"), (store) => time(store.created_at)],
    ],
    open: (store) => href("stores", store.store_no),
    none: t("No stores yet. A store has a printed code, and its own line in the daily report.", "暂无门店。每个门店都有自己的收款码，并在营业日报中单独列示。"),
  })));
}

async function detail(storeNo) {
  const own = path`/v1/stores/${storeNo}`;
  const [store, terminals] = await Promise.all([get(own), list({
    path: `${own}/terminals`,
    columns: [
      [t("Name", "名称"), (each) => each.name, "wrap"],
      [t("Terminal number", "终端编号"), (each) => code(each.terminal_no)],
      [t("Kind", "类型"), (each) => KINDS[each.kind]],
      [t("Status", "状态"), (each) => onOff(each.enabled)],
      ["", (each) => actions(each, own + path`/terminals/${each.terminal_no}`, "small"), "figure"],
    ],
    none: t("No tills or tables yet.", "暂无收银台或桌码。"),
  })]);
  const add = may("manage") && action({
    title: t("Add a terminal", "添加终端"),
    fields: [{ name: "kind", label: t("Kind", "类型"), options: KINDS }, { name: "terminal_no", label: t("Terminal number", "终端编号"), hint: NUMBER_HINT }, NAME],
    send: (values) => post(`${own}/terminals`, values),
  });
  return page({ title: store.name, status: onOff(store.enabled), back: title, actions: actions(store, own) },
    card(null, facts([
      [t("Store number", "门店编号"), code(storeNo)],
      [t("Added", "添加时间"), time(store.created_at)],
      [t("Payments", "收款"), el("a", { href: href("payments", null, { store: storeNo }) }, t("See this store’s", "查看本店收款"))],
    ])),
    card({ title: t("Tills and tables", "收银台与桌码"), actions: add }, terminals));
}

export default { id: "stores", title, icon: "M3 10l2-6h14l2 6zM5 10v10h14V10M10 20v-5h4v5", view, detail };
