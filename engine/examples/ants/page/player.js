const { width, height, ground } = game;
const [play, time, side, pair, compare, score, laid, field, exact, agreement] =
  "play time side pair compare score laid field exact agreement".split(" ").map(id => document.getElementById(id));
const TONES = ["#faf7f0", "#cfe3f5", "#8fb8e0", "#f5dc9a"];
const GROUND = { "#": "#6b655c", "+": "#f2b0a8", "-": "#b4b4b4" };
const [ANTS, FOOD] = [["#d01c1c", "#111"], "#1c9a36"];
const FRAMES_A_SECOND = 30;
const SIZE = Math.min(40, Math.max(10 / Math.max(1, width / 300, height / 300), 900 / Math.max(width, height)));
const ROW = SIZE * Math.sqrt(3) / 2;

const picture = new Uint32Array(3 * ground.length);
const [ants, markers, food] = [0, 1, 2].map(plane => picture.subarray(plane * ground.length, (plane + 1) * ground.length));
let shown = -1, timer = null;

function flip(frame) {
  for (let at = 0, index = 0; at < frame.length; at += 2) picture[index += frame[at]] ^= frame[at + 1];
}

function seek(frame) {
  while (shown < frame) flip(frames[++shown]);
  while (shown > frame) flip(frames[shown--]);
  time.value = frame;
  draw();
}

// A regular polygon in a cell, with a corner `turn` sixths of a circle from east.
function polygon(pen, colour, cell, corners, radius, turn) {
  const row = Math.floor(cell / width);
  const [x, y] = [(cell % width + row % 2 / 2 + 0.5) * SIZE, (row + 0.7) * ROW];
  pen.beginPath();
  for (const corner of corners) {
    const angle = (turn + corner) * Math.PI / 3;
    pen.lineTo(x + radius * SIZE * Math.cos(angle), y + radius * SIZE * Math.sin(angle));
  }
  pen.fillStyle = colour;
  pen.fill();
}

const HEXAGON = [0, 1, 2, 3, 4, 5], ARROW = [0, 2.4, 3.6];
const marked = (cell, pair) => markers[cell] >> 6 * side.selectedIndex + 2 * pair & 3;

function paint(canvas, valueOf) {
  const pen = canvas.getContext("2d");
  pen.fillStyle = TONES[0];
  pen.fillRect(0, 0, canvas.width, canvas.height);
  for (let cell = 0; cell < ground.length; cell++) {
    const colour = GROUND[ground[cell]] ?? (valueOf(cell) && TONES[valueOf(cell)]);
    if (colour) polygon(pen, colour, cell, HEXAGON, 0.6, 0.5);
  }
  return pen;
}

function draw() {
  const pen = paint(laid, cell => marked(cell, pair.selectedIndex));
  const home = { "+": 0, "-": 0 };
  let [known, right] = [0, 0];
  for (let cell = 0; cell < ground.length; cell++) {
    const ant = ants[cell];
    if (food[cell]) polygon(pen, FOOD, cell, HEXAGON, Math.min(0.5, 0.2 + food[cell] / 30), 0.5);
    if (ant) polygon(pen, ANTS[ant >> 3 & 1], cell, ARROW, 0.6, (ant & 7) - 1);
    if (ant >> 4) polygon(pen, FOOD, cell, HEXAGON, 0.22, 0);
    if (ground[cell] in home) home[ground[cell]] += food[cell];
    known += marked(cell, 0) > 0;
    right += marked(cell, 0) > 0 && marked(cell, 0) === game.exact[side.selectedIndex][cell];
  }
  score.value = `Round ${Math.min(shown * game.stride, game.rounds)} of ${game.rounds}: red ${home["+"]}, black ${home["-"]}`;
  agreement.textContent = `Markers 0 and 1 agree on ${right} of the ${known} cells that have them.`;
}

function drawField() {
  field.hidden = !compare.checked;
  paint(exact, cell => game.exact[side.selectedIndex][cell]);
}

function setPlaying(isPlaying) {
  clearInterval(timer);
  if (isPlaying && shown === frames.length - 1) seek(0);
  const advance = () => shown < frames.length - 1 ? seek(shown + 1) : setPlaying(false);
  timer = isPlaying ? setInterval(advance, 1000 / FRAMES_A_SECOND) : null;
  play.textContent = isPlaying ? "Pause" : "Play";
}

for (const canvas of [laid, exact]) [canvas.width, canvas.height] = [(width + 0.5) * SIZE, (height + 0.4) * ROW];
document.querySelectorAll("i").forEach((swatch, value) => swatch.style.background = TONES[value]);
time.max = frames.length - 1;
time.oninput = () => seek(time.valueAsNumber);
play.onclick = () => setPlaying(timer === null);
side.onchange = pair.onchange = compare.onchange = () => { draw(); drawField(); };
seek(0);
drawField();
