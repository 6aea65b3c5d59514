const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const letters = (line) => line.match(/\P{M}\p{M}*|\p{M}+/gu) ?? []; // an accent stays with its letter

// Returns the text of a picture, with a mark on each character that differs from the picture `before`.
function marked(lines, before) {
  const picture = new DocumentFragment();
  lines.forEach((line, row) => {
    const old = letters(before[row] ?? "");
    const now = letters(line);
    while (now.length < old.length) now.push(" "); // to mark what has gone from the end
    if (row) picture.append("\n");
    now.forEach((letter, column) =>
      picture.append(letter === (old[column] ?? " ") ? letter : make("mark", { textContent: letter })));
  });
  picture.normalize();
  return picture;
}

function setUp(form, { games, texts, players }, answer) {
  const { game: choice, ply: slider, first, back, next, last } = form.elements;
  const live = form.querySelector(".games-live");
  const [picture, list] = [live.querySelector(".games-picture"), live.querySelector(".games-moves")];
  let game;
  const frame = (ply) => game.frames[ply].map((number) => texts[number]);
  const show = (wanted) => {
    slider.value = wanted; // which keeps it in range
    const [ply, plies] = [+slider.value, game.moves.length];
    const [status, ...lines] = frame(ply);
    picture.replaceChildren(marked(lines, frame(Math.max(ply - 1, 0)).slice(1)));
    for (const button of [first, back]) button.setAttribute("aria-disabled", ply === 0);
    for (const button of [next, last]) button.setAttribute("aria-disabled", ply === plies);
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = list.children[ply - 1];
    current?.setAttribute("aria-current", true);
    const top = current?.offsetTop ?? 0;
    list.scrollTop = Math.max(Math.min(list.scrollTop, top), top + (current?.offsetHeight ?? 0) - list.clientHeight);
    const deed = ply ? `the ${players[game.movers[ply - 1]]} ${game.rolls[ply - 1] ? "rolled" : "played"} ${game.moves[ply - 1]}` : "the start";
    answer(() => [`Ply ${written(ply)} of ${written(plies)}: ${deed}.`, status]);
  };
  const choose = () => {
    game = games[choice.selectedIndex];
    slider.max = game.moves.length;
    picture.classList.toggle("games-state", !game.drawn);
    picture.style.minHeight = `${1.3 * Math.max(...game.frames.map((each) => each.length - 1))}em`;
    list.replaceChildren(...game.moves.map((name, index) => make("button", {
      type: "button", tabIndex: -1, textContent: `${index + 1}: ${name}`, onclick: () => show(index + 1),
      className: `${game.movers[index] ? "games-second" : ""} ${game.rolls[index] ? "games-roll" : ""}`,
    })));
    show(slider.max);
  };
  first.onclick = () => show(0);
  back.onclick = () => show(+slider.value - 1);
  next.onclick = () => show(+slider.value + 1);
  last.onclick = () => show(slider.max);
  slider.oninput = () => show(slider.value);
  choice.onchange = choose;
  form.tabIndex = -1; // so that a click anywhere in the tool gives it the keys
  form.onkeydown = (event) => {
    const button = { Home: first, ArrowLeft: back, ArrowRight: next, End: last }[event.key];
    if (!button || event.altKey || event.ctrlKey || event.metaKey) return;
    event.stopPropagation(); // the book's theme would turn the page
    if (event.target === choice || (event.target === picture && picture.scrollWidth > picture.clientWidth)) return;
    event.preventDefault();
    button.click();
  };
  form.querySelector(".games-plain").remove();
  form.append(list);
  live.hidden = false;
  choose();
}
