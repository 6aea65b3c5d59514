// Draws a step, with a cell as the unit of length.
const CORNERS = [0, 3, 4, 3]; // of each seat's ships; 0 is a circle
const FULL_CARGO = 700; // heavier ships are drawn no larger
const LINGER = 4; // the steps for which a loss stays marked
const INK = "#262626";
const HIGHLIGHT = "#d55e00";

// Strokes the current path once for each [colour, width].
function stroke(pen, ...layers) {
  for (const [colour, width] of layers) {
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.stroke();
  }
}

function drawYard(pen, colour) {
  pen.rect(-0.46, -0.46, 0.92, 0.92);
  pen.fillStyle = `${colour}50`;
  pen.fill();
  stroke(pen, [colour, 0.13]);
}

function drawShip(pen, seat, cargo, colour) {
  const corners = CORNERS[seat];
  const size = cargo ? 0.1 + 0.36 * Math.sqrt(Math.min(cargo / FULL_CARGO, 1)) : 0.22;
  if (!corners) pen.arc(0, 0, size, 0, 2 * Math.PI);
  for (let corner = 0; corner < corners; corner++) {
    const angle = 2 * Math.PI * (corner / corners + (seat === 3 ? 0.5 : 0));
    pen.lineTo(1.25 * size * Math.sin(angle), -1.25 * size * Math.cos(angle));
  }
  pen.closePath();
  stroke(pen, ["#fff", 0.24]); // a halo, for ships on dark cells
  pen.fillStyle = cargo ? colour : "#fff";
  pen.fill();
  stroke(pen, [colour, 0.12]);
}

function drawCross(pen, colour, age, besideShip) {
  if (besideShip) pen.transform(0.75, 0, 0, 0.75, 0.35, -0.35);
  pen.globalAlpha = age ? 0.6 * (1 - age / LINGER) : 1;
  for (const side of [-0.32, 0.32]) {
    pen.moveTo(side, -0.32);
    pen.lineTo(-side, 0.32);
  }
  stroke(pen, ["#fff", 0.48], [INK, 0.28], [colour, 0.17]);
}

function drawFrame(pen) {
  pen.rect(-0.58, -0.58, 1.16, 1.16);
  stroke(pen, ["#fff", 0.24], [INK, 0.12]);
}

function drawRing(pen) {
  pen.arc(0, 0, 1.6, 0, 2 * Math.PI);
  pen.fillStyle = `${HIGHLIGHT}20`;
  pen.fill();
  stroke(pen, [HIGHLIGHT, 0.1]);
}

const recentLosses = (game, step) => game.losses.filter((loss) => loss.step <= step && step < loss.step + LINGER);

function drawBoard(canvas, game, seats, { step, pinned, pointed, moment }) {
  const pen = canvas.getContext("2d");
  const { halite, ship, cargo, yard } = game.boards[step];
  function at(cell, draw, ...details) {
    pen.save();
    pen.translate(columnOf(cell) + 0.5, rowOf(cell) + 0.5);
    pen.beginPath();
    draw(pen, ...details);
    pen.restore();
  }

  pen.setTransform(canvas.width / SIZE, 0, 0, canvas.height / SIZE, 0, 0);
  pen.lineJoin = pen.lineCap = "round";
  pen.fillStyle = "#eee";
  pen.fillRect(0, 0, SIZE, SIZE);
  halite.forEach((amount, cell) => {
    pen.fillStyle = `hsl(0 0% ${100 - 56 * Math.min(amount / MAX_HALITE, 1) ** 0.7}%)`;
    pen.fillRect(columnOf(cell) + 0.02, rowOf(cell) + 0.02, 0.96, 0.96);
  });
  const doomed = moment && [...moment.trail, moment.cell][step - moment.step + moment.trail.length];
  if (Number.isInteger(doomed)) at(doomed, drawRing);
  for (const cell of [pinned, pointed]) if (cell !== null) at(cell, drawFrame);
  yard.forEach((owner, cell) => owner && at(cell, drawYard, seats[owner - 1].colour));
  ship.forEach((owner, cell) => owner && at(cell, drawShip, owner - 1, cargo[cell], seats[owner - 1].colour));
  for (const loss of recentLosses(game, step)) {
    at(loss.cell, drawCross, seats[loss.seat].colour, step - loss.step, ship[loss.cell] > 0);
  }
}

function cellUnder(canvas, { clientX, clientY }) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const index = (share) => Math.max(0, Math.min(Math.floor(share * SIZE), SIZE - 1));
  return index((clientY - top) / height) * SIZE + index((clientX - left) / width);
}
