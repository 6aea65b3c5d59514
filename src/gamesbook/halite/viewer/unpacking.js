// Undoes packing.py. A board has four planes by cell. In `ship` and `yard`, 0 is nobody and 1 is seat 0.
const SIZE = 21;
const CELLS = SIZE * SIZE;
const UNIT = 1000;
const MAX_HALITE = 500 * UNIT;
const HEADINGS = [[0, 0], [-1, 0], [0, 1], [1, 0], [0, -1]]; // stay, north, east, south, west

const rowOf = (cell) => Math.floor(cell / SIZE);
const columnOf = (cell) => cell % SIZE;

function neighbour(cell, move) {
  const [down, right] = HEADINGS[move];
  return ((rowOf(cell) + down + SIZE) % SIZE) * SIZE + ((columnOf(cell) + right + SIZE) % SIZE);
}

function emptyBoard() {
  const values = new Int32Array(4 * CELLS);
  const [halite, ship, cargo, yard] = [0, 1, 2, 3].map((plane) => values.subarray(plane * CELLS, (plane + 1) * CELLS));
  return { values, halite, ship, cargo, yard };
}

// Must match _guess in packing.py.
function guess({ halite, ship, cargo, yard }, moves) {
  const next = emptyBoard();
  next.yard.set(yard);
  next.halite.set(halite.map((amount) => Math.min(Math.floor((amount * 102 + 50) / 100), MAX_HALITE)));
  for (let cell = 0, seen = 0; cell < CELLS; cell++) {
    if (!ship[cell]) continue;
    const move = Number(moves[seen++]);
    if (move === HEADINGS.length) continue; // the ship is gone
    const target = neighbour(cell, move);
    const mined = move ? 0 : Math.floor(halite[cell] / (4 * UNIT));
    next.halite[target] = halite[target] - mined * UNIT;
    next.ship[target] = ship[cell];
    next.cargo[target] = yard[target] ? 0 : cargo[cell] + mined;
  }
  return next;
}

// Returns each measure as [seat][step].
function tally(boards, earnings) {
  const bySeat = (measure) => earnings.map((_, seat) => boards.map((board) => measure(board, seat + 1)));
  const total = (owners, owner, amounts) => {
    let sum = 0;
    for (let cell = 0; cell < CELLS; cell++) if (owners[cell] === owner) sum += amounts ? amounts[cell] : 1;
    return sum;
  };
  return {
    Bank: earnings.map((changes) => {
      let bank = 0;
      return changes.map((change) => (bank += change));
    }),
    Cargo: bySeat((board, owner) => total(board.ship, owner, board.cargo)),
    Ships: bySeat((board, owner) => total(board.ship, owner)),
    Yards: bySeat((board, owner) => total(board.yard, owner)),
  };
}

async function unpack(text) {
  const packed = new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);
  const inflated = new Response(packed.stream().pipeThrough(new DecompressionStream("deflate")));
  const { moves, places, errors, earnings, ...extras } = await inflated.json();
  const boards = [];
  errors.forEach((amounts, step) => {
    const board = step ? guess(boards[step - 1], moves[step - 1]) : emptyBoard();
    places[step].forEach((place, i) => (board.values[place] += amounts[i]));
    boards.push(board);
  });
  return { boards, scores: tally(boards, earnings), ...extras };
}
