"use strict";

// Moves and adds steps. The hidden field `order` tells the server how they stand.
const steps = document.getElementById("steps");
const order = document.querySelector("[name=order]");

function refresh() {
  const cards = [...steps.children];
  order.value = cards.map((card) => card.dataset.step).join(" ");
  cards.forEach((card, place) => {
    card.querySelector("legend").textContent = `Step ${place + 1}`;
    const action = card.querySelector("[name$='.action']").value;
    for (const label of card.querySelectorAll("[data-actions]")) {
      const actions = label.dataset.actions;
      label.hidden = Boolean(actions) && !actions.split(" ").includes(action);
    }
  });
}

steps.addEventListener("change", refresh);
steps.addEventListener("click", ({ target }) => {
  const card = target.closest("[data-step]");
  // The neighbour moves, so that the button keeps the focus.
  if (target.dataset.move === "up" && card.previousElementSibling) card.after(card.previousElementSibling);
  if (target.dataset.move === "down" && card.nextElementSibling) card.before(card.nextElementSibling);
  if (target.dataset.move) {
    refresh();
    target.scrollIntoView({ block: "nearest" });
  }
});

document.getElementById("add-step").addEventListener("click", () => {
  const key = Math.max(-1, ...[...steps.children].map((card) => Number(card.dataset.step))) + 1;
  steps.insertAdjacentHTML("beforeend", document.getElementById("new-step").innerHTML.replaceAll("NEW", key));
  refresh();
  steps.lastElementChild.querySelector("[name$='.target']").focus();
});

refresh();
