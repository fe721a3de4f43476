// Finding one's way about the book: the menu, and the search.
import { make } from "../../explore/explorer.js";

const menu = document.getElementById("lk-menu");
const box = document.querySelector("input[type=search]");
const MOST_FOUND = 40;

/** Of the same length as the text, so that a place in one is a place in the other. */
const folded = (text) =>
  text
    .replace(/[^\0-~]/g, (sign) => sign.normalize("NFKD")[0])
    .replace(/[-–]/g, " ")
    .toLowerCase();

function excerpt(text, word) {
  const at = folded(text).search(word);
  if (at < 0) return [text.slice(0, 200)];
  const start = at < 80 ? 0 : text.indexOf(" ", at - 80);
  const end = at + folded(text).match(word)[0].length;
  const before = (start ? "…" : "") + text.slice(start, at);
  const after = text.slice(end, end + 140) + (text.length > end + 140 ? "…" : "");
  return [before, make("mark", {}, text.slice(at, end)), after];
}

/** A section must have every word. It comes sooner if its title has them, or if they come in a row. */
function search() {
  const typed = folded(box.value).match(/[\p{L}\p{N}_]+/gu) ?? [];
  // Only a word's beginning counts, so that its ending and its spelling there may differ.
  const stems = typed.map((word) => `${word.replace(/(...)s$/, "$1").slice(0, 7)}\\p{L}*`);
  const pattern = (stem) => RegExp(`(?<![\\p{L}\\p{N}])${stem}`, "gu");
  const words = stems.map(pattern);
  const phrase = pattern(stems.join(" "));
  const count = (text, word) => folded(text).match(word)?.length ?? 0;
  const found = window.sections.flatMap(([href, page, title, text]) => {
    const all = `${page} ${title} ${text}`;
    if (!words.length || !words.every((word) => count(all, word))) return [];
    const scoreOf = (word) =>
      (count(title, word) ? 5 + 100 / title.length : 0) + Math.min(count(all, word), 8);
    const score = words.reduce((sum, word) => sum + scoreOf(word), 10 * scoreOf(phrase));
    return [{ href, page, title, text, score }];
  });
  found.sort((a, b) => b.score - a.score);
  const item = ({ href, page, title, text }) =>
    make("li", {}, make("a", { href }, title), make("small", {}, page), ...excerpt(text, words[0]));
  document.getElementById("lk-found").replaceChildren(...found.slice(0, MOST_FOUND).map(item));
  document.getElementById("lk-count").textContent = words.length
    ? `Sections with “${box.value.trim()}”: ${found.length || "none. Try fewer words"}.`
    : "Type a word or two in the box.";
  history.replaceState(null, "", `?q=${encodeURIComponent(box.value)}`);
}

function showPlace() {
  const links = [...menu.querySelectorAll(".sections a")];
  const top = (link) => document.getElementById(link.hash.slice(1))?.getBoundingClientRect().top;
  const here = links.findLast((link) => top(link) < innerHeight / 3);
  for (const link of links) link.ariaCurrent = link === here ? "location" : null;
}

if (window.sections) {
  box.value = new URLSearchParams(location.search).get("q") ?? "";
  box.oninput = search;
  box.focus();
  search();
}
menu.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
addEventListener("scroll", showPlace, { passive: true });

// Whatever scrolls sideways must be within the keyboard's reach.
MathJax.Hub.Register.StartupHook("End", () => {
  for (const part of document.querySelectorAll(".output, .MathJax_Display, table, figure"))
    if (part.scrollWidth > part.clientWidth) part.tabIndex = 0;
});

// On paper nothing can be unfolded.
addEventListener("beforeprint", () => {
  const shut = document.querySelectorAll("main details:not([open])");
  for (const details of shut) details.open = true;
  const shutAgain = () => {
    for (const details of shut) details.open = false;
  };
  addEventListener("afterprint", shutAgain, { once: true });
});
