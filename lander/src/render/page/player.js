// Plays the frames that the program computed.
"use strict";

(() => {
  const frames = JSON.parse(byId("frames").textContent).map(
    ([step, place, velocity, lit, fuel, wallHits, touched]) =>
      ({ step, place, velocity, lit, fuel, wallHits, touched }),
  );
  const last = frames.length - 1;
  const stepsPerFrame = frames[1]?.step ?? 1;
  const flames = ["left-jet", "bottom-jet", "right-jet"].map(byId);
  const [play, scrub, rate] = ["play", "scrub", "rate"].map(byId);
  // In frames, with a fraction while playing.
  let cursor = 0;
  let animation = null;

  function show(newCursor) {
    cursor = clamp(newCursor, 0, last);
    const frame = frames[Math.floor(cursor)];
    scrub.value = Math.floor(cursor);
    drawRobot(frame);
    readOut(frame);
    camera.track(frame.place);
  }

  function drawRobot({ place: [x, y], lit }) {
    // True to size when close, and never too small to see.
    byId("robot").style.transform = `translate(${x}px, ${y}px) scale(max(1, 2 * var(--dot)))`;
    flames.forEach((flame, jet) => flame.classList.toggle("lit", lit[jet] === 1));
  }

  // Each item keeps its width, or the line would wrap anew in mid-flight and jog the map.
  function readOut(frame) {
    const total = (name) => String(frame[name]).padStart(String(frames[last][name]).length);
    const items = [
      `step ${total("step")} of ${frames[last].step}`,
      `velocity ${frame.velocity.map((part) => String(part).padStart(3))}`,
      `fuel ${total("fuel")}`,
      `wall hits ${total("wallHits")}`,
      `targets ${total("touched")}`,
    ];
    const unbroken = (item) => item.replaceAll(" ", "\u00a0");
    byId("readout").textContent = items.map(unbroken).join("   ");
  }

  function pause() {
    cancelAnimationFrame(animation);
    animation = null;
    play.textContent = "Play";
  }

  function advance(now, before = now) {
    // A hidden tab gets no frames, and should not leap ahead when it is shown again.
    const seconds = Math.min((now - before) / 1000, 1);
    show(cursor + (seconds * rate.value) / stepsPerFrame);
    if (cursor === last) pause();
    else animation = requestAnimationFrame((next) => advance(next, now));
  }

  function seek(index) {
    pause();
    show(index);
  }

  function playOrPause() {
    if (animation !== null) return pause();
    if (cursor === last) show(0);
    play.textContent = "Pause";
    animation = requestAnimationFrame(advance);
  }

  play.onclick = playOrPause;
  scrub.oninput = () => seek(+scrub.value);
  bindKeys({
    " ": playOrPause,
    ArrowLeft: () => seek(Math.floor(cursor) - 1),
    ArrowRight: () => seek(Math.floor(cursor) + 1),
    Home: () => seek(0),
    End: () => seek(last),
  });
  show(0);
})();
