const TO_THE_END = { stop: 0, reserve: 0, rounds: Infinity };
const BY_TERRITORY = ["defenders", "kind", "garrison"];

// The words of risk.summary.percent.
function odds(chance, possible) {
  if (chance > 0.999) return "over 99.9%";
  if (chance >= 0.001) return percent(chance);
  if (chance >= 1e-9) return `1 in ${written(Number((1 / chance).toPrecision(2)))}`;
  return chance >= 1e-300 ? chance.toExponential(1) : possible ? "under 1e-300" : "0%";
}

const mean = (wins) => (sum(wins.map((each, left) => each * left)) / sum(wins)).toFixed(1);

function survivors(wins) {
  let below = 0;
  const total = sum(wins);
  const upTo = wins.map((each) => (below += each) / total);
  const [low, high] = [upTo.findIndex((each) => each > 0.1), upTo.findIndex((each) => each >= 0.9)];
  if (wins.filter(Boolean).length === 1) return `exactly ${low}`;
  return `${mean(wins)} on average; ${low === high ? low : `${low} to ${high}`} in at least 8 wins out of 10`;
}

// Returns the sentences of the answer, the rows of its table, and the advice on when to stop.
function advise({ attackers, route, terms, target }, most) {
  const stages = march(attackers, route, terms);
  const [chances, reach] = [stages.map(sum), farthest(attackers, route, terms)];
  const taken = chances.map((chance, index) => odds(chance, index < reach));
  const sentences = [`Your chance of taking ${route.length > 1 ? "them all" : "it"} is ${taken.at(-1)}.`];
  const limits = [
    terms.stop && `you stop at ${count(terms.stop, "attacker")} (${terms.stop + 1} armies) or fewer`,
    terms.reserve && `you keep ${count(terms.reserve, "attacker")} out of the dice`,
    terms.rounds < Infinity && `you give up on a territory after ${count(terms.rounds, "roll")}`,
  ].filter(Boolean);
  if (limits.length) sentences.push(`That is if ${limits.join(", and ")}.`);
  if (chances.at(-1) >= 1e-300) sentences.push(`Survivors if you do: ${survivors(stages.at(-1))}.`);

  const [wanted, enough] = [`${Number((100 * target).toPrecision(10))}%`, needed(target, route, terms, most)];
  const safe = chances.findLastIndex((chance) => chance >= target * (1 - 1e-14)) + 1;
  sentences.push(
    (enough ? `For ${wanted} you need ${written(enough + 1)} armies (${count(enough, "attacker")}).`
      : `No army of up to ${written(most)} has a chance of ${wanted}${terms.rounds < Infinity ? " in so few rolls" : ""}.`) +
    (safe && safe < route.length ? ` With your ${written(attackers + 1)}, that chance holds only as far as territory ${safe}, so plan to stop there.` : ""),
  );

  // Armies as they stand: the attackers, and those that stay behind them.
  const even = (territory, behind) => {
    const fewest = needed(0.5, [territory], TO_THE_END, most);
    return fewest ? written(fewest + behind) : `over ${written(most)}`;
  };
  const rows = route.map((territory, index) => [
    index + 1, taken[index].replace("over ", ">"), chances[index] >= 1e-300 ? mean(stages[index]) : "-",
    even(territory, index ? route[index - 1].garrison : 1),
  ]);
  const first = route[0].defenders;
  const later = new Set([4, 3, 2, 1].map((quarters) => Math.ceil(((first - 1) * quarters) / 4)).filter(Boolean));
  const marks = [...later].map((defenders) => `${even({ ...route[0], defenders }, 1)} armies against ${defenders}`);
  const advice = "When to stop: “Needs” is the armies on your territory that give an even chance of that one conquest, with " +
    `no retreat. With fewer, stop.${marks.length ? ` As the first battle goes on, it needs ${marks.join(", ")}.` : ""}`;
  return [sentences, rows, advice];
}

