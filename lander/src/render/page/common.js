// What the scripts share. A place is [x, y] in the mission's pixels, and a dot is a pixel of the screen.
"use strict";

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
// Makes a pair from the axes 0 and 1.
const onBothAxes = (along) => [along(0), along(1)];
