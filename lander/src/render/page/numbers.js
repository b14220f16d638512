// Puts each target's number where the program found room for it at this zoom.
"use strict";

(() => {
  const numbers = [...byId("numbers").querySelectorAll("text")].map((text) => ({
    text,
    levels: JSON.parse(text.dataset.offsets),
  }));

  // Returns whether it has room.
  function place({ text, levels }, dot) {
    const [, offset] = levels.findLast(([widestDot]) => dot <= widestDot) ?? [];
    text.style.display = offset ? "" : "none";
    if (offset) text.setAttribute("transform", `translate(${offset})`);
    return Boolean(offset);
  }

  view.onZoom((dot) => {
    const crowded = numbers.filter((number) => !place(number, dot));
    byId("crowded").hidden = crowded.length === 0;
  });
})();
