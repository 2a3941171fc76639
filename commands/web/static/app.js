
// Every page works without this. It adds copying, live checking, and calm about double clicks.
(() => {
  document.documentElement.classList.add("has-script");
  // Reloading the answer to a form shows the page, rather than sending the form again.
  if (document.body.dataset.page) history.replaceState(null, "", document.body.dataset.page);
  document.querySelector(".problems")?.focus();

  addEventListener("click", async ({ target }) => {
    if (!target.matches("[data-copy]")) return;
    const box = target.closest(".copy").querySelector("textarea");
    const concealed = box.hidden;
    // Browsers offer the clipboard only over TLS or on loopback.
    const copied = await (navigator.clipboard?.writeText(box.value).then(() => true, () => false) ?? false);
    box.hidden = false;
    box.select();
    const done = copied || document.execCommand("copy");
    box.hidden = concealed && done;
    target.textContent = done ? target.dataset.copy || "Copied" : "Press Ctrl+C";
  });

  // The second half of a double click may land on the next page, and on quite another button.
  addEventListener("click", (event) => event.detail > 1 && event.target.closest("form button") && event.preventDefault());

  addEventListener("submit", (event) => {
    const form = event.target;
    if (event.defaultPrevented || form.method !== "post" || event.submitter?.matches("[data-download]")) return;
    if (form.ariaBusy) return event.preventDefault();
    form.ariaBusy = "true";
    setTimeout(() => (form.ariaBusy = null), 10000);
  });

  const editor = document.getElementById("editor");
  if (!editor) return;
  const box = editor.elements.orders;
  const checkButton = document.getElementById("check");
  let timer, latest = 0, unsent = Boolean(document.querySelector("#verdict > *"));

  async function check(button) {
    clearTimeout(timer);
    const body = new URLSearchParams(new FormData(editor, button)), mine = ++latest, before = box.value;
    body.set("live", "yes");
    let verdict;
    try {
      const response = await fetch(button.formAction, { method: "POST", body });
      verdict = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("verdict");
    } catch {}
    if (mine !== latest || box.value !== before) return;
    const shown = document.getElementById("verdict");
    if (!verdict) return shown.replaceChildren("These could not be checked just now.");
    editor.querySelector(".blank .problems")?.remove();
    if ("unadded" in verdict.dataset) return button.parentElement.before(...verdict.children);
    shown.replaceChildren(...verdict.children);
    if (button === checkButton) return;
    box.value = verdict.dataset.text;
    unsent = true;
    button.closest("details").open = false;
    box.scrollIntoView({ block: "nearest" });
  }

  box.addEventListener("input", () => {
    unsent = true;
    clearTimeout(timer);
    if (box.value.trim()) timer = setTimeout(() => check(checkButton), 500);
    else document.getElementById("verdict").replaceChildren();
  });
  editor.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches(".blank input")) return;
    event.preventDefault();
    check(event.target.closest(".blank").querySelector("button"));
  });
  editor.addEventListener("submit", (event) => {
    if (!event.submitter?.hasAttribute("formaction")) return void (unsent = false);
    event.preventDefault();
    check(event.submitter);
  });
  addEventListener("beforeunload", (event) => unsent && event.preventDefault());
})();
