// Starts every Halite player on the page that has not been started yet.
const ARROWS = { ArrowUp: 1, ArrowRight: 2, ArrowDown: 3, ArrowLeft: 4 };
const MOMENT_PAUSE = 700; // milliseconds for each step of a moment

async function start(root) {
  root.dataset.started = "";
  const all = (selector) => [...root.querySelectorAll(selector)];
  const one = (selector) => root.querySelector(selector);
  const [canvas, chart, readout] = ["canvas", "svg", "[role=status]"].map(one);
  const [slider, box] = all("input");
  const [play, back, forward, speed, measure] = ["play", "back", "forward", "speed", "measure"].map((name) =>
    one(`[name=${name}]`),
  );
  const moments = all(".halite-moments button");
  const seats = [];
  for (const rows of all("[data-seat]")) {
    seats[rows.dataset.seat] = { ...rows.dataset, rows, name: rows.querySelector(".halite-name") };
  }
  const game = await unpack(root.dataset.game);
  const last = game.boards.length - 1;
  const view = { step: slider.valueAsNumber, pinned: null, pointed: null, moment: null };
  let moveCursor = drawChart(chart, game, seats, measure.value);
  let timer = null;
  let frame = 0;

  function show(changes) {
    const { step, pinned, pointed } = Object.assign(view, changes);
    const description = line(...describeCell(game, seats, step, pointed ?? pinned));
    if (description.textContent !== readout.textContent) readout.replaceChildren(description);
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => drawBoard(canvas, game, seats, view));
  }
  function showStep(step) {
    slider.value = step;
    if (box.valueAsNumber !== step) box.value = step;
    one(".halite-step").textContent = `Step ${step}`;
    seats.forEach(({ rows }, seat) => {
      rows.querySelector(".halite-out").textContent = step >= (game.exits[seat] ?? Infinity) ? "out" : "";
      for (const figure of rows.querySelectorAll("[data-measure]")) {
        figure.textContent = grouped(game.scores[figure.dataset.measure][seat][step]);
      }
    });
    moveCursor(step);
    show({ step });
  }
  function choose(moment) {
    moments.forEach((button, i) => (button.ariaCurrent = game.moments[i] === moment ? "true" : null));
    show({ moment, pinned: moment?.cell ?? null, pointed: null });
  }
  function pause() {
    clearTimeout(timer);
    timer = null;
    play.textContent = "Play";
    readout.ariaLive = "polite";
  }
  function run(step, end, delay) {
    pause();
    if (step < end && root.isConnected) {
      timer = setTimeout(run, delay(), step + 1, end, delay);
      play.textContent = "Pause";
      readout.ariaLive = "off";
    }
    showStep(step);
  }
  function goTo(step) {
    pause();
    showStep(Math.max(0, Math.min(Math.round(step), last)));
  }
  function toggle() {
    if (timer !== null) pause();
    else run(view.step === last ? 0 : view.step, last, () => 1000 / speed.value);
  }
  function playMoment(moment) {
    choose(moment);
    run(moment.step - moment.trail.length, moment.step, () => MOMENT_PAUSE);
    one(".halite-stage").scrollIntoView({ block: "nearest" });
  }

  play.onclick = toggle;
  back.onclick = () => goTo(view.step - 1);
  forward.onclick = () => goTo(view.step + 1);
  slider.oninput = () => goTo(slider.valueAsNumber);
  box.onfocus = pause;
  box.oninput = () => {
    if (box.value) goTo(box.valueAsNumber);
  };
  box.onchange = () => (box.value = view.step);
  moments.forEach((button, i) => (button.onclick = () => playMoment(game.moments[i])));
  measure.onchange = () => {
    moveCursor = drawChart(chart, game, seats, measure.value);
    moveCursor(view.step);
  };
  chart.onclick = (event) => goTo(last * shareUnder(chart, event));
  chart.onpointermove = (event) => {
    if (event.buttons && event.pointerType !== "touch") chart.onclick(event); // a finger is scrolling the page
  };
  canvas.onpointermove = (event) => {
    const pointed = cellUnder(canvas, event);
    if (event.pointerType !== "touch" && pointed !== view.pointed) show({ pointed });
  };
  canvas.onpointerleave = () => show({ pointed: null });
  canvas.onclick = (event) => {
    const cell = cellUnder(canvas, event);
    show({ pinned: cell === view.pinned ? null : cell });
  };
  canvas.onkeydown = (event) => {
    if (event.key === "Escape") choose(null);
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const cell = view.pointed ?? view.pinned;
    show({ pinned: cell === null ? (CELLS - 1) / 2 : neighbour(cell, ARROWS[event.key]), pointed: null });
  };
  root.onkeydown = (event) => {
    if (event.key in ARROWS) event.stopPropagation(); // or they would also turn the book's page
    if (event.key === " " && [slider, canvas].includes(event.target)) {
      event.preventDefault();
      toggle();
    }
  };

  canvas.width = canvas.height = 1008; // only now: an untrusted notebook drops `hidden`, and would show a gap
  for (const part of all(".halite-live")) part.hidden = false;
  for (const control of all(":disabled")) control.disabled = false;
  one(".halite-waiting").remove();
  goTo(view.step);
}

document.querySelectorAll(".halite-player:not([data-started])").forEach(start);
