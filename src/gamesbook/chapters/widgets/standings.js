const FIRST = 25; // rows shown before "Show more"
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const folded = (text) => text.normalize("NFKD").replace(/[\p{M}\s]/gu, "").toLowerCase();

// Returns a function that gives 1, 0 or -1 for one entry against another, by their positions in the standings.
function referee({ plans, whole, results }) {
  if (whole) return (a, b) => Math.sign(sum(whole.map((value, c) => value * Math.sign(plans[a][c] - plans[b][c]))));
  const bytes = atob(results);
  const below = (a, b, k = (a * (a - 1)) / 2 + b) => (Math.floor(bytes.charCodeAt(k / 5) / 3 ** (k % 5)) % 3) - 1;
  return (a, b) => (a > b ? below(a, b) : -below(b, a));
}

// Returns the sentence and the table for one match.
function match({ plans, castles, values, share }, names, a, b, result) {
  const outcomes = plans[a].map((sent, c) => Math.sign(sent - plans[b][c]));
  const points = (side) => sum(values.map((value, c) => value * (outcomes[c] ? outcomes[c] === side : share)));
  const score = share === undefined ? "" : `, ${count(points(1), "point")} to ${written(points(-1))}`;
  const verdict = `${names[a]} ${["lost to", "tied with", "beat"][result + 1]} ${names[b]}${score}.`;
  const cell = (text, took) => make("td", { className: took ? "took" : "" }, text);
  const rows = castles.map((castle, c) => make("tr", {}, cell(castle), cell(written(values[c])),
    cell(written(plans[a][c]), outcomes[c] > 0), cell(written(plans[b][c]), outcomes[c] < 0)));
  const head = make("tr", {}, ...["castle", "worth", names[a], names[b]].map((text) => make("th", {}, text)));
  return [make("p", {}, make("strong", {}, verdict), " The larger force is shaded."), make("table", {}, head, ...rows)];
}

// Returns the row that opens under an entry: whom it beat and lost to, and with the plans, each match.
function matchesOf(data, names, a, play) {
  const [cell, detail] = [make("td", { colSpan: 6 }), make("div", { ariaLive: "polite" })];
  const groups = [["Beat", 1], ["Tied with", 0], ["Lost to", -1]].map(([verb, result]) =>
    [verb, [...names.keys()].filter((b) => b !== a && play(a, b) === result)]).filter(([, rivals]) => rivals.length);
  if (data.plans) cell.append(make("p", {}, make("strong", {}, "Plan: "), data.plans[a].join(", ")));
  for (const [verb, rivals] of groups) {
    const list = make("p", {}, make("strong", {}, `${verb} ${written(rivals.length)}: `));
    const named = (some) => some.map((b) => names[b]).join(", ");
    const rest = make("button", { type: "button", onclick: () => rest.replaceWith(named(rivals.slice(FIRST))) },
      `and ${written(rivals.length - FIRST)} more`);
    list.append(named(rivals.slice(0, FIRST)), ...(rivals.length > FIRST ? [", ", rest] : []));
    cell.append(list);
  }
  if (data.plans) {
    const choice = make("select", { name: "rival" }, ...groups.map(([label, rivals]) =>
      make("optgroup", { label }, ...rivals.map((b) => new Option(names[b], b)))));
    choice.value = a ? 0 : 1;
    choice.onchange = () => detail.replaceChildren(...match(data, names, a, +choice.value, play(a, +choice.value)));
    choice.onchange();
    cell.append(make("label", {}, "Castle by castle, against", choice), detail);
  }
  return make("tr", { className: "matches" }, cell);
}

function setUp(form, data, answer) {
  const { find, more } = form.elements;
  const rows = [...form.querySelector("tbody").rows];
  const names = rows.map((row) => row.cells[1].textContent);
  const [keys, play] = [names.map(folded), (data.whole || data.results) && referee(data)];
  let [most, opened] = [FIRST, null];
  const close = () => {
    opened?.nextElementSibling.remove();
    opened?.querySelector("button").setAttribute("aria-expanded", false);
    opened = null;
  };
  const open = (a) => {
    close();
    (opened = rows[a]).after(matchesOf(data, names, a, play));
    opened.querySelector("button").setAttribute("aria-expanded", true);
  };
  const update = () => {
    const wanted = folded(find.value);
    const found = [...keys.keys()].filter((a) => keys[a].includes(wanted));
    const shown = new Set(found.slice(0, most));
    rows.forEach((row, a) => (row.hidden = !shown.has(a)));
    if (opened?.hidden) close();
    if (play && wanted && found.length === 1) open(found[0]);
    more.hidden = shown.size === found.length;
    const status = found.length ? `Showing ${written(shown.size)} of ${written(found.length)}.` : "Nobody has that name.";
    answer(() => (wanted || !more.hidden ? [status] : []));
  };
  if (play) {
    rows.forEach((row, a) => {
      const onclick = () => {
        opened === row ? close() : open(a);
        row.scrollIntoView({ block: "nearest" });
      };
      row.cells[1].replaceChildren(make("button", { type: "button", ariaExpanded: "false", onclick }, names[a]));
    });
  }
  find.parentElement.hidden = false;
  find.addEventListener("input", update);
  more.addEventListener("click", () => update((most *= 4)));
  update();
}
