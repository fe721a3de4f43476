// An exported deck. Its cells are in the page, and so is every frame of its explorers.
import { make, wakePage } from "../../explore/explorer.js";
import { Deck } from "./deck.js";

const codeView = document.querySelector("main");
const cells = [...document.querySelectorAll("[data-kind]")].map((element) => ({
  kind: element.dataset.kind,
  tags: element.dataset.tags.split(" "),
  text: element.dataset.text ?? "",
  element,
  code: element.querySelector(".lk-code"),
}));
for (const { element, code } of cells) {
  element.remove();
  code?.remove();
}

function showCode(ofSlide) {
  const found = ofSlide.map(({ code }) => code).filter(Boolean);
  codeView.replaceChildren(...(found.length ? found : [make("p", {}, "This slide has no code.")]));
  return () => codeView.replaceChildren();
}

const deck = new Deck({
  ...JSON.parse(document.getElementById("lk-lessons").textContent),
  showCode,
  remember: (place) => history.replaceState(null, "", `#${place}`),
});
deck.open(cells, location.hash.slice(1));
addEventListener("hashchange", () => deck.goTo(location.hash.slice(1)));
wakePage();
