
// The rule editor: checks the file after each pause in typing, and takes the caret to a mistake.
let checkTimer;

function checkRules() {
  const form = document.querySelector("[data-rule-editor]")?.closest("form");
  if (!form || isBusy()) return;
  const refresh = (page) => document.getElementById("verdict")?.replaceChildren(...page.getElementById("verdict").childNodes);
  send(form, { action: form.getAttribute("action"), body: new FormData(form), refresh });
}

addEventListener("input", ({ target }) => {
  if (!target.closest("[data-rule-editor]") || !["rules", "files"].includes(target.name)) return;
  cancelRefresh();
  clearTimeout(checkTimer);
  checkTimer = setTimeout(checkRules, 600);
});

addEventListener("click", ({ target }) => {
  if (!target.matches("[data-rule-editor] [data-line]")) return;
  const box = target.form.elements.rules, lines = box.value.split("\n"), line = target.dataset.line - 1;
  const start = lines.slice(0, line).reduce((sum, text) => sum + text.length + 1, 0) + (target.dataset.column - 1);
  box.focus();
  box.setSelectionRange(start, start + box.value.slice(start).match(/^[\w.]*/)[0].length);
  box.scrollTop = (box.scrollHeight * line) / lines.length - box.clientHeight / 2;
});

onPage(() => clearTimeout(checkTimer));
