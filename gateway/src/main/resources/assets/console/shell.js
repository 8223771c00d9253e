// The frame around every page: navigation, search and the choice of merchant. It draws the page that the address names.

import { button, card, el, empty, get, go, here, href, icon, notice, page, refresh, session, staff, switchLanguage, t } from "./kit.js";
import { GROUPS, PAGES } from "./pages.js";
import { ROLES } from "./pages/users.js";

const LAST_MERCHANT = "payonce.console.merchant";
const main = el("main", { id: "view", tabindex: -1 });
const side = el("aside", { id: "side" });
let latest;
let timer;

const visible = (each) => each.shown?.() ?? true;

/** Of the merchants that share a name, at most one has no number, so this tells them apart wherever they are named. */
const labelled = ({ id, name, merchant_no }) => ({ id, name: merchant_no ? `${name} (${merchant_no})` : name });

/** The first 200 are offered in the menu. Any other is reached from the list of merchants. */
async function chooseMerchant(wanted) {
  if (!staff()) return { id: session.user.merchant, name: session.user.merchant_name };
  // Two draws can be here at once, so each works on a list of its own. No merchant ever stands in for the one that is named.
  let known = session.merchants;
  const named = (id) => known.find((each) => each.id === id);
  if (!named(wanted)) known = (await get("/v1/admin/merchants", { limit: 200 })).data.map(labelled);
  if (wanted && !named(wanted)) known = [...known, labelled(await get(`/v1/admin/merchants/${wanted}`))];
  session.merchants = known;
  const chosen = named(wanted || Number(localStorage.getItem(LAST_MERCHANT))) ?? known[0] ?? null;
  localStorage.setItem(LAST_MERCHANT, chosen?.id);
  return chosen;
}

function merchantChoice() {
  if (!staff()) return el("div.merchant", session.merchant.name);
  const options = session.merchants.map(({ id, name }) => el("option", { value: id, selected: id === session.merchant?.id }, name));
  const onchange = ({ target }) => go(here().page, null, {}, target.value);
  return options.length > 0 && el("select.merchant", { "aria-label": t("Merchant", "商户"), onchange }, options);
}

function drawSide(current) {
  const entry = (each) => el("a", { href: href(each.id), "aria-current": each.id === current && "page" }, icon(each.icon), each.title);
  const groups = GROUPS.map(([title, pages]) => [title, pages.filter(visible)]).filter(([, pages]) => pages.length);
  const scrolled = side.scrollTop;
  side.replaceChildren(el("div",
    el("div.brand", el("img", { src: "/assets/icon.svg", alt: "" }), "PayOnce"),
    merchantChoice(),
    el("nav", groups.map(([title, pages]) => [title && el("h2", title), pages.map(entry)])),
    el("small", t("Times are China Standard Time.", "时间均为北京时间。"))));
  side.scrollTop = scrolled;
  side.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

async function view({ page: id, number, query }) {
  const found = PAGES.find((each) => each.id === id && visible(each));
  const draw = number ? found?.detail : found?.view;
  if (!draw) return page({ title: t("No such page", "页面不存在") }, card(null, empty(t("There is no such page, or it is not for your role.", "页面不存在，或您的角色无权查看。"))));
  if (!session.merchant && !found.everyMerchant) {
    return page({ title: found.title ?? "PayOnce" }, card(null, empty([t("There is no merchant yet. ", "还没有商户。"), el("a", { href: href("merchants") }, t("Add the first", "添加第一个商户"))])));
  }
  return number ? draw(number, query) : draw(query);
}

/** A live view waits while someone is reading a part of it that would fold away, or is not looking at all. */
function keepLive(ms) {
  const busy = () => document.hidden || document.querySelector("dialog, #view details[open], #view .hover:hover, #view :is(input, select):focus") || !getSelection().isCollapsed;
  timer = setTimeout(() => (busy() ? keepLive(ms) : refresh()), ms);
}

async function draw(arrived) {
  const address = (latest = here());
  const liveMs = !arrived && main.firstChild?.dataset.liveMs;
  clearTimeout(timer);
  main.ariaBusy = arrived;
  let node;
  try {
    const merchant = await chooseMerchant(address.merchant);
    if (address !== latest) return;
    // A form that was drawn for one merchant must not be sent for another.
    if (merchant?.id !== session.merchant?.id) document.querySelector("dialog[open]")?.close();
    const renamed = merchant?.name !== session.merchant?.name;
    session.merchant = merchant;
    if (arrived || renamed) drawSide(PAGES.find(({ id }) => id === address.page)?.under ?? address.page);
    node = await view(address);
  } catch (failure) {
    node = page({ title: t("This could not be shown", "无法显示"), liveMs, actions: button(t("Try again", "重试"), refresh) }, notice("bad", failure.message));
  }
  if (address !== latest) return;
  const focused = main.contains(document.activeElement) && document.activeElement.name;
  const scrolled = !arrived && main.querySelector("#scroller")?.scrollLeft;
  main.replaceChildren(node);
  main.ariaBusy = false;
  main.querySelector("#scroller")?.scrollTo(scrolled, 0);
  if (focused) main.querySelector(`[name="${focused}"]`)?.focus();
  else if (arrived) scrollTo(0, 0);
  document.title = `${node.querySelector("h1").textContent} · PayOnce`;
  if (node.dataset.liveMs) keepLive(Number(node.dataset.liveMs));
}

function topBar(signOut) {
  const words = t("Search by any number", "按任意单号搜索");
  const box = el("input", { type: "search", id: "search", placeholder: words, "aria-label": words, maxlength: 128, autocomplete: "off" });
  const onsubmit = (event) => {
    event.preventDefault();
    if (box.value.trim()) go("search", null, { number: box.value.trim() });
  };
  return el("header.top",
    el("button.button.quiet.menu", { "aria-label": t("Menu", "菜单"), onclick: () => document.body.classList.toggle("menu-open") }, icon("M4 6h16M4 12h16M4 18h16")),
    el("form.search", { role: "search", onsubmit }, icon("M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM20 20l-4-4"), box),
    button(t("中文", "EN"), switchLanguage, "quiet"),
    el("a.me", { href: href("profile") }, el("b", session.user.name), el("small.muted", ROLES[session.user.role])),
    button(t("Sign out", "退出"), signOut, "quiet"));
}

export function openShell(signOut) {
  const closeMenu = () => document.body.classList.remove("menu-open");
  document.body.replaceChildren(side, el("div.veil", { onclick: closeMenu }), el("div.stage", topBar(signOut), main), el("div", { id: "toasts" }));
  addEventListener("refresh", () => draw(main.ariaBusy === "true"));
  addEventListener("hashchange", () => {
    closeMenu();
    draw(true);
  });
  return draw(true);
}