function setUp(form, { rolls, opening, most, inAddress }, answer) {
  const all = (name) => [...form.querySelectorAll(`[name=${name}]`)];
  const [territories, fields] = [form.querySelector(".risk-route"), form.elements];
  const [table, stopping] = [form.querySelector("table"), form.querySelector(".risk-advice")];

  function fill(situation) {
    const listed = Object.fromEntries(BY_TERRITORY.map((name) => [name, situation[name].split(",")]));
    territories.replaceChildren(...listed.defenders.slice(0, most.territories + 1).map((_, index) => {
      const row = form.querySelector("template").content.firstElementChild.cloneNode(true);
      row.firstElementChild.textContent = index + 1;
      for (const control of row.querySelectorAll("[name]")) {
        const purpose = { defenders: "Defenders of", kind: "Kind of", garrison: "Armies to leave in", remove: "Remove" };
        control.setAttribute("aria-label", `${purpose[control.name]} territory ${index + 1}`);
        control.value = listed[control.name]?.[index]?.replace("classic", "ordinary") || { kind: "ordinary", garrison: "1" }[control.name] || "";
      }
      return row;
    }));
    for (const name in opening) if (!listed[name]) fields[name].value = situation[name];
  }

  const typed = () => Object.fromEntries(Object.keys(opening).map((name) => {
    const controls = name === "garrison" ? all(name).slice(0, -1) : all(name);
    return [name, controls.map((each) => each.value.trim().replaceAll(",", ".")).join(",")];
  }));

  function whole(input, what, least, limit, blank) {
    const text = input.value.trim();
    if (!text && blank !== undefined) return blank;
    if (/^\d+$/.test(text) && text >= least && text <= limit) return Number(text);
    throw new Refusal(input, `Give ${what} as a whole number from ${least} to ${limit}.`);
  }

  function read() {
    const counted = form.querySelector(".risk-counted");
    counted.textContent = "One must stay behind.";
    const attackers = whole(fields.armies, "your armies", 1, most.armies + 1) - 1;
    counted.textContent = `One stays behind, which leaves ${count(attackers, "attacker")}.`;
    const route = [...territories.children].map((row, index, rows) => {
      const [defenders, kind, garrison] = row.querySelectorAll("[name]");
      if (!rolls[kind.value]) throw new Refusal(kind, `Choose the kind of territory ${index + 1}. This page lacks the one in the address.`);
      return {
        defenders: whole(defenders, `the defenders of territory ${index + 1}`, 1, most.armies),
        garrison: row === rows.at(-1) ? 0 : whole(garrison, `the armies to leave in territory ${index + 1}`, 0, most.armies),
        rolls: rolls[kind.value],
      };
    });
    if (route.length > most.territories || sum(route.map((each) => each.defenders)) > most.armies) {
      throw new Refusal(null, `The limit is ${most.territories} territories, and ${most.armies} defenders in all.`);
    }
    const target = Number(fields.target.value.replace(",", ".").replace("%", "")) / 100;
    if (!(target > 0 && target < 1)) throw new Refusal(fields.target, "Give the chance that you want, above 0 and below 100.");
    const terms = {
      stop: whole(fields.stop, "the attackers to stop at", 0, most.armies, 0),
      reserve: whole(fields.reserve, "the attackers to keep out", 0, most.armies, 0),
      rounds: whole(fields.rounds, "the most rolls", 1, most.rounds, Infinity),
    };
    return { attackers, route, terms, target };
  }

  const update = () => answer(() => {
    table.replaceChildren();
    stopping.replaceChildren();
    if (["stop", "reserve", "rounds"].some((name) => fields[name].value)) fields.more.setAttribute("aria-expanded", true);
    const [sentences, rows, advice] = advise(read(), 4 * most.armies);
    const cell = (tag) => (textContent) => Object.assign(document.createElement(tag), { textContent });
    table.createTHead().insertRow().append(...["Territory", "Chance", "Survivors", "Needs"].map(cell("th")));
    const body = table.createTBody();
    for (const row of rows) body.insertRow().append(...row.map(cell("td")));
    stopping.textContent = advice;
    return sentences;
  });

  function changed() {
    update();
    const pairs = Object.entries(typed()).filter(([, value]) => value);
    if (inAddress) history.replaceState(null, "", `#${new URLSearchParams(pairs)}`.replaceAll("%2C", ","));
  }

  // Shows the attack in the address, if it has one. What that leaves out is as usual, whatever the page opened with.
  function open() {
    const given = new URLSearchParams(inAddress ? location.hash.slice(1) : "");
    const usual = Object.keys(opening).map((name) => [name, given.get(name) ?? (name === "target" ? "80" : "")]);
    if (given.has("armies") || given.has("defenders")) fill(Object.fromEntries(usual));
    update();
  }

  form.addEventListener("input", changed);
  form.addEventListener("focusin", ({ target }) => target.select?.());
  form.addEventListener("click", ({ target }) => {
    if (target.name === "more") target.setAttribute("aria-expanded", target.getAttribute("aria-expanded") === "false");
    if (target.name !== "add" && target.name !== "remove") return;
    if (target.name === "remove") target.parentElement.remove();
    const now = typed();
    const kind = all("kind").at(-1).value;
    const more = { defenders: `${now.defenders},1`, kind: `${now.kind},${kind.startsWith("house") ? kind : ""}` };
    fill(target.name === "add" ? { ...now, ...more } : now);
    changed();
    (target.name === "add" ? all("defenders").at(-1) : fields.add).focus();
  });
  addEventListener("hashchange", open);
  fill(opening);
  open();
}
