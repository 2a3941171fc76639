
// The map. Tapping a place updates the page around the map, so that the pan and the zoom stay as they are.
function showPlace(address, tapped) {
  const form = document.getElementById("map-form"), body = new FormData(form);
  const draft = new URLSearchParams(drafts.read(ordersDraftName(form.dataset.actor))?.fields);
  if (draft.has("orders")) body.set("orders", draft.get("orders"));
  else if (!tapped) return;
  send(form, { action: address, body, refresh(page) {
    for (const part of ["#map .marks", "#beside-map"]) document.querySelector(part).replaceWith(page.querySelector(part));
    history.replaceState(null, "", address);
    shownAddress = currentAddress();
    if (tapped) focusOn(document.getElementById("place"));
  } });
}

addEventListener("click", (event) => {
  const link = event.target.closest("#map [data-place]");
  if (!link) return;
  event.preventDefault();
  showPlace(link.getAttribute("href"), true);
});

onPage(() => document.getElementById("map-form") && showPlace(location.href, false));
