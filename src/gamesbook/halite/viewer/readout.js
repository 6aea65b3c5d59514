// Says what is in a cell. Names are copies of the table's elements, so they never pass through markup.
function line(...parts) {
  const element = document.createElement("div");
  element.append(...parts);
  return element;
}

function describeCell(game, seats, step, cell) {
  if (cell === null) return [line("Point at or tap a cell to see its halite, cargo and losses.")];
  const { halite, ship, cargo, yard } = game.boards[step];
  const name = (seat) => seats[seat].name.cloneNode(true);
  const amount = grouped(Math.floor(halite[cell] / UNIT));
  // Kaggle's Board counts y upwards.
  const lines = [line(`Position (${columnOf(cell)}, ${SIZE - 1 - rowOf(cell)}), cell ${cell}: ${amount} halite.`)];
  if (ship[cell]) lines.push(line("A ship of ", name(ship[cell] - 1), `, with ${grouped(cargo[cell])} cargo.`));
  if (yard[cell]) lines.push(line("A yard of ", name(yard[cell] - 1), "."));
  for (const loss of recentLosses(game, step).filter((each) => each.cell === cell)) {
    const culprit = loss.by < 0 ? [] : [" ", name(loss.by)];
    lines.push(line(`Step ${loss.step}: `, name(loss.seat), ` lost ${loss.words}`, ...culprit, "."));
  }
  return lines;
}
