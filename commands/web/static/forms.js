
// Forms are sent in the background, and the page is replaced only once the answer is here. So a failure loses nothing.
let pendingRequest;

const isBusy = () => document.documentElement.matches(".busy");

function cancelRefresh() {
  if (isBusy()) return;
  pendingRequest?.abort();
  pendingRequest = null;
}

// With `refresh`, the answer is given to that function. Such a request blocks no button, and gives way to the next.
async function send(form, { action, body, refresh }) {
  pendingRequest?.abort();
  const request = (pendingRequest = new AbortController()), quiet = Boolean(refresh);
  const sent = new Map(controlsOf(form).map((control) => [controlName(control), valueOf(control)]));
  const rewritten = quiet ? [] : form.querySelectorAll("[data-rewritten] textarea");
  rewritten.forEach((box) => (box.readOnly = true));
  document.documentElement.classList.remove("busy", "refreshing");
  document.documentElement.classList.add(quiet ? "refreshing" : "busy");
  try {
    const data = form.enctype === "multipart/form-data" ? body : new URLSearchParams(body);
    const headers = form.querySelector("[data-so-far]") ? { Accept: LINES } : {};
    const response = await fetch(action, { method: "POST", body: data, headers, signal: request.signal });
    const filename = response.headers.get("content-disposition")?.match(/filename\*?=(?:utf-8'')?"?([^"]*)/)?.[1];
    if (filename) return create("a", { download: decodeURIComponent(filename), href: URL.createObjectURL(await response.blob()) }).click();
    // The page for someone who is signed out has a style of its own, which this page's policy forbids.
    const page = new DOMParser().parseFromString((await textOf(response)).replace(/<style>.*?<\/style>/s, ""), "text/html");
    if (!page.body.dataset.reader || "failed" in page.body.dataset) {
      return showFailure(form, page.querySelector(".problems")?.textContent ?? `The server failed (${response.status}).`, quiet);
    }
    if (refresh) return refresh(page);
    if ("done" in page.body.dataset || response.redirected) form.dispatchEvent(new CustomEvent("done", { bubbles: true, detail: sent }));
    if (response.redirected) history.pushState(null, "", response.url);
    replacePage(page, form, sent);
  } catch (error) {
    if (error.name === "TypeError" && form.isConnected) showFailure(form, "No answer came from the server. Try again: sending twice does no harm.", quiet);
    else if (error.name !== "AbortError") throw error;
  } finally {
    if (pendingRequest === request) document.documentElement.classList.remove("busy", "refreshing");
    rewritten.forEach((box) => (box.readOnly = false));
  }
}

// Slow work answers in lines of JSON: its results so far, each in place of the last, and then the page.
const LINES = "application/x-ndjson";

async function textOf(response) {
  if (!response.headers.get("content-type")?.startsWith(LINES)) return response.text();
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader(), place = document.getElementById("so-far");
  for (let unread = "", chunk; !(chunk = await reader.read()).done; ) {
    const lines = (unread + chunk.value).split("\n");
    unread = lines.pop();
    for (const { page, so_far } of lines.map(JSON.parse)) {
      if (page) return page;
      const isFirst = !place.querySelector(".notice");
      place.innerHTML = so_far;
      if (isFirst) place.scrollIntoView();
    }
  }
  throw new TypeError("The answer broke off.");
}

function showFailure(form, text, quiet) {
  document.querySelector(".problems.unsent")?.remove();
  const problem = create("p", { className: "problems unsent", role: "alert", tabIndex: -1 }, `${text} What you wrote is kept here.`);
  form.prepend(problem);
  if (!quiet) problem.focus();
}

function replacePage(page, form, sent) {
  const focused = document.activeElement, [start, end] = [focused.selectionStart, focused.selectionEnd];
  const foldName = (fold) => fold.id || fold.querySelector("summary").firstChild.textContent.trim();
  const open = new Set([...document.querySelectorAll("details[open]")].map(foldName));
  const twin = (element) =>
    element.id ? document.getElementById(element.id)
    : element.form && document.forms[formName(element.form)]?.querySelector(`[name="${CSS.escape(element.name)}"]`);
  const changedSince = controlsOf(form).filter((control) => sent.get(controlName(control)) !== valueOf(control));

  document.title = page.title;
  document.body.replaceWith(page.body);
  document.querySelectorAll("details").forEach((fold) => (fold.open ||= open.has(foldName(fold))));
  changedSince.forEach((control) => twin(control) && setValue(twin(control), valueOf(control)));
  startPage(false);

  const news = document.querySelector(".problems") ?? document.querySelector("[data-focus], .result");
  if (news) return focusOn(news);
  const again = twin(focused);
  again?.focus({ preventScroll: true });
  if (start != null) again?.setSelectionRange?.(start, end);
  if (!again && !form.dataset.refresh) scrollTo(0, 0);
}

function confirmed(form, button) {
  const doubts = [form.dataset.confirm, button?.dataset.confirm];
  if (button?.matches("[data-confirm-unsent]")) {
    const unsent = [...document.querySelectorAll(NAMED_FORM)].some((other) => other !== form && hasUnsentText(other));
    doubts.push(unsent && "Something that you typed or pasted on this page has not been recorded. Go on without it?");
  }
  // The list on the page lags behind its text, so the text decides.
  if (button?.matches("[data-confirm-empty]") && !form.elements.orders.value.trim() && !form.elements.layout) {
    doubts.push("Your list is empty. Send no orders for this turn?");
  }
  return doubts.filter(Boolean).every((doubt) => confirm(doubt));
}

addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if (form.id === "sign-out") return event.preventDefault(), drafts.forgetAll().then(() => form.submit());
  if (!form.matches("[method=post]") || button?.matches("[data-download]")) return;
  event.preventDefault();
  if (isBusy() || !confirmed(form, button)) return;
  send(form, { action: button?.getAttribute("formaction") ?? form.getAttribute("action"), body: new FormData(form, button) });
});

// A form that `continues` another, as the orders drafted from a thread do, finishes that one too.
addEventListener("done", ({ target: form, detail: sent }) => {
  if (form.matches(NAMED_FORM)) forgetDraft(formName(form), sent);
  if (form.elements.continues) forgetDraft(form.elements.continues.value);
});

// The second half of a double click may land on the next page, and on quite another button.
addEventListener("click", (event) => event.detail > 1 && event.target.closest("form button:not([data-repeats])") && event.preventDefault());

// A link within the page also makes a step in history, and needs no reload.
let shownAddress;
const currentAddress = () => location.pathname + location.search;
onPage(() => (shownAddress = currentAddress()));
addEventListener("popstate", () => currentAddress() !== shownAddress && location.reload());
