
// Every page works without script. This file has what the others share, and the small comforts of every page.
const pageHooks = [];
// Runs a function for each page shown. It is told whether the page was loaded afresh, or is the answer to a form.
const onPage = (hook) => pageHooks.push(hook);

function startPage(reloaded) {
  // Reloading the answer to a form shows the page, rather than sending the form again.
  if (document.body.dataset.page) history.replaceState(null, "", document.body.dataset.page);
  pageHooks.forEach((hook) => hook(reloaded));
  showReaders();
  dispatchEvent(new Event("documentchange"));
}

function create(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function focusOn(element) {
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: element.matches(".result") ? "start" : "nearest" });
}

// A box whose readers are chosen in a menu names the present choice.
function showReaders() {
  for (const label of document.querySelectorAll("[data-chosen-in]")) {
    const option = label.closest("form").elements[label.dataset.chosenIn]?.selectedOptions?.[0];
    if (option) label.textContent = { gm: "you alone", public: "everyone" }[option.value] ?? `${option.text} and you`;
  }
}

// A long text is not sent twice with its page, but is fetched when it is wanted.
async function textAt(address) {
  const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
  return page.querySelector(".copy textarea").value;
}

async function copyText(button) {
  if (button.dataset.textAt) button.dataset.text ??= await textAt(button.dataset.textAt);
  const bar = button.closest(".copy"), box = bar.querySelector("textarea") ?? create("textarea", { value: button.dataset.text, readOnly: true });
  // Browsers offer the clipboard only over TLS or on loopback. Elsewhere the text must be on the page, and selected.
  let copied = await navigator.clipboard?.writeText(box.value).then(() => true, () => false);
  if (!copied) {
    if (!box.isConnected) bar.append(box);
    box.select();
    copied = document.execCommand("copy");
  }
  button.textContent = copied ? "Copied" : "Press Ctrl+C";
}

async function copyPicture(button) {
  try {
    const picture = fetch(button.dataset.picture).then((response) => response.blob());
    await navigator.clipboard.write([new ClipboardItem({ "image/png": picture })]);
    button.textContent = "Copied";
  } catch {
    location.assign(button.dataset.picture);
  }
}

addEventListener("click", ({ target }) => target.matches("[data-copy]") && (target.dataset.picture ? copyPicture : copyText)(target));
addEventListener("change", showReaders);

// Each press of such a button goes to the next element of its kind, and round again.
addEventListener("click", ({ target: button }) => {
  if (!button.dataset?.next) return;
  const all = document.querySelectorAll(button.dataset.next), next = all[(button.pressed = (button.pressed ?? -1) + 1) % all.length];
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "center" });
});

// A menu in the toolbar takes effect when it is tapped. With the keyboard, which steps through options, Show does that.
let usedPointer = true;
addEventListener("pointerdown", () => (usedPointer = true));
addEventListener("keydown", () => (usedPointer = false));
addEventListener("change", ({ target }) => usedPointer && target.matches(".toolbar select") && target.form.requestSubmit());

document.documentElement.classList.add("has-script");
addEventListener("DOMContentLoaded", () => {
  startPage(true);
  document.querySelector(".problems")?.focus();
});
