// Zooming and panning. Without it the page still reads, and its links still work.
const MOST_ZOOM = 32;
const CLOSE_UP = 3;

const zoomOf = (view) => Number(view.style.getPropertyValue("--zoom") || 1);

// Zoom so that the point (x, y) of the window stays where it is.
function zoomTo(view, zoom, x = view.clientWidth / 2, y = view.clientHeight / 2) {
  const limited = Math.min(Math.max(zoom, 1), MOST_ZOOM);
  const growth = limited / zoomOf(view);
  const left = (view.scrollLeft + x) * growth - x;
  const top = (view.scrollTop + y) * growth - y;
  view.style.setProperty("--zoom", limited);
  view.scrollTo(left, top);
  fitScaleBar(view.parentElement.querySelector(".scale"), limited);
}

// The bar stands for fewer metres as the zoom grows, so that it keeps about its length.
function fitScaleBar(scale, zoom) {
  if (!scale) return;
  const divisor = [50, 20, 10, 5, 2, 1].find((step) => step <= zoom);
  const caption = scale.querySelector("[data-metres]");
  scale.style.setProperty("--stretch", zoom / divisor);
  caption.textContent = `${Number((caption.dataset.metres / divisor).toPrecision(3))} m`;
}

function zoomAtPointer(view, factor, event) {
  const box = view.getBoundingClientRect();
  event.preventDefault();
  zoomTo(view, zoomOf(view) * factor, event.clientX - box.left, event.clientY - box.top);
}

function closeUp(element) {
  const view = element.closest(".window");
  zoomTo(view, Math.max(zoomOf(view), CLOSE_UP));
  element.scrollIntoView({ block: "center", inline: "center" });
}

function on(selector, type, handle) {
  for (const element of document.querySelectorAll(selector)) {
    element.addEventListener(type, (event) => handle(element, event), { passive: false });
  }
}

for (const tools of document.querySelectorAll(".tools")) tools.hidden = false;

addEventListener("beforeprint", () => {
  for (const view of document.querySelectorAll(".window")) zoomTo(view, 1);
});
on("[data-zoom]", "click", (button) => {
  const view = button.closest(".plan").querySelector(".window");
  zoomTo(view, zoomOf(view) * button.dataset.zoom);
});
on(".window", "dblclick", (view, event) => zoomAtPointer(view, event.shiftKey ? 0.5 : 2, event));
on(".window", "wheel", (view, event) => {
  if (event.ctrlKey || event.metaKey) zoomAtPointer(view, Math.exp(-event.deltaY / 300), event);
});
on(".window", "mousemove", (view, event) => {
  if (event.buttons === 1) view.scrollBy(-event.movementX, -event.movementY);
});
on("[data-shows]", "change", (box) => {
  const marks = box.closest("section").querySelectorAll("[data-group]");
  for (const mark of marks) {
    if (mark.dataset.group === box.dataset.shows) mark.toggleAttribute("hidden", !box.checked);
  }
});
on("a.number", "click", (link, event) => {
  const mark = document.querySelector(link.hash);
  event.preventDefault();
  mark.hidden = false;
  location.hash = link.hash;
  closeUp(mark);
});
on("[data-plan]", "click", (section, event) => {
  if (!event.target.dataset.at) return;
  const pointer = document.querySelector(`#${section.dataset.plan} .pointer`);
  pointer.style.cssText = event.target.dataset.at;
  pointer.hidden = false;
  closeUp(pointer);
});
