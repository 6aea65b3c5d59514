// Gives each figure of a chapter the markup that figures.css enlarges. Reports get theirs from their template.
document.addEventListener("DOMContentLoaded", () => {
  for (const image of document.querySelectorAll(".cell_output > img")) {
    const frame = Object.assign(document.createElement("div"), { className: "enlargeable", popover: "auto" });
    const button = Object.assign(document.createElement("button"), { popoverTargetElement: frame });
    image.replaceWith(frame);
    frame.appendChild(button).appendChild(image);
  }
});
