// Starts every Halite player on the page that has not been started yet.
(() => {
  const SIZE = 21;
  const CELLS = SIZE * SIZE;
  const SCORES = 4;
  const CORNERS = [0, 3, 4, 3]; // of each seat's ships; 0 is a circle

  // Undoes the packing in __init__.py: four blocks, of which three are differences from the step before.
  async function unpack(text, steps, seats) {
    const packed = new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);
    const buffer = await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
    const scores = new Int32Array(buffer, 0, steps * seats * SCORES);
    const [shades, yards, ships] = [0, 1, 2].map(
      (block) => new Int8Array(buffer, scores.byteLength + block * steps * CELLS, steps * CELLS),
    );
    for (const values of [scores, shades, yards]) {
      const width = values.length / steps;
      for (let i = width; i < values.length; i++) values[i] += values[i - width];
    }
    return { scores, shades, yards, ships };
  }

  function drawShip(pen, x, y, seat, load, colour) {
    const corners = CORNERS[seat];
    const radius = [0.27, 0.25, 0.31, 0.37][load] * (corners ? 1.25 : 1);
    pen.beginPath();
    if (!corners) pen.arc(x, y, radius, 0, 2 * Math.PI);
    for (let corner = 0; corner < corners; corner++) {
      const angle = 2 * Math.PI * (corner / corners + (seat === 3 ? 0.5 : 0));
      pen.lineTo(x + radius * Math.sin(angle), y - radius * Math.cos(angle));
    }
    pen.closePath();
    pen.strokeStyle = "#fff"; // a halo, for ships on dark cells
    pen.lineWidth = 0.24;
    pen.stroke();
    pen.fillStyle = load ? colour : "#fff";
    pen.fill();
    pen.strokeStyle = colour;
    pen.lineWidth = 0.13;
    pen.stroke();
  }

  function drawBoard(canvas, game, step, colours, darkest) {
    const pen = canvas.getContext("2d");
    pen.setTransform(canvas.width / SIZE, 0, 0, canvas.height / SIZE, 0, 0);
    pen.lineJoin = "round";
    pen.fillStyle = "#eee";
    pen.fillRect(0, 0, SIZE, SIZE);
    const eachCell = (values, draw) =>
      values.subarray(step * CELLS, (step + 1) * CELLS).forEach((value, cell) => {
        draw(value, cell % SIZE, Math.floor(cell / SIZE));
      });
    eachCell(game.shades, (shade, x, y) => {
      pen.fillStyle = `hsl(0 0% ${100 - (56 * shade) / darkest}%)`;
      pen.fillRect(x + 0.02, y + 0.02, 0.96, 0.96);
    });
    eachCell(game.yards, (yard, x, y) => {
      if (!yard) return;
      pen.strokeStyle = colours[yard - 1];
      pen.fillStyle = `${colours[yard - 1]}50`;
      pen.lineWidth = 0.14;
      pen.fillRect(x, y, 1, 1);
      pen.strokeRect(x + 0.03, y + 0.03, 0.94, 0.94);
    });
    eachCell(game.ships, (ship, x, y) => {
      const seat = (ship % 8) - 1;
      if (ship) drawShip(pen, x + 0.5, y + 0.5, seat, Math.floor(ship / 8), colours[seat]);
    });
  }

  async function start(root) {
    root.dataset.started = "";
    const [canvas, button, slider, speed, label] = ["canvas", "button", "input", "select", ".halite-step"].map(
      (selector) => root.querySelector(selector),
    );
    const colours = [...root.querySelectorAll("[data-colour]")].map((row) => row.dataset.colour);
    const figures = root.querySelectorAll("td");
    const last = Number(slider.max);
    const game = await unpack(root.dataset.game, last + 1, colours.length);
    let timer = null;

    function show(step) {
      slider.value = step;
      label.textContent = `Step ${step}`;
      figures.forEach((figure, i) => {
        figure.textContent = game.scores[step * figures.length + i].toLocaleString("en");
      });
      drawBoard(canvas, game, step, colours, Number(root.dataset.shades));
    }
    function pause() {
      clearTimeout(timer);
      timer = null;
      button.textContent = "Play";
    }
    function playFrom(step) {
      show(step);
      if (step === last || !root.isConnected) return pause();
      button.textContent = "Pause";
      timer = setTimeout(playFrom, 1000 / speed.value, step + 1);
    }
    function toggle() {
      if (timer !== null) pause();
      else playFrom(slider.valueAsNumber === last ? 0 : slider.valueAsNumber);
    }

    button.addEventListener("click", toggle);
    slider.addEventListener("input", () => {
      pause();
      show(slider.valueAsNumber);
    });
    root.addEventListener("keydown", (event) => {
      // Left alone, the arrow keys would also turn the book's page.
      if (event.key.startsWith("Arrow")) event.stopPropagation();
      if (event.key === " " && event.target === slider) {
        event.preventDefault();
        toggle();
      }
    });
    canvas.width = canvas.height = 1008; // only now: an untrusted notebook drops `hidden`, and would show a gap
    canvas.hidden = button.disabled = slider.disabled = speed.disabled = false;
    root.querySelector(".halite-waiting").remove();
    show(slider.valueAsNumber);
  }

  document.querySelectorAll(".halite-player:not([data-started])").forEach(start);
})();
