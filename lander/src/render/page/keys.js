// Keys that act on the page, whichever control was clicked last.
"use strict";

const bindKeys = (() => {
  const actions = new Map();
  // Whoever reaches a control by Tab presses it with Space.
  let tabbedTo = null;

  function isOurs(event) {
    const isBrowsers = event.altKey || event.ctrlKey || event.metaKey;
    const isControls = event.key === " " && event.target === tabbedTo;
    return actions.has(event.key) && !isBrowsers && !isControls;
  }

  addEventListener("keydown", (event) => {
    if (!isOurs(event)) return;
    // Or the control in focus would act on the key as well.
    event.preventDefault();
    if (!(event.repeat && event.key === " ")) actions.get(event.key)();
  });
  addEventListener("keyup", (event) => {
    // Some browsers press a button when Space is let go.
    if (isOurs(event)) event.preventDefault();
    if (event.key === "Tab") tabbedTo = event.target.closest("button, select, [type=checkbox]");
  });
  addEventListener("pointerdown", () => (tabbedTo = null));

  return (bindings) => Object.entries(bindings).forEach(([key, act]) => actions.set(key, act));
})();
