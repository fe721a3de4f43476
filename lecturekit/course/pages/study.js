// Exercises, progress and practice on an exported page.
// Python has worked out the verdict on every answer. This only looks it up, in the tables of
// exercises/lookup.py and in RULES of course/export.py.
import { Desk } from "../../exercises/practice/practice.js";
import { bytesOf, make, unpack, wakePage } from "../../explore/explorer.js";

const RULES = JSON.parse(document.getElementById("lk-rules").textContent);
const STORE = `lecturekit progress ${location.pathname.replace(/[^/]*$/, "")}`;

/** A browser may refuse to keep anything, and what it kept may be damaged. Checks go on. */
function events() {
  try {
    return JSON.parse(localStorage[STORE]).filter((event) => typeof event?.name === "string");
  } catch {
    return [];
  }
}

function record(name, what) {
  try {
    localStorage[STORE] = JSON.stringify([...events(), { name, what }]);
  } catch {}
  showStandings();
}

function standingOf(name) {
  const own = events().filter((event) => event.name === name);
  const step = (before, { what }) => RULES.steps[before]?.[what] ?? before;
  return own.length ? own.reduce(step, RULES.begun) : "";
}

function showStandings() {
  for (const badge of document.querySelectorAll("[data-standing]")) {
    const standing = standingOf(badge.dataset.standing);
    const [sign, colour, words] = RULES.signs[standing];
    badge.textContent = badge.closest(".contents") ? sign : standing && `${sign} ${words}`;
    badge.style.color = colour;
    badge.title = words;
  }
  const badges = [...document.querySelectorAll(".contents [data-standing]")];
  const names = badges.map((badge) => badge.dataset.standing);
  const last = names.indexOf(events().findLast(({ name }) => names.includes(name))?.name);
  const onward = [...badges.slice(last), ...badges.slice(0, last)];
  const next = onward.find((badge) => !RULES.solved.includes(standingOf(badge.dataset.standing)));
  if (last < 0 || !next) return;
  const link = make("a", { href: next.closest("a").href }, `exercise ${next.dataset.standing}`);
  document.getElementById("lk-next").replaceChildren("Next: ", link, ".");
}

function lookUp(table, typed) {
  if (table.choices) return table.choices[typed];
  const text = [...typed.trim()].map((sign) => table.respelt[sign] ?? sign).join("");
  const known = table.patterns.find(([pattern]) => text.match(pattern));
  if (known) return known[1];
  const [, top, bottom = 1, sign] = text.match(table.typed) ?? [];
  if (!top) return table.unread;
  const value = Number(top) / Number(bottom) / (sign ? table.perCent : 1);
  const point = table.points.find(([at]) => Math.abs(value - at) <= 1e-13 * Math.abs(at));
  return point?.[1] ?? table.between[table.edges.filter((edge) => edge < value).length];
}

function fieldsFor(table, name) {
  if (!table.choices)
    return [make("label", {}, "Your answer ", make("input", { size: 12, autocomplete: "off" }))];
  const type = table.several ? "checkbox" : "radio";
  const option = (value) => make("label", {}, make("input", { type, name, value }), value);
  return [...table.options].map(option);
}

async function wakeExercise(form) {
  const table = await unpack(bytesOf(form.dataset.table));
  const name = form.dataset.name;
  const said = make("div", { role: "status" });
  form.prepend(...fieldsFor(table, name), make("button", {}, "Check"));
  form.append(said);
  form.onsubmit = (event) => {
    event.preventDefault();
    const given = form.querySelectorAll(table.choices ? ":checked" : "input");
    const [status, message] = lookUp(table, [...given].map((input) => input.value).join(""));
    const [words, colour] = RULES.verdicts[status];
    const verdict = make("p", { className: "lk-verdict" }, make("b", {}, words), ` ${message}`);
    verdict.style.borderColor = colour;
    said.replaceChildren(verdict);
    MathJax.Hub.Queue(["Typeset", MathJax.Hub, verdict]);
    if (RULES.logged[status]) record(name, RULES.logged[status]);
  };
}

/** The problems that have been done least come first, and among them the kinds lately missed. */
function choose({ problems, prefix, recent, extra }) {
  const past = events();
  const named = (name) => past.filter((event) => event.name === name);
  const misses = (kind) =>
    named(prefix + kind)
      .slice(-recent)
      .filter(({ what }) => what === "wrong").length;
  const times = problems.map(({ seed }) => named(`problem ${seed}`).length);
  // Each problem goes into the hat as many times as its weight.
  const hat = problems
    .filter((_, k) => times[k] === Math.min(...times))
    .flatMap((one) => Array(one.kinds.reduce((n, k) => n + extra[misses(k)], 1)).fill(one));
  return hat[Math.floor(Math.random() * hat.length)];
}

async function wakePractice(element) {
  const set = await unpack(bytesOf(element.dataset.problems));
  const another = () => desk.show(choose(set));
  const reply = (choices) => {
    const replies = choices.map((choice, k) => desk.problem.replies[k][choice.join(" ")]);
    for (const [kind, isRight] of replies.flatMap(({ results }) => Object.entries(results)))
      record(set.prefix + kind, isRight ? "right" : "wrong");
    record(`problem ${desk.problem.seed}`, "seen");
    return { html: replies.map(({ html }) => html), note: "" };
  };
  const desk = new Desk(element, { reply, another });
  another();
}

wakePage();
showStandings();
addEventListener("pageshow", showStandings); // as after the Back button
for (const form of document.querySelectorAll("form[data-table]")) wakeExercise(form);
for (const element of document.querySelectorAll("[data-problems]")) wakePractice(element);
for (const summary of document.querySelectorAll("summary[data-name]"))
  summary.onclick = () => record(summary.dataset.name, summary.dataset.what);
