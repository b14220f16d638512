// Plays the frames that the program computed.
"use strict";

(() => {
  const frames = JSON.parse(byId("frames").textContent);
  const last = frames.length - 1;
  const lastStep = frames[last][0];
  const stepsPerFrame = last > 0 ? frames[1][0] : 1;
  const flames = ["left-jet", "bottom-jet", "right-jet"].map(byId);
  const [play, scrub, rate, follow] = ["play", "scrub", "rate", "follow"].map(byId);
  // In frames, with a fraction while playing.
  let cursor = 0;
  let animation = null;

  function show(newCursor) {
    cursor = Math.min(Math.max(newCursor, 0), last);
    const index = Math.floor(cursor);
    const [step, [x, y], [vx, vy], lit, fuel, wallHits, touched] = frames[index];
    scrub.value = index;
    // True to size when close, and never too small to see.
    byId("robot").style.transform = `translate(${x}px, ${y}px) scale(max(1, 1.4 * var(--dot)))`;
    flames.forEach((flame, jet) => flame.classList.toggle("lit", lit[jet] === 1));
    const padded = (number, width) => String(number).padStart(width);
    byId("readout").textContent = [
      `step ${padded(step, String(lastStep).length)} of ${lastStep}`,
      `velocity ${padded(vx, 3)},${padded(vy, 3)}`,
      `fuel ${fuel}`,
      `wall hits ${wallHits}`,
      `targets ${touched}`,
    ].join("   ");
    if (follow.checked) view.keepInSight(x, y);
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

  play.onclick = () => {
    if (animation !== null) return pause();
    if (cursor === last) show(0);
    play.textContent = "Pause";
    animation = requestAnimationFrame(advance);
  };
  scrub.oninput = () => seek(+scrub.value);
  follow.onchange = () => show(cursor);
  addEventListener("keydown", (event) => {
    const index = Math.floor(cursor);
    const goal = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: last }[event.key];
    // Keys that already mean something to the browser, or to the control in focus, stay so.
    if (event.altKey || event.ctrlKey || event.metaKey || event.target === rate) return;
    if (goal !== undefined) seek(goal);
    else if (event.key === " " && [document.body, scrub].includes(event.target)) play.click();
    else return;
    event.preventDefault();
  });
  show(0);
})();
