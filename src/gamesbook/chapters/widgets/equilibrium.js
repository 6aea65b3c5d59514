const gcd = (a, b) => (b ? gcd(b, a % b) : Math.abs(a));

function fraction(top, bottom) {
  const [numerator, denominator] = [top, bottom].map((each) => each / gcd(top, bottom));
  return denominator === 1 ? `${numerator}` : `${numerator}/${denominator}`;
}

function draw(chances) {
  let left = Math.random() * sum(chances);
  const drawn = chances.findIndex((chance) => (left -= chance) < 0);
  return drawn < 0 ? chances.findLastIndex(Boolean) : drawn;
}

function setUp(form, { plans, matrix, unit, equilibrium }, answer) {
  const { plan: input, opponent, again } = form.elements;
  const [soldiers, dashed] = [sum(plans[0]), (index) => plans[index].join("-")];
  const exactly = (total, rounds = 1) => fraction(total * unit[0], rounds * unit[1]);
  // earnings[j] is what the plans played so far would have earned against plan j.
  let earnings, rounds, total;
  const restart = () => {
    [earnings, rounds, total] = [plans.map(() => 0), 0, 0];
    answer(() => ["Choose a plan, and press Play or Enter."]);
  };
  form.addEventListener("submit", () => answer(() => {
    // The chapter's tables join a plan with non-breaking hyphens.
    input.value = input.value.replace(/(?<=\d)\p{Dash}(?=\d)/gu, ", ");
    const typed = numbers(input).join("-");
    const mine = plans.findIndex((_, index) => dashed(index) === typed);
    if (mine < 0) throw new Refusal(input, `Give ${count(plans[0].length, "number")}, adding up to ${soldiers}.`);
    const counters = earnings.map((each) => +(each === Math.min(...earnings)));
    const theirs = draw(opponent.value === "watcher" && rounds ? counters : equilibrium);
    const payoff = matrix[mine][theirs];
    [earnings, rounds, total] = [earnings.map((each, j) => each + matrix[mine][j]), rounds + 1, total + payoff];
    const worst = Math.min(...earnings);
    const verdict = payoff ? `you ${payoff > 0 ? "win" : "lose"} ${exactly(Math.abs(payoff))}` : "a draw";
    return [
      `Your ${dashed(mine)} meets ${dashed(theirs)}: ${verdict}.`,
      `After ${count(rounds, "round")} your total is ${exactly(total)}.`,
      `Mixed just as you played them, with no shuffling, your plans so far have ` +
        `an exploitability of ${exactly(-worst, rounds)}` +
        (worst ? `, and ${dashed(earnings.indexOf(worst))} is a best counter.` : ". That is an equilibrium."),
    ];
  }));
  opponent.addEventListener("change", restart);
  again.addEventListener("click", restart);
  restart();
}
