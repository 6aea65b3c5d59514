// A measure adds up a gain for the outcome at each castle, and then turns that total into a payoff.
const RULES = { margin: Math.sign, wins: (lead) => +(lead > 0), points: (points) => points };
const payoff = (measure, total) => (measure.table ? measure.table[total] : RULES[measure.rule](total));
const gain = (measure, castle, mine, theirs) => measure.gains[castle][Math.sign(mine - theirs) + 1];
const totals = (measure, plan, field) =>
  field.map((other) => sum(plan.map((sent, castle) => gain(measure, castle, sent, other[castle]))));

// Returns the score of a plan, and its best change: a soldier from a castle, or from home (-1), to another.
function judge(plan, { field, weights, measure, parts, budget, unit }) {
  const now = totals(measure, plan, field);
  const net = (change) => now.reduce((all, total, k) => all + weights[k] * payoff(measure, total + change(k)), 0);
  const shift = (by) => plan.map((sent, castle) => field.map((other) =>
    gain(measure, castle, sent + by, other[castle]) - gain(measure, castle, sent, other[castle])));
  const [fewer, more, level] = [shift(-parts), shift(parts), net(() => 0)];
  let best = { net: level };
  for (let from = -1; from < plan.length; from++) {
    if ((from < 0 ? budget - sum(plan) : plan[from]) < parts) continue;
    for (let to = 0; to < plan.length; to++) {
      const moved = to === from ? level : net((k) => more[to][k] + (from < 0 ? 0 : fewer[from][k]));
      if (moved > best.net) best = { net: moved, from, to };
    }
  }
  const [score, raised] = [level, best.net].map((each) => (each / sum(weights)) * unit);
  return { score, change: best.net > level ? { ...best, score: raised } : null };
}

// Returns the line of the standings that has this plan, or else the place of its score as one more entry.
function standing(plan, score, { field, weights, entered, entries, standings }) {
  const k = entered ? field.findIndex((other) => other.every((sent, castle) => sent === plan[castle])) : -1;
  if (k >= 0) return { name: entered[k][0], score: entered[k][1], place: entered[k][2], copies: weights[k], entries };
  const place = 1 + sum(standings.map(([other, sharing]) => (other > score + 1e-13 ? sharing : 0)));
  return { score, place, entries: entries + 1 };
}

function setUp(form, data, answer) {
  const { plan: input, improve } = form.elements;
  let next;
  const update = () => {
    next = null;
    answer(() => {
      const plan = numbers(input, data.parts);
      const [castles, spare] = [data.field[0].length, data.budget - sum(plan)];
      if (plan.length !== castles) throw new Refusal(input, `Give ${count(castles, "number")}, not ${plan.length}.`);
      if (spare < 0) throw new Refusal(input, `That is ${count(-spare / data.parts, "soldier")} too many.`);
      const record = [0, 0, 0];
      totals(data.result, plan, data.field).forEach((total, k) => (record[payoff(data.result, total) + 1] += data.weights[k]));
      const { score: outside, change } = judge(plan, data);
      const { score, place, entries, name, copies } = standing(plan, outside, data);
      if (name) record[1] -= 1; // an entry does not play itself
      const [losses, ties, wins] = record.map((each) => each * data.weight);
      let advice = "No change of one soldier does better.";
      if (change) {
        next = plan.map((sent, castle) => sent + data.parts * ((castle === change.to) - (castle === change.from)));
        const source = change.from < 0 ? "home" : `castle ${change.from + 1}`;
        const raised = percent(standing(next, change.score, data).score);
        advice = `The best change moves a soldier from ${source} to castle ${change.to + 1}, for ${raised}.`;
      }
      return [
        `A ${data.name} of ${percent(score)}: place ${written(place)} of ${written(entries)}.`,
        ...(name ? [`That is the entry of ${name}${copies > 1 ? ` and ${count(copies - 1, "other")}` : ""}.`] : []),
        `${count(wins, "win")}, ${count(ties, "tie")} and ${count(losses, "loss", "losses")}` +
          `${spare ? `, with ${count(spare / data.parts, "soldier")} left at home` : ""}.`,
        advice,
      ];
    });
    improve.setAttribute("aria-disabled", !next);
  };
  input.addEventListener("input", update);
  improve.addEventListener("click", () => {
    if (next) input.value = next.map((units) => +(units / data.parts).toFixed(10)).join(", ");
    update();
  });
  update();
}
