// The odds of a route of territories {defenders, garrison, rolls} on the terms {stop, reserve, rounds}, as in risk/routes.py.

// Turns the chance of starting with each number of attackers into the chance of winning with each number left.
function fight(starts, { defenders, rolls }, { stop, reserve, rounds }) {
  const [attack, defence] = [rolls.length - 1, rolls[0].length - 1];
  const [fewest, most] = [Math.max(stop, reserve) + 1, starts.findLastIndex((each) => each > 0)];
  if (defenders > rounds * Math.min(attack, defence)) return [];
  const states = Array.from({ length: defenders + 1 }, () => new Float64Array(starts.length));
  states[defenders].set(starts);
  const roll = (a, d) => {
    const chance = states[d][a];
    if (!chance) return;
    const [mine, theirs] = [Math.min(a - reserve, attack), Math.min(d, defence)];
    const pairs = Math.min(mine, theirs);
    for (let lost = 0; lost <= pairs; lost++) states[d - pairs + lost][a - lost] += chance * rolls[mine][theirs][lost];
    states[d][a] = 0;
  };
  // Going down, a chance is rolled on to the end of the battle. Going up, it is rolled once.
  if (rounds === Infinity) {
    for (let d = defenders; d > 0; d--) for (let a = most; a >= fewest; a--) roll(a, d);
  } else {
    const least = starts.findIndex((each) => each > 0);
    for (let done = 0; done < rounds; done++) {
      const lowest = Math.max(fewest, least - done * Math.min(attack, defence));
      for (let d = 1; d <= defenders; d++) for (let a = lowest; a <= most; a++) roll(a, d);
    }
  }
  return Array.from(states[0]);
}

// Returns, for each territory, the chance of taking it with each number of attackers left.
function march(attackers, route, terms) {
  let army = Array.from({ length: attackers + 1 }, (_, each) => +(each === attackers));
  return route.map((territory) => {
    const wins = fight(army, territory, terms);
    army = wins.slice(territory.garrison);
    return wins;
  });
}

// Returns how many territories fall with the best of luck.
function farthest(attackers, route, { stop, reserve, rounds }) {
  const halt = route.findIndex(({ defenders, rolls }, index) => {
    const army = attackers - sum(route.slice(0, index).map((each) => each.garrison));
    const dice = Math.min(army - reserve, rolls.length - 1, rolls[0].length - 1);
    return army <= Math.max(stop, reserve) || !rolls[1][1][0] || defenders > dice * rounds;
  });
  return halt < 0 ? route.length : halt;
}

// Returns the fewest attackers that take the route with the chance `target`, or 0 if `most` are too few.
function needed(target, route, terms, most) {
  const enough = (attackers) => sum(march(attackers, route, terms).at(-1)) >= target * (1 - 1e-14);
  let low = terms.reserve + 1;
  for (; route.some(({ rolls }) => low < terms.reserve + rolls.length); low++) if (enough(low)) return low;
  let high = Math.min(low + terms.stop + sum(route.map((each) => each.defenders + each.garrison)), most);
  while (!enough(high)) {
    if (high === most) return 0;
    [low, high] = [high + 1, Math.min(2 * high, most)];
  }
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = enough(middle) ? [low, middle] : [middle + 1, high];
  }
  return low;
}
