// The part of the map that is on the screen.
"use strict";

const view = (() => {
  // The dots around the whole map, which the marks on its edge reach into.
  const MARGIN = 12;
  // The share of the view, from its middle, in which a place is well in sight.
  const WELL_INSIDE = 0.35;

  const element = byId("view");
  const layers = element.querySelectorAll(":scope > svg");
  const mapSize = [+element.dataset.width, +element.dataset.height];
  const smallestDot = +element.dataset.smallestDot;
  const zoomListeners = [];
  let middle, dot, isFitted;

  const dots = (axis) => [element.clientWidth, element.clientHeight][axis];
  const span = (axis) => dots(axis) * dot;
  const isWithin = (share, place, axis) => Math.abs(place[axis] - middle[axis]) <= share * span(axis);

  function fittingDot() {
    const needed = onBothAxes((axis) => mapSize[axis] / Math.max(dots(axis) - 2 * MARGIN, 1));
    return Math.max(...needed, 2 * smallestDot);
  }

  function show(newMiddle, newDot = dot) {
    const isZoomed = newDot !== dot;
    middle = onBothAxes((axis) => clamp(newMiddle[axis], 0, mapSize[axis]));
    [dot, isFitted] = [newDot, false];
    const box = [...onBothAxes((axis) => middle[axis] - span(axis) / 2), ...onBothAxes(span)];
    layers.forEach((layer) => layer.setAttribute("viewBox", box.join(" ")));
    element.style.setProperty("--dot", dot);
    if (isZoomed) zoomListeners.forEach((listener) => listener(dot));
  }

  function fit() {
    show(onBothAxes((axis) => mapSize[axis] / 2), fittingDot());
    isFitted = true;
  }

  // The `anchor` stays where it is on the screen.
  function zoom(factor, anchor = middle) {
    const newDot = clamp(dot / factor, smallestDot, 2 * fittingDot());
    show(onBothAxes((axis) => anchor[axis] + ((middle[axis] - anchor[axis]) * newDot) / dot), newDot);
  }

  function pan(shiftInDots) {
    show(onBothAxes((axis) => middle[axis] - shiftInDots[axis] * dot));
  }

  // The place under a point of the window.
  function placeAt(point) {
    const { left, top } = element.getBoundingClientRect();
    return onBothAxes((axis) => middle[axis] + (point[axis] - [left, top][axis] - dots(axis) / 2) * dot);
  }

  // The middle nearest to `place` that wastes none of the view on what lies beyond the map.
  function framed(place, axis) {
    const inset = Math.min(span(axis) / 2 - MARGIN * dot, mapSize[axis] / 2);
    return clamp(place[axis], inset, mapSize[axis] - inset);
  }

  // Moves only when the place nears an edge, since each move repaints the cave.
  function keepInSight(place) {
    const goal = onBothAxes((axis) => framed(isWithin(WELL_INSIDE, place, axis) ? middle : place, axis));
    if (goal.some((at, axis) => Math.abs(at - middle[axis]) > dot)) show(goal);
  }

  function resize() {
    if (isFitted) fit();
    else show(middle);
  }

  function onZoom(listener) {
    zoomListeners.push(listener);
    listener(dot);
  }

  const sees = (place) => isWithin(0.5, place, 0) && isWithin(0.5, place, 1);

  fit();
  return { fit, zoom, pan, resize, keepInSight, placeAt, sees, onZoom };
})();
