// The marking page's keys, and the saving of every change. The server works out every score.
const find = (selector) => document.querySelector(selector);
const isBox = (element) => element.matches("textarea, input:not([type=checkbox])");
const keyed = (key) => find(`[data-key="${CSS.escape(key.toLowerCase())}"]`);
const unsaved = new Set(); // the forms that have changes
const steps = []; // the one at work, and those that wait for it
let pause;

// One thing at a time, so that quick keys reach the paper that they were meant for.
async function inTurn(step, key) {
  if (steps.push({ step, key }) > 1) return;
  try {
    for (; steps.length; steps.shift()) await steps[0].step(steps[0].key);
  } catch (error) {
    steps.length = 0; // they may have been meant for the next paper
    say(error.message, "failed");
  }
}

function say(words, kind = "") {
  Object.assign(find("#status") ?? find("h1"), { textContent: words, className: kind });
}

async function request(address, body) {
  const reply = await fetch(address, { method: body ? "POST" : "GET", body }).catch(() => null);
  if (reply?.ok && !reply.redirected) return reply;
  throw Error("Not saved. Is `lecturekit mark` still running? If so, see what its terminal says.");
}

async function save(form, bonus = "") {
  const isRemoved = form.key?.value && !form.words.value.trim();
  if (isRemoved && !confirm("Remove this item, and its points from every paper?")) form.reset();
  const body = new URLSearchParams(new FormData(form));
  body.set("_xsrf", find("[name=_xsrf]").value);
  body.set("bonus", bonus);
  const sent = form.dataset.edits;
  const reply = await (await request(document.body.dataset.place, body)).json();
  if (reply.ask && confirm(reply.ask)) return save(form, "yes");
  if (!reply.version) throw Error(reply.error ?? "Not saved. Type another score.");
  if (form.dataset.edits === sent) unsaved.delete(form);
  form.version.value = reply.version;
  find("#total").value = reply.score ?? "–";
  say(unsaved.size ? "" : "Saved.");
}

async function saveAll() {
  for (const form of unsaved) await save(form);
}

async function go(change) {
  await saveAll();
  const place = new URLSearchParams(document.body.dataset.place);
  for (const [name, value] of new URLSearchParams(change)) place.set(name, value);
  document.body.inert = true; // or a click on this paper could be saved to the next
  const reply = request(`?${place}`).then((page) => page.text());
  const page = await reply.finally(() => document.body.removeAttribute("inert"));
  document.body = new DOMParser().parseFromString(page, "text/html").body;
  history.replaceState(null, "", document.body.dataset.place);
}

function changed(form) {
  form.dataset.edits = performance.now();
  unsaved.add(form);
  say("");
}

// Full marks: the items from the top down, if they make up the points, so that one can be unticked.
function fill(isFull) {
  const form = find("#mark");
  let left = isFull ? Number(form.dataset.points) : 0;
  for (const box of document.querySelectorAll("[name=items]")) {
    const points = Number(box.closest("form").points.value.replace(",", "."));
    box.checked = points > 0 && points <= left;
    if (box.checked) left -= points;
  }
  form.score.value = !isFull ? 0 : left ? form.dataset.points : "";
  changed(form);
}

async function use(control) {
  if (!control) return;
  if (control.href) return go(control.search);
  if (control.matches("button")) fill(control.dataset.key === "f");
  else if (control.type === "checkbox") control.click();
  else {
    control.focus(); // a score is typed over, but a comment is added to
    return control.setSelectionRange(control.name === "score" ? 0 : control.textLength, 1e9);
  }
  await saveAll();
}

// Only in its turn is it known whether a key is a command, or text for the box that has opened.
function press(key) {
  const box = document.activeElement;
  if (key === "Escape" || key === "Enter") box.blur();
  if (key === "Enter" && box.form?.key) {
    if (!box.form.key.value) changed(box.form);
    return go(""); // a new item needs a new row
  }
  if (key === "Enter" || !isBox(box)) return use(keyed(key));
  if (key === "Backspace") document.execCommand("delete");
  if (key.length === 1) document.execCommand("insertText", false, key);
}

addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.isComposing || (key !== "Enter" && (event.ctrlKey || event.metaKey))) return;
  if (key === "Enter" && (event.shiftKey || target.matches("a, button, summary"))) return;
  const isText = key !== "Enter" && key !== "Escape" && !steps.some((earlier) => earlier.key);
  if (isBox(target) ? isText : event.altKey) return;
  if (keyed(key) || isBox(target)) event.preventDefault();
  inTurn(press, key);
});

addEventListener("click", (event) => {
  if (event.detail) event.target.closest("a, button, summary")?.blur(); // or it would take Enter
  const control = event.target.closest("a[href^='?'], button");
  if (!control) return;
  event.preventDefault();
  inTurn(() => use(control));
});

addEventListener("input", ({ target }) => {
  if (target.name === "items") target.form.score.value = "";
  if (target.form.key?.value !== "") changed(target.form); // a new item waits for Enter
  clearTimeout(pause);
  if (target.name === "comment") pause = setTimeout(inTurn, 400, saveAll);
});

addEventListener("change", () => inTurn(saveAll));
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
history.replaceState(null, "", document.body.dataset.place);
