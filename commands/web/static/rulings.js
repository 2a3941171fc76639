
// The controls that build a ruling: the fields offered follow the entity, and the values follow the field.
const optionIn = (list, value) =>
  [...(document.getElementById(list)?.options ?? [])].find((option) => option.value.toLowerCase() === value.trim().toLowerCase());

const partsOf = (effects) => Object.fromEntries([...effects.querySelectorAll("[data-part]")].map((control) => [control.dataset.part, control]));

function offerChoices(effects, changed) {
  const { entity, field, how, value } = partsOf(effects);
  const fields = `fields-${optionIn("entities", entity.value)?.dataset.kind}`, chosen = optionIn(fields, field.value);
  field.setAttribute("list", fields);
  value.setAttribute("list", chosen?.dataset.values ?? "");
  effects.querySelector("[data-takes]").textContent = chosen ? `${chosen.value} takes ${chosen.dataset.takes}` : "";
  if (chosen && changed === field) how.value = chosen.dataset.how;
}

function addEffect(effects) {
  const { entity, field, how, value } = partsOf(effects), box = effects.querySelector("textarea");
  const blank = [entity, field, value].find((control) => !control.value.trim());
  if (blank) return blank.focus();
  box.value = `${box.value.trim()}\n${how.value} ${entity.value} ${field.value} ${value.value}`.trim();
  box.rows = box.value.split("\n").length;
  entity.value = field.value = value.value = "";
  offerChoices(effects);
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

// This listens on the way down, so that the draft is saved with the choice that it makes.
addEventListener("input", ({ target }) => target.matches("[data-part]") && offerChoices(target.closest(".effects"), target), true);
addEventListener("click", ({ target }) => target.matches("[data-add-effect]") && addEffect(target.closest(".effects")));
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input[data-part]")) return;
  event.preventDefault();
  addEffect(event.target.closest(".effects"));
});
onPage(() => document.querySelectorAll(".effects").forEach((effects) => offerChoices(effects)));
