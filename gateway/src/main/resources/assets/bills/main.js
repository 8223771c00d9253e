import { byId, element } from "../till/dom.js";
import { call, key } from "./api.js";
import { locale, say, switchLanguage } from "./texts.js";
import { BILL_COLUMNS, DISCREPANCY_COLUMNS, button, facts, table } from "./view.js";

const MAX_FILE_BYTES = 2 ** 30;
const latestRequest = {};
let opened;

function tell(id, status, text) {
  Object.assign(byId(id), { hidden: !text, textContent: text }).dataset.status = status;
}

/** A handler that shows its failure in the element of this id. */
const reporting = (action, id = "notice") => async (event) => {
  event?.preventDefault();
  try {
    await action();
  } catch (failure) {
    tell(id, "failed", failure.message);
  }
  byId("sign-in").hidden = Boolean(key.get());
  byId("desk").hidden = byId("leave").hidden = !key.get();
};

async function list(id, query, columns, control, shown = []) {
  const request = (latestRequest[id] = call(`/v1/${id}`, query).then((response) => response.json()));
  const page = await request;
  if (latestRequest[id] !== request) return;
  const items = [...shown, ...page.data];
  const more = reporting(() => list(id, { ...query, cursor: page.next }, columns, control, items));
  byId(id).replaceChildren(table(columns, items, control), page.next ? button("more", more) : "");
}

async function refresh() {
  document.documentElement.lang = locale();
  document.title = say("title");
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = say(node.dataset.text);
  if (!key.get()) return;
  await list("discrepancies", { status: byId("status").value }, DISCREPANCY_COLUMNS, (found) => button("view", () => open(found)));
  await list("bills", {}, BILL_COLUMNS, (bill) => (bill.file_name ? button("download", reporting(() => download(bill))) : ""));
}

async function download(bill) {
  const href = URL.createObjectURL(await (await call(`/v1/bills/${bill.id}/file`)).blob());
  element("a", { href, download: bill.file_name }).click();
  URL.revokeObjectURL(href);
}

async function upload() {
  const [file] = byId("file").files;
  if (file.size > MAX_FILE_BYTES) throw new Error(say("tooLarge"));
  tell("notice", "accepted", say("working"));
  byId("send").disabled = true;
  const query = { name: file.name.slice(-128), date: byId("date").value, account: byId("account").value.trim() };
  const response = await call("/v1/bills", query, file).finally(() => (byId("send").disabled = false));
  tell("notice", "paid", say(response.status === 201 ? "reconciled" : "repeated", await response.json()));
  await refresh();
}

function open(found) {
  opened = found;
  byId("case-title").textContent = `${say(`kind.${found.kind}`)} · ${found.id}`;
  byId("case-meaning").textContent = say(`meaning.${found.kind}`);
  byId("facts").replaceChildren(...facts(found));
  byId("actions").hidden = byId("save").hidden = Boolean(found.outcome);
  byId("fee-label").hidden = found.kind !== "ours_only";
  byId("words").value = byId("outcome").value = byId("fee").value = "";
  tell("case-problem", "failed", "");
  byId("case").showModal();
}

async function decide() {
  const [name, words, outcome] = ["name", "words", "outcome"].map((id) => byId(id).value);
  const [what, body] = outcome
    ? ["resolution", { outcome, resolved_by: name, reason: words, provider_fee: Number(byId("fee").value) }]
    : ["notes", { author: name, owner: name, text: words }];
  await call(`/v1/discrepancies/${opened.id}/${what}`, {}, JSON.stringify(body));
  byId("case").close();
  await refresh();
}

/** A handler that changes what the page is about, and so starts afresh. */
const changing = (change) => reporting(() => {
  change();
  tell("notice", "closed", "");
  return refresh();
});

byId("sign-in").onsubmit = changing(() => {
  key.set(byId("key").value);
  byId("key").value = "";
});
byId("leave").onclick = changing(key.forget);
byId("language").onclick = changing(switchLanguage);
byId("status").onchange = reporting(refresh);
byId("upload").onsubmit = reporting(upload);
byId("decision").onsubmit = reporting(decide, "case-problem");
byId("dismiss").onclick = () => byId("case").close();
reporting(refresh)();
