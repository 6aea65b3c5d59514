// Turns the chance of starting with each number of attackers into the chance of winning with each number left.
function fight(starts, defenders, rolls) {
  const states = Array.from({ length: defenders + 1 }, () => new Float64Array(starts.length));
  states[defenders].set(starts);
  for (let d = defenders; d > 0; d--) {
    for (let a = starts.length - 1; a > 0; a--) {
      const roll = rolls[Math.min(a, rolls.length - 1)][Math.min(d, rolls[0].length - 1)];
      const pairs = Math.min(a, d, rolls.length - 1, rolls[0].length - 1);
      for (let lost = 0; lost <= pairs; lost++) states[d - pairs + lost][a - lost] += states[d][a] * roll[lost];
    }
  }
  return Array.from(states[0]).fill(0, 0, 1);
}

function setUp(form, { rolls, most }, answer) {
  const read = (name, least, several) => {
    const input = form.elements[name];
    if (/\d,\d{3}/.test(input.value)) throw new Refusal(input, "Write 1000 with no comma, and put spaces between territories.");
    const armies = numbers(input);
    if (!armies.length || (armies.length > 1 && !several) || Math.min(...armies) < least || sum(armies) > most) {
      throw new Refusal(input, `Give ${several ? "each territory's" : "one number of"} armies: ` +
        `at least ${least}, and at most ${most}${several ? " in all" : ""}.`);
    }
    return several ? armies : armies[0];
  };
  const update = () => answer(() => {
    const [attackers, territories, garrison] = [read("attackers", 1), read("defenders", 1, true), read("garrison", 0)];
    let left = Array.from({ length: attackers + 1 }, (_, armies) => +(armies === attackers));
    territories.forEach((defenders, index) => (left = fight(index ? left.slice(garrison) : left, defenders, rolls)));
    const chance = sum(left);
    const odds = !chance ? "0%" : chance > 0.999 ? "over 99.9%" : chance < 0.001 ? "under 0.1%" : percent(chance);
    const verdict = `Your chance of taking ${territories.length > 1 ? "them all" : "it"} is ${odds}.`;
    if (!chance) return [verdict];
    const quantile = (share) => {
      let below = 0;
      return left.findIndex((each) => (below += each) >= share * chance);
    };
    const mean = sum(left.map((each, armies) => each * armies)) / chance;
    return [
      verdict,
      `If you do, you have ${mean.toFixed(1)} attackers left on average.`,
      `At least 8 times in 10, that is from ${quantile(0.1)} to ${quantile(0.9)}.`,
    ];
  });
  form.addEventListener("input", update);
  update();
}
