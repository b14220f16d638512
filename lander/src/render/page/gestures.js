// The wheel, dragging and pinching. A point is [x, y] in the window's dots.
"use strict";

(() => {
  const WHEEL_DOTS_TO_DOUBLE = 300;
  const DOTS_A_LINE = 30;
  // A touchpad reports a pinch as small turns of the wheel, with Ctrl held.
  const TOUCHPAD_GAIN = 3;
  // A click or a tap may slip by so many dots without being a drag.
  const SLIP = 6;

  const element = byId("view");
  // The last point of each pointer that is down.
  const grips = new Map();
  let isDragging = false;

  const pointOf = (event) => [event.clientX, event.clientY];
  const distance = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);
  const halfway = (from, to) => onBothAxes((axis) => (from[axis] + to[axis]) / 2);

  function turnWheel(event) {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : DOTS_A_LINE;
    const turn = event.deltaY * unit * (event.ctrlKey ? TOUCHPAD_GAIN : 1);
    camera.zoomByHand(2 ** (-turn / WHEEL_DOTS_TO_DOUBLE), pointOf(event));
  }

  function grip(event) {
    if (event.button === 0 && grips.size < 2) grips.set(event.pointerId, pointOf(event));
  }

  function move(event) {
    const [from, to] = [grips.get(event.pointerId), pointOf(event)];
    if (!from) return;
    if (grips.size === 2) {
      const [, other] = [...grips].find(([id]) => id !== event.pointerId);
      pinch(from, to, other);
    } else {
      isDragging ||= distance(from, to) > SLIP;
      if (!isDragging) return;
      camera.drag(onBothAxes((axis) => to[axis] - from[axis]));
    }
    grips.set(event.pointerId, to);
  }

  function pinch(from, to, otherFinger) {
    const spread = (finger) => Math.max(distance(finger, otherFinger), 1);
    camera.zoomByHand(spread(to) / spread(from), halfway(from, otherFinger), halfway(to, otherFinger));
  }

  function letGo(event) {
    grips.delete(event.pointerId);
    isDragging = false;
  }

  element.addEventListener("wheel", turnWheel, { passive: false });
  element.addEventListener("pointerdown", grip);
  addEventListener("pointermove", move);
  addEventListener("pointerup", letGo);
  addEventListener("pointercancel", letGo);
})();
