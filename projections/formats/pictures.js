
// Panning and zooming for pictures, and a cue under each table that is wider than the screen.
(() => {
  const zoomOf = (frame) => Number(frame.dataset.zoom ?? 1);
  const naturalSize = (frame) => frame.querySelector(":scope > :last-child svg, :scope > svg").viewBox.baseVal;
  const fitting = (frame) => Math.min((frame.offsetWidth - 2) / naturalSize(frame).width, (parseFloat(getComputedStyle(frame).maxHeight) - 4) / naturalSize(frame).height);

  // The point under the pointer, or else the middle, stays where it is.
  function zoom(frame, wanted, { clientX, clientY } = {}) {
    const box = frame.getBoundingClientRect(), level = Math.min(Math.max(wanted, Math.min(fitting(frame), 1)), 3);
    const x = clientX ? clientX - box.left : box.width / 2, y = clientY ? clientY - box.top : box.height / 2;
    const growth = level / zoomOf(frame), { scrollLeft, scrollTop } = frame;
    frame.dataset.zoom = level;
    frame.querySelectorAll("svg").forEach((svg) => (svg.style.width = `${svg.viewBox.baseVal.width * level}px`));
    frame.scrollTo((scrollLeft + x) * growth - x, (scrollTop + y) * growth - y);
    showCue(frame);
  }

  function showCue(frame) {
    const overflowing = frame.scrollWidth > frame.clientWidth + 1 || frame.scrollHeight > frame.clientHeight + 1;
    frame.classList.toggle("overflowing", overflowing);
    frame.nextElementSibling.firstChild.textContent = overflowing ? "Drag to see the rest." : "";
  }

  function addButtons(frame) {
    const bar = Object.assign(document.createElement("div"), { className: "zoom" });
    bar.append(document.createElement("span"));
    const buttons = [["−", "Zoom out", () => zoomOf(frame) / 1.4], ["+", "Zoom in", () => zoomOf(frame) * 1.4], ["Fit", "Fit it all in", () => fitting(frame)]];
    for (const [textContent, ariaLabel, level] of buttons) {
      bar.append(Object.assign(document.createElement("button"), { type: "button", textContent, ariaLabel, onclick: () => zoom(frame, level()) }));
    }
    frame.after(bar);
  }

  function addGestures(frame) {
    let dragged = 0, spread = 0;
    const spreadOf = ([a, b]) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    const middleOf = ([a, b]) => ({ clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 });
    const on = (type, listener) => frame.addEventListener(type, listener, { passive: false, capture: true });
    on("pointerdown", () => (dragged = 0));
    on("pointermove", ({ pointerType, buttons, movementX, movementY }) => {
      if (pointerType !== "mouse" || buttons !== 1) return;
      dragged += Math.hypot(movementX, movementY);
      frame.scrollBy(-movementX, -movementY);
    });
    on("dragstart", (event) => event.preventDefault());
    on("click", (event) => dragged > 5 && (event.preventDefault(), event.stopPropagation()));
    on("wheel", (event) => event.ctrlKey && (event.preventDefault(), zoom(frame, zoomOf(frame) * Math.exp(-event.deltaY / 300), event)));
    on("touchstart", ({ touches }) => touches.length === 2 && (spread = spreadOf(touches)));
    on("touchmove", (event) => {
      if (event.touches.length !== 2) return;
      if (event.cancelable) event.preventDefault();
      zoom(frame, (zoomOf(frame) * spreadOf(event.touches)) / spread, middleOf(event.touches));
      spread = spreadOf(event.touches);
    });
  }

  const middle = (element, box = element.getBoundingClientRect()) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

  // The middle of a ring of places is empty. So a picture opens where most of its labels are in view, or at its `data-centre`.
  function centre(frame) {
    const { clientWidth, clientHeight } = frame, whole = middle(frame.lastElementChild), own = frame.querySelector("[data-centre]");
    const labels = [...frame.lastElementChild.querySelectorAll("svg > g:not([transform*=scale]) text")];
    const spots = own || labels.length > 400 ? [] : labels.map((label) => middle(label));
    const inView = (at) => spots.filter(({ x, y }) => Math.abs(x - at.x) < clientWidth * 0.4 && Math.abs(y - at.y) < clientHeight * 0.4);
    const best = spots.map(inView).reduce((most, each) => (each.length > most.length * 1.3 ? each : most), inView(whole));
    const between = (axis) => (Math.min(...best.map((at) => at[axis])) + Math.max(...best.map((at) => at[axis]))) / 2;
    const { x, y } = own ? middle(own) : best.length ? { x: between("x"), y: between("y") } : whole;
    frame.scrollBy(x - middle(frame).x, y - middle(frame).y);
  }

  // The edge fades, so that a number which is cut off is not taken for a smaller one.
  const fadeEdge = (table) => table.classList.toggle("cut", table.scrollLeft + table.clientWidth < table.scrollWidth - 1);
  addEventListener("scroll", ({ target }) => target.matches?.(".document .table") && fadeEdge(target), true);

  function showTableCue(table) {
    const overflowing = table.scrollWidth > table.clientWidth + 1;
    if (table.nextElementSibling?.matches(".more-columns")) table.nextElementSibling.remove();
    if (overflowing) table.after(Object.assign(document.createElement("p"), { className: "more-columns", textContent: "Scroll sideways for more columns →" }));
    table.tabIndex = overflowing ? 0 : -1;
    fadeEdge(table);
  }

  // Something in a closed fold has no size until the fold is opened.
  const sizes = new ResizeObserver((entries) =>
    requestAnimationFrame(() => entries.forEach(({ target }) => target.isConnected && (target.matches(".frame") ? showCue : showTableCue)(target))));

  function start() {
    sizes.disconnect();
    document.querySelectorAll(".document .frame").forEach((frame) => {
      if (!frame.nextElementSibling?.matches(".zoom")) [addButtons, addGestures, centre].forEach((step) => step(frame));
    });
    document.querySelectorAll(".document :is(.frame, .table)").forEach((each) => sizes.observe(each));
  }
  addEventListener("DOMContentLoaded", start);
  addEventListener("documentchange", start);
})();
