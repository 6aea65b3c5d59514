class Refusal extends Error {
  constructor(input, message) {
    super(message);
    this.input = input;
  }
}

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const written = (number) => number.toLocaleString("en-US", { maximumFractionDigits: 6 });
const count = (number, noun, plural = `${noun}s`) => `${written(number)} ${number === 1 ? noun : plural}`;

// Rounds as Python does. toFixed agrees, but for an exact half such as 6.25, which Python rounds to an even digit.
function percent(share) {
  const hundreds = 100 * share;
  const isHalf = Math.abs(4 * hundreds) % 2 === 1;
  return `${(isHalf ? Math.round(5 * hundreds) / 5 : hundreds).toFixed(1).replace("-0.0", "0.0")}%`;
}

// Reads an input as a list of multiples of 1 / parts, and returns them in those units.
// It takes a list as any page prints it: in brackets, joined by dashes, or at the end of a sentence.
function numbers(input, parts = 1) {
  const bare = input.value.replace(/^[\s([{]+|[\s)\]}.,]+$/g, "").replace(/(\d)[-\u2013](?=\d)/g, "$1 ");
  return bare.split(/[\s,;]+/).filter(Boolean).map((word) => {
    const units = /^(\d+\.?\d*|\.\d+)$/.test(word) ? word * parts : NaN;
    if (Math.abs(units - Math.round(units)) < 1e-7) return Math.round(units);
    const wanted = parts === 1 ? "a whole number" : `a multiple of ${written(1 / parts)}`;
    throw new Refusal(input, `"${word.slice(0, 20)}" is not ${wanted}, zero or more.`);
  });
}

// Calls setUp(form, data, answer) on each form not yet started. answer(think) shows the sentences that think returns.
function start(name, setUp) {
  for (const form of document.querySelectorAll(`form.widget-${name}`)) {
    if (form.isStarted) continue;
    form.isStarted = true; // an attribute would be saved with the page
    form.addEventListener("submit", (event) => event.preventDefault());
    setUp(form, JSON.parse(form.dataset.widget), (think) => {
      let sentences, wrong;
      try {
        sentences = think();
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        [sentences, wrong] = [[error.message], error.input];
      }
      for (const input of form.querySelectorAll("input")) input.setAttribute("aria-invalid", input === wrong);
      const paragraph = (textContent) => Object.assign(document.createElement("p"), { textContent });
      form.querySelector(".widget-answer").replaceChildren(...sentences.map(paragraph));
    });
  }
}
