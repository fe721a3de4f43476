// The marking page's keys, and the saving of every change. The server works out every score.
const find = (selector) => document.querySelector(selector);
const unsaved = new Set(); // the forms that have changes
let queue = Promise.resolve();
let pause;

// One thing at a time, so that quick keys reach the paper that they were meant for.
function inTurn(step) {
  queue = queue.then(step).catch((error) => say(error.message, "failed"));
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
  const body = new URLSearchParams(new FormData(form));
  body.set("_xsrf", find("[name=_xsrf]").value);
  body.set("bonus", bonus);
  const sent = form.dataset.edits;
  const reply = await (await request(document.body.dataset.place, body)).json();
  if (reply.ask && confirm(reply.ask)) return save(form, "yes");
  if (!reply.version) throw Error(reply.error ?? "Not saved. Type another score.");
  if (form.dataset.edits === sent) unsaved.delete(form);
  if (form.id === "mark") form.version.value = reply.version;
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
  const page = await (await request(`?${place}`)).text();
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
  else control.select();
  await saveAll();
}

addEventListener("keydown", (event) => {
  const { target, key } = event;
  const isTyping = target.matches("textarea, input:not([type=checkbox])");
  if (key === "Escape") target.blur();
  if (key === "Enter" && (event.shiftKey || target.matches("a, button, summary"))) return;
  if (key !== "Enter" && (isTyping || event.ctrlKey || event.metaKey || event.altKey)) return;
  const control = () => find(`[data-key="${CSS.escape(key.toLowerCase())}"]`);
  if (control()) event.preventDefault();
  inTurn(() => (target.matches(".item [name]:not([name=items])") ? go("") : use(control())));
});

addEventListener("click", (event) => {
  const control = event.target.closest("a[href^='?'], button");
  if (!control) return;
  event.preventDefault();
  control.blur();
  inTurn(() => use(control));
});

addEventListener("input", ({ target }) => {
  if (target.name === "items") target.form.score.value = "";
  changed(target.form);
  clearTimeout(pause);
  if (target.name === "comment") pause = setTimeout(inTurn, 400, saveAll);
});

// A new item needs a new row, and so the page again. It waits until both its boxes are left.
addEventListener("focusout", ({ target, relatedTarget }) => {
  const isNew = target.form?.key?.value === "" && unsaved.has(target.form);
  if (isNew && relatedTarget?.form !== target.form) inTurn(() => go(""));
});
addEventListener("change", ({ target }) => target.form.key?.value !== "" && inTurn(saveAll));
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
history.replaceState(null, "", document.body.dataset.place);
