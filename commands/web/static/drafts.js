
// Drafts: whatever is typed or chosen in a named form is kept in the browser until that form has been acted on.
const DRAFT_DAYS = 60;

const drafts = {
  // The copy in memory serves where the browser allows no storage.
  memory: new Map(),

  key: (name) => `${document.body.dataset.reader}/${name}`,

  read(name) {
    try {
      const draft = JSON.parse(localStorage.getItem(this.key(name)));
      return draft && Date.now() - draft.at < DRAFT_DAYS * 864e5 ? draft : null;
    } catch {
      return this.memory.get(this.key(name));
    }
  },

  write(name, draft) {
    const key = this.key(name);
    this.memory.set(key, draft);
    try {
      if (draft) localStorage.setItem(key, JSON.stringify({ ...draft, at: Date.now() }));
      else localStorage.removeItem(key);
    } catch {}
  },

  forgetAll() {
    const campaign = document.body.dataset.reader.split("/")[0];
    try {
      Object.keys(localStorage).filter((key) => key.startsWith(campaign)).forEach((key) => localStorage.removeItem(key));
    } catch {}
    return keptFiles.forget(campaign);
  },
};

const NAMED_FORM = "form[method=post][name]";
const formName = (form) => form.getAttribute("name");
const isTick = (control) => ["checkbox", "radio"].includes(control.type);
const controlName = (control) => (isTick(control) ? `${control.name}=${control.value}` : control.id || control.name);
const valueOf = (control) => (isTick(control) ? control.checked : control.value);
const setValue = (control, value) => (control[isTick(control) ? "checked" : "value"] = value);
const controlsOf = (form) =>
  [...form.querySelectorAll(":is(input, select, textarea)[name]:not([type=hidden], [type=password], [type=file], [readonly])")];

function defaultOf(control) {
  if (!control.options) return isTick(control) ? control.defaultChecked : control.defaultValue;
  return ([...control.options].find((option) => option.defaultSelected) ?? control.options[0])?.value;
}

// Each changed control is kept with the value that the page gave it, so that a draft never hides newer content.
function saveDraft(form) {
  const earlier = drafts.read(formName(form)), fields = {};
  for (const control of controlsOf(form)) {
    const name = controlName(control), value = valueOf(control);
    const base = earlier?.fields[name]?.base ?? defaultOf(control);
    if (value !== base) fields[name] = { base, value };
  }
  drafts.write(formName(form), Object.keys(fields).length ? { turn: document.body.dataset.turn, fields } : null);
}

// Forgets what was sent, and keeps anything that was typed while the answer was on its way.
function forgetDraft(name, sent) {
  const draft = drafts.read(name), unsent = ([field, { value }]) => sent && value !== sent.get(field);
  const fields = Object.entries(draft?.fields ?? {}).filter(unsent);
  drafts.write(name, fields.length ? { ...draft, fields: Object.fromEntries(fields) } : null);
  keptFiles.forget(drafts.key(`${name}/`));
}

function restoreDraft(form, reloaded) {
  const draft = drafts.read(formName(form)), restored = [], displaced = [];
  for (const control of controlsOf(form)) {
    const field = draft?.fields[controlName(control)];
    if (field && field.value !== defaultOf(control)) (field.base === defaultOf(control) ? restored : displaced).push([control, field.value]);
  }
  const fill = (pairs) => pairs.forEach(([control, value]) => (setValue(control, value), unfold(control)));
  fill(restored);
  const clear = () => (form.reset(), forgetDraft(formName(form)));
  if (displaced.length && reloaded) {
    form.prepend(notice("This has changed since you last edited it.", "Bring back my version", () => fill(displaced)));
  } else if (restored.length && draft.turn !== document.body.dataset.turn) {
    form.prepend(notice(`You filled this in during turn ${draft.turn}, and did not send it.`, "Clear it", clear));
  } else if (restored.length && reloaded) {
    form.prepend(notice("This is as you left it.", "Clear it", clear));
  }
}

function unfold(element) {
  for (let fold; (fold = element.closest("details:not([open])")); ) fold.open = true;
}

function notice(text, label, action) {
  const element = create("p", { className: "notice small" }, `${text} `);
  element.append(create("button", { type: "button", className: "plain", onclick: () => (action(), element.remove()) }, label));
  return element;
}

function hasUnsentText(form) {
  const isTyped = drafts.read(formName(form)) && controlsOf(form).some((control) => control.type === "textarea" && control.value.trim());
  return isTyped || [...form.querySelectorAll("[type=file]")].some((control) => control.files.length);
}

addEventListener("input", ({ target }) => target.form?.matches(NAMED_FORM) && saveDraft(target.form));
onPage((reloaded) => document.querySelectorAll(NAMED_FORM).forEach((form) => restoreDraft(form, reloaded)));
