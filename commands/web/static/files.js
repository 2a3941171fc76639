
// Chosen files. A reload empties a file's control, so a copy of each is kept in the browser with the form's draft.
const keptFiles = {
  // This serves the page as it is, and browsers that allow no storage.
  memory: new Map(),

  // Runs one request on the store, and gives its result, or nothing if the browser refuses.
  async ask(makeRequest) {
    const answer = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }));
    try {
      this.database ??= answer(Object.assign(indexedDB.open("turnledger"), { onupgradeneeded: ({ target }) => target.result.createObjectStore("files") }));
      return await answer(makeRequest((await this.database).transaction("files", "readwrite").objectStore("files")));
    } catch {}
  },

  async write(key, files) {
    this.memory.set(key, files);
    if (!files.length) return this.ask((store) => store.delete(key));
    const copies = await Promise.all(files.map(async (file) => new File([await file.arrayBuffer()], file.name, file)));
    if (this.memory.get(key) === files) await this.ask((store) => store.put({ files: copies, at: Date.now() }, key));
  },

  async read(key) {
    const kept = this.memory.has(key) ? null : await this.ask((store) => store.get(key));
    if (kept && Date.now() - kept.at >= DRAFT_DAYS * 864e5) await this.write(key, []);
    return this.memory.get(key) ?? kept?.files ?? [];
  },

  forget(prefix) {
    for (const key of this.memory.keys()) if (key.startsWith(prefix)) this.memory.set(key, []);
    return this.ask((store) => store.delete(IDBKeyRange.bound(prefix, `${prefix}\uffff`)));
  },
};

const fileKey = (control) => drafts.key(`${formName(control.form)}/${controlName(control)}`);

async function restoreFiles(control, reloaded) {
  const key = fileKey(control), files = keptFiles.memory.get(key) ?? (await keptFiles.read(key)), transfer = new DataTransfer();
  if (!files.length || control.files.length) return;
  files.forEach((file) => transfer.items.add(file));
  control.files = transfer.files;
  unfold(control);
  if (!reloaded) return;
  const clear = () => ((control.value = ""), keptFiles.write(key, []));
  control.closest("label").after(notice("This is a copy from when you chose it. If you have changed the file since, choose it again.", "Clear it", clear));
}

// A backup holds every secret of the game and may be large, so its control is marked to be left out.
const KEPT_FILES = `${NAMED_FORM} [type=file]:not([data-unkept])`;
addEventListener("input", ({ target }) => {
  if (!target.matches(KEPT_FILES)) return;
  target.closest("label").parentNode.querySelector("label + .notice")?.remove();
  keptFiles.write(fileKey(target), [...target.files]);
});
onPage((reloaded) => document.querySelectorAll(KEPT_FILES).forEach((control) => restoreFiles(control, reloaded)));
