// Zoom and pan. Places are in the mission's pixels, and a dot is a pixel of the screen.
"use strict";

const byId = (id) => document.getElementById(id);

const view = (() => {
  const SMALLEST_DOT = 0.05;
  const BUTTON_ZOOM = 2;
  // This much closer than the scale that the numbers were laid out for, all of them show.
  const ROOMY_ZOOM = 3;

  const element = byId("view");
  const [width, height, layoutDot] = ["width", "height", "dot"].map((key) => +element.dataset[key]);
  const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
  const fittingDot = () => 1.03 * Math.max(width / element.clientWidth, height / element.clientHeight);
  let x, y, dot, isFitted;

  function show(newX, newY, newDot = dot) {
    [x, y, dot] = [clamp(newX, 0, width), clamp(newY, 0, height), newDot];
    isFitted = false;
    const [across, down] = [element.clientWidth * dot, element.clientHeight * dot];
    for (const layer of element.children) {
      layer.setAttribute("viewBox", `${x - across / 2} ${y - down / 2} ${across} ${down}`);
    }
    element.style.setProperty("--dot", dot);
    element.classList.toggle("roomy", dot * ROOMY_ZOOM <= layoutDot || dot <= SMALLEST_DOT);
  }

  function fit() {
    show(width / 2, height / 2, fittingDot());
    isFitted = true;
  }

  // Keeps still the place that is `right` and `down` dots from the middle.
  function zoom(factor, right = 0, down = 0) {
    const newDot = clamp(dot / factor, SMALLEST_DOT, 2 * fittingDot());
    show(x + right * (dot - newDot), y + down * (dot - newDot), newDot);
  }

  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    const box = element.getBoundingClientRect();
    const distance = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    const right = event.clientX - box.left - box.width / 2;
    zoom(2 ** (-distance / 300), right, event.clientY - box.top - box.height / 2);
  }, { passive: false });

  let grip = null;
  element.addEventListener("pointerdown", (event) => {
    if (event.isPrimary && event.button === 0) grip = event;
  });
  addEventListener("pointermove", (event) => {
    if (event.pointerId !== grip?.pointerId) return;
    show(x - (event.clientX - grip.clientX) * dot, y - (event.clientY - grip.clientY) * dot);
    grip = event;
  });
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (grip = null));

  byId("zoom-in").onclick = () => zoom(BUTTON_ZOOM);
  byId("zoom-out").onclick = () => zoom(1 / BUTTON_ZOOM);
  byId("fit").onclick = fit;
  addEventListener("keydown", (event) => {
    const button = { "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", 0: "fit" }[event.key];
    if (button && !event.ctrlKey && !event.metaKey) byId(button).click();
  });
  new ResizeObserver(() => (isFitted ? fit() : show(x, y))).observe(element);
  fit();

  // Moves only when the place nears an edge, since each move repaints the cave.
  function keepInSight(placeX, placeY) {
    const isFar = (distance, dots) => Math.abs(distance) > 0.35 * dots * dot;
    if (isFar(placeX - x, element.clientWidth) || isFar(placeY - y, element.clientHeight)) {
      show(placeX, placeY);
    }
  }

  return { keepInSight };
})();
