// A slide can show a cell of another slide again, by its tag: <!-- show: funnel -->.
// For an explorer it can add a setting: <!-- show: explorer; power = -1 -->.
import { make } from "../../explore/explorer.js";

const SHOW = /<!-- *show: *([^;\s]+)(.*?)-->/gs;
const SETTING = /(\w+) *= *([^;]*[^;\s])/g;

/** For each cell that this one asks for: that cell, and an element that keeps up with it. */
export function shownAgain(cell, cells) {
  return [...cell.text.matchAll(SHOW)].map(([, tag, rest]) => {
    const isWanted = (each) => each.toLowerCase() === tag.toLowerCase();
    const original = cells.find(({ kind, tags }) => kind !== "skip" && tags?.some(isWanted));
    const element = make("div", { className: "lk-again" });
    const setting = [...rest.matchAll(SETTING)].map(([, name, value]) => [name, value]);
    if (original) follow(original.element, element, setting);
    else complain(element, `No cell on a slide has the tag ${tag}.`);
    return { original, element };
  });
}

/** Pictures, mathematics and explorers all arrive some time after their cell. */
function follow(original, element, setting) {
  let plan = null;
  const copy = () => {
    const stage = original.querySelector(".lk-stage")?.stage;
    if (stage?.plan && stage.plan === plan) return; // it has only been moved
    plan = stage?.plan;
    if (!plan) return element.replaceChildren(...(setting.length ? [] : looksOf(original)));
    element.replaceChildren(make("div"));
    try {
      stage.copyTo(element.firstChild, setting);
    } catch (error) {
      complain(element, error.message);
    }
  };
  new MutationObserver(copy).observe(original, { childList: true, subtree: true });
  copy();
}

/** Without the source of its formulas, which MathJax would set a second time. */
function looksOf(original) {
  const clone = original.cloneNode(true);
  for (const script of clone.querySelectorAll("script")) script.remove();
  for (const part of clone.querySelectorAll("[data-frames]")) part.removeAttribute("data-frames");
  return clone.childNodes;
}

function complain(element, words) {
  element.replaceChildren(
    make("p", { role: "alert" }, `This slide can't be shown whole. ${words}`),
  );
}
