// One measure of every seat through the game, above a row of ticks for each seat's losses.
const PLOT = { width: 300, left: 6, right: 294, top: 14, bottom: 70, row: 4 };
const DASHES = ["none", "5 2", "1.5 1.5", "6 2 1.5 2"];

const grouped = new Intl.NumberFormat("en").format;

// Returns a function that moves the chart's cursor to a step.
function drawChart(svg, game, seats, measure) {
  const { width, left, right, top, bottom, row } = PLOT;
  const series = game.scores[measure];
  const last = game.boards.length - 1;
  const most = Math.max(1, ...series.flat());
  const x = (step) => left + ((right - left) * step) / Math.max(last, 1);
  const y = (value) => bottom - ((bottom - top) * value) / most;
  const foot = bottom + 3 + row * seats.length;
  const lines = seats.map(({ colour }, seat) => {
    const points = series[seat].map((value, step) => `${x(step)},${y(value)}`);
    const ticks = game.losses
      .filter((loss) => loss.seat === seat)
      .map((loss) => `M${x(loss.step)},${bottom + 3 + row * seat}v${row}`);
    return `<g fill="none" stroke="${colour}">
      <polyline points="${points.join(" ")}" stroke-width="1.5" stroke-dasharray="${DASHES[seat]}"/>
      <path d="${ticks.join("")}"/></g>`;
  });
  const marks = seats.map(
    ({ colour, shape }) => `<text fill="${colour}" text-anchor="middle" dy="0.33em">${shape}</text>`,
  );
  svg.setAttribute("viewBox", `0 0 ${width} ${foot + 12}`);
  svg.innerHTML = `<path d="M${left},${top}H${right}M${left},${bottom}H${right}" stroke="#8886"/>
    <g fill="currentColor" opacity="0.8">
      <text x="${left}" y="${top - 3}">${grouped(most)}</text>
      <text x="${left}" y="${foot + 10}">0</text>
      <text x="${right}" y="${foot + 10}" text-anchor="end">${last}</text>
    </g>${lines.join("")}<g><path d="M0,${top}V${foot}" stroke="currentColor"/>${marks.join("")}</g>`;
  const cursor = svg.lastElementChild;
  return (step) => {
    cursor.setAttribute("transform", `translate(${x(step)})`);
    cursor.querySelectorAll("text").forEach((mark, seat) => mark.setAttribute("y", y(series[seat][step])));
  };
}

// Returns how far through the game a pointer on the chart is, where 0 is the start and 1 the end.
function shareUnder(svg, { clientX }) {
  const { left, width } = svg.getBoundingClientRect();
  return (((clientX - left) / width) * PLOT.width - PLOT.left) / (PLOT.right - PLOT.left);
}
