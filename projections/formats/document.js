(() => {
  addEventListener("input", ({ target: slider }) => {
    const slides = slider.closest(".document .slides");
    slides?.querySelectorAll("[data-label]").forEach((frame, place) => {
      frame.hidden = place !== slider.valueAsNumber;
      if (frame.hidden) return;
      slides.querySelector("output").textContent = frame.dataset.label;
      slider.setAttribute("aria-valuetext", frame.dataset.label);
    });
  });

  // Older browsers do not open a fold for a link that leads into it.
  const reveal = (hash) => {
    const target = document.getElementById(hash.slice(1));
    let fold;
    while ((fold = target?.closest(".document details:not([open])"))) {
      fold.open = true;
      target.scrollIntoView();
    }
  };
  addEventListener("click", ({ target }) => {
    const link = target.closest?.(".document a[href^='#']");
    if (link) reveal(link.hash);
  });
  for (const moment of ["load", "hashchange"]) addEventListener(moment, () => reveal(location.hash));

  // Nobody can open a fold on paper.
  addEventListener("beforeprint", () => {
    const closed = document.querySelectorAll(".document details:not([open])");
    closed.forEach((fold) => (fold.open = true));
    addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
  });
})();
