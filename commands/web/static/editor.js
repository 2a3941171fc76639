
// The order editor. Its draft is the whole form, which is saved at each change and sent to be shown again on return.
const ordersDraftName = (actor) => `orders/${actor}`;
const isTyping = (element) => element?.matches("textarea, input:not([type])");
let refreshTimer;

function saveOrders(editor) {
  const fields = [...new FormData(editor)].filter(([name]) => !["key", "once"].includes(name));
  drafts.write(ordersDraftName(editor.dataset.actor), { fields });
}

function settleOrders(editor) {
  if (editor.querySelector("[data-changed]")) saveOrders(editor);
  else drafts.write(ordersDraftName(editor.dataset.actor), null);
}

// A draft from an earlier turn keeps its turn until the server has said so on the page.
function restoreOrders(editor) {
  const draft = drafts.read(ordersDraftName(editor.dataset.actor));
  if (!draft) return document.querySelector("[data-focus]") && focusOn(document.querySelector("[data-focus]"));
  const saved = new URLSearchParams(draft.fields), linked = new URLSearchParams(location.search).has("layout");
  editor.elements.orders.value = saved.get("orders");
  const body = linked ? new URLSearchParams(new FormData(editor)) : saved;
  body.set("key", editor.elements.key.value);
  for (const name of ["turn", "recorded"]) body.set(name, saved.get(name));
  send(editor, { action: editor.dataset.refresh, body });
}

// Changes only what differs, and never the control in use, so that the caret, an open menu or a tap is not lost.
function morph(old, fresh) {
  const isControl = old.matches?.("input, select, textarea");
  if (old.isEqualNode(fresh) || (isControl && old === document.activeElement && old.id === fresh.id)) return;
  if (isControl || !old.tagName || old.tagName !== fresh.tagName) return old.replaceWith(fresh);
  for (const { name } of [...old.attributes]) if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  const children = [...old.childNodes], freshChildren = [...fresh.childNodes];
  freshChildren.forEach((child, at) => (children[at] ? morph(children[at], child) : old.append(child)));
  children.slice(freshChildren.length).forEach((child) => child.remove());
}

function replaceParts(page) {
  const editor = document.getElementById("editor"), focused = document.activeElement;
  editor.querySelector(".problems")?.remove();
  editor.querySelectorAll("[data-part]").forEach((part) => morph(part, page.getElementById(part.id)));
  if (!focused.isConnected) document.getElementById(focused.id)?.focus({ preventScroll: true });
  settleOrders(editor);
}

function refreshOrders() {
  const editor = document.getElementById("editor");
  if (!editor || isBusy()) return document.documentElement.classList.remove("refreshing");
  send(editor, { action: editor.dataset.refresh, body: new FormData(editor), refresh: replaceParts });
}

addEventListener("input", ({ target }) => {
  if (target.form?.id !== "editor") return;
  saveOrders(target.form);
  cancelRefresh();
  clearTimeout(refreshTimer);
  document.documentElement.classList.add("refreshing");
  refreshTimer = setTimeout(refreshOrders, isTyping(target) ? 500 : 0);
});

addEventListener("done", ({ target }) => target.id === "editor" && drafts.write(ordersDraftName(target.dataset.actor), null));

onPage((reloaded) => {
  clearTimeout(refreshTimer);
  const editor = document.getElementById("editor");
  if (editor) (reloaded && !document.body.dataset.page ? restoreOrders : settleOrders)(editor);
  // Other pages show that a draft is waiting.
  for (const note of document.querySelectorAll("[data-if-draft]")) note.hidden = !drafts.read(ordersDraftName(note.dataset.ifDraft));
});
