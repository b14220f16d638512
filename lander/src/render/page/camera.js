// Decides where the view goes: where the user sends it, or after the robot.
"use strict";

const camera = (() => {
  const BUTTON_ZOOM = 2;

  // A map without a flight has neither.
  const follow = byId("follow") ?? {};
  let robot = null;

  function track(place = robot) {
    robot = place;
    if (follow.checked) view.keepInSight(robot);
  }

  function fit() {
    follow.checked = false;
    view.fit();
  }

  function drag(shiftInDots) {
    follow.checked = false;
    view.pan(shiftInDots);
  }

  function zoomOnRobot(factor) {
    view.zoom(factor, robot);
    view.keepInSight(robot);
  }

  // Carries the place under `from` to `to`, which are points of the window.
  function zoomByHand(factor, from, to = from) {
    if (follow.checked) return zoomOnRobot(factor);
    view.zoom(factor, view.placeAt(from));
    view.pan(onBothAxes((axis) => to[axis] - from[axis]));
  }

  function zoomByButton(factor) {
    if (robot && view.sees(robot)) zoomOnRobot(factor);
    else view.zoom(factor);
  }

  const zoomIn = () => zoomByButton(BUTTON_ZOOM);
  const zoomOut = () => zoomByButton(1 / BUTTON_ZOOM);

  byId("zoom-in").onclick = zoomIn;
  byId("zoom-out").onclick = zoomOut;
  byId("fit").onclick = fit;
  follow.onchange = () => track();
  bindKeys({ "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: fit, f: () => follow.click?.() });
  new ResizeObserver(() => {
    view.resize();
    track();
  }).observe(byId("view"));

  return { track, drag, zoomByHand };
})();
