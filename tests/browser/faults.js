// Returns what is wrong with the layout of the page at its present width, with all folded code shown.
(isDesktop) => {
  const root = document.documentElement;
  const text = document.querySelector(".bd-article") ?? document.querySelector("main");
  const shown = (selector) => [...text.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const faults = [];
  const note = (fault, element) =>
    faults.push(`${root.clientWidth} px: ${fault}: ${(element.alt ?? element.textContent).trim().slice(0, 70)}`);

  // Whether an element sticks out of the column of text, or scrolls within it.
  function isCut(element) {
    for (let each = element; each !== text; each = each.parentElement) {
      if (each.scrollWidth > each.clientWidth + 1 && getComputedStyle(each).overflowX !== "visible") return true;
    }
    return element.getBoundingClientRect().right > text.getBoundingClientRect().right + 1;
  }

  function columnsOf(code) {
    const style = getComputedStyle(code);
    const pen = document.createElement("canvas").getContext("2d");
    pen.font = `100px ${style.fontFamily}`;
    const letter = (pen.measureText("0").width * parseFloat(style.fontSize)) / 100;
    return (code.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight)) / letter;
  }

  for (const folded of text.querySelectorAll("details")) folded.open = true;
  if (root.scrollWidth > root.clientWidth) note("the page scrolls sideways", document.querySelector("title"));
  for (const image of document.images) {
    if (!image.naturalWidth || !image.alt) note("an image or its alt text is missing", image);
  }
  for (const table of shown("table")) {
    if (isCut(table) || [...table.querySelectorAll("td")].some(isCut)) note("a table hides a column", table);
  }
  for (const formula of shown("mjx-container[display], math[display=block]")) {
    if (isCut(formula) || formula.scrollWidth > formula.clientWidth + 1) note("a formula is cut off", formula);
    if (/[&\\]/.test(formula.textContent)) note("a formula shows its LaTeX", formula);
  }
  for (const code of shown("pre")) {
    if (isCut(code)) note("code is cut off", code);
    if (parseFloat(getComputedStyle(code).fontSize) < 12) note("code is too small", code);
    if (isDesktop && columnsOf(code) < 80) note("80 columns of code would wrap", code);
  }
  for (const figure of shown("img:not(.sd-card-img-top)")) {
    if (!figure.closest("button")?.popoverTargetElement?.contains(figure)) note("a figure cannot enlarge", figure);
  }
  return faults;
};
