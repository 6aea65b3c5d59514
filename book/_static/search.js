// Makes a search result quote the paragraph that matches best, and link to it as #passage-N.
(() => {
  const NOT_PROSE = "summary, table, .text_html, .admonition-title, .rubric, .toctree-wrapper";
  const BEFORE = 12; // the words quoted before the first match
  const QUOTED = 45; // and in all

  const passagesOf = (page) =>
    [...page.querySelectorAll(".bd-article p")].filter((each) => !each.closest(NOT_PROSE));

  // Returns a function that counts the stems in a text. As in Sphinx's index, part of a word counts for less.
  function matcher(stems) {
    const stemmer = new Stemmer();
    return (text) => {
      const words = splitQuery(text.toLowerCase()).map((word) => stemmer.stemWord(word));
      const isPart = (stem) => stem.length > 2 && words.some((word) => word.includes(stem));
      return [...stems].reduce((total, stem) => total + (words.includes(stem) ? 1 : 0.1 * isPart(stem)), 0);
    };
  }

  function best(elements, score) {
    const scores = elements.map(score);
    const most = Math.max(0, ...scores);
    return most ? elements[scores.indexOf(most)] : undefined;
  }

  // Returns the passage that leads up to the code, table or tool that matches.
  function introduction(page, passages, matches) {
    const blocks = [...page.querySelectorAll(".bd-article :is(pre, table, dt, summary, .text_html)")];
    const block = best(blocks, (each) => matches(each.textContent));
    const comesBefore = (each) => each.compareDocumentPosition(block) & Node.DOCUMENT_POSITION_FOLLOWING;
    return block && passages.findLast(comesBefore);
  }

  function quotation(passage, matches) {
    for (const math of passage.querySelectorAll(".math")) {
      const tex = math.textContent.slice(2, -2);
      math.replaceWith(/[\\{^_]/.test(tex) ? "…" : tex);
    }
    const words = passage.textContent.trim().split(/\s+/);
    const start = Math.max(0, Math.min(words.indexOf(best(words, matches)) - BEFORE, words.length - QUOTED));
    const end = start + QUOTED;
    return `${start ? "… " : ""}${words.slice(start, end).join(" ")}${end < words.length ? " …" : ""}`;
  }

  // Takes the place of Sphinx's own, which quotes whatever text comes first. A heading's result has an anchor.
  function summarise(html, stems, anchor) {
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const each of page.querySelectorAll("script, style")) each.remove();
    const matches = matcher(stems);
    const all = passagesOf(page);
    const section = anchor && page.getElementById(anchor.slice(1))?.closest("section");
    const passages = all.filter((each) => !section || section.contains(each));
    const heading = (each) => each.closest("section")?.querySelector("h1, h2, h3, h4")?.textContent ?? "";
    const match = best(passages, (each) => 2 * matches(each.textContent) + matches(heading(each)));
    const lead = !match && introduction(page, passages, matches);
    const passage = match || lead || passages[0];

    const summary = Object.assign(document.createElement("p"), { className: "context" });
    if (!passage) return summary;
    if (lead) summary.appendChild(document.createElement("em")).append("In the code or table after this: ");
    summary.append(quotation(passage, matches));
    // Sphinx puts the summary beside its link once this returns.
    if (!anchor) queueMicrotask(() => (summary.previousElementSibling.hash = `passage-${all.indexOf(passage)}`));
    return summary;
  }

  function land() {
    const passage = passagesOf(document)[/^#passage-(\d+)$/.exec(location.hash)?.[1]];
    if (!passage) return;
    passage.classList.add("found");
    passage.closest("details")?.setAttribute("open", "");
    passage.scrollIntoView({ block: "center", behavior: "instant" });
  }

  document.addEventListener("DOMContentLoaded", () => {
    if (typeof Search !== "undefined") Search.makeSearchSummary = summarise;
    land();
  });

  // Figures and maths move the text as they arrive.
  addEventListener("load", () => Promise.resolve(window.MathJax?.startup?.promise).then(land));
})();
