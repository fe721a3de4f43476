// The deck of `lecturekit present`, which lies over the notebook in JupyterLab.
// It runs the cells in the notebook's kernel but keeps their outputs to itself, so the notebook
// is left as it was.
import { make } from "../../explore/explorer.js";
import { openedNotebook } from "../notebook/opened.js";
import { Deck } from "./deck.js";

const panel = await openedNotebook();
const { context, sessionContext, content: notebook } = panel;
const { shell } = window.jupyterapp;
const settings = JSON.parse(document.getElementById("jupyter-config-data").textContent);
const lessons = settings.lecturekitLessons; // each one's title and file, in the course's order
const names = lessons.map(([, name]) => name);
const drawn = new Map(); // for each cell: its element, and the cell as it was then
const store = `lecturekit slide ${context.path}`;
let hasSeenCode = false;

/** JupyterLab's own renderers do the work, so whatever shows in a notebook shows here. */
function draw(element, bundles, trusted) {
  for (const old of element.renderers ?? []) old.dispose();
  element.renderers = bundles.flatMap(({ data, metadata = {} }) => {
    const type = notebook.rendermime.preferredMimeType(data, trusted ? "any" : "ensure");
    if (!type) return [];
    const renderer = notebook.rendermime.createRenderer(type);
    renderer.constructor.attach(renderer, element);
    renderer.node.className = type === "text/plain" ? "lk-printed" : ""; // none of its styles
    renderer.renderModel({ data, metadata, trusted, setData() {} });
    return [renderer];
  });
}

const asBundle = (output) =>
  output.data ? output : { data: { "text/plain": [output.text ?? output.evalue].flat().join("") } };

function elementOf(cell) {
  const { source, outputs, attachments = {} } = cell.toJSON();
  const state = JSON.stringify([source, outputs]);
  const element = drawn.get(cell.id)?.element ?? make("div");
  if (drawn.get(cell.id)?.state === state) return element;
  drawn.set(cell.id, { element, state });
  document.body.append(element); // a renderer won't attach to anything that isn't in the page
  // A link to a lesson that the course leaves out becomes plain words.
  let text = source.replace(/\[([^[\]]*)\]\((\d\d_\w+\.ipynb)[^)]*\)/g, (link, words, name) =>
    names.includes(name) ? link : words,
  );
  for (const [name, data] of Object.entries(attachments)) {
    const address = `data:${Object.entries(data)[0].join(";base64,")}`;
    for (const spelt of [encodeURI(name), name])
      text = text.replaceAll(`attachment:${spelt}`, address);
  }
  if (outputs) draw(element, outputs.map(asBundle), cell.trusted);
  else draw(element, [{ data: { "text/markdown": text } }], false);
  return element;
}

function open() {
  const cells = [...context.model.cells].map((cell) => {
    const kind = cell.type === "raw" ? "skip" : cell.getMetadata("slideshow")?.slide_type;
    const text = cell.type === "markdown" ? cell.sharedModel.getSource() : "";
    const about = { kind, id: cell.id, type: cell.type, tags: cell.getMetadata("tags"), text };
    return { ...about, element: kind !== "skip" && elementOf(cell) };
  });
  for (const { element } of drawn.values()) element.remove();
  deck.open(cells, sessionStorage[store]);
}

function showCode(cells) {
  hasSeenCode = true;
  shell.node.inert = false;
  const code = cells.filter(({ type }) => type === "code");
  const cell = code.find(({ element }) => element) ?? code[0] ?? cells[0];
  notebook.activeCellIndex = notebook.widgets.findIndex(({ model }) => model.id === cell?.id);
  // Until the cell has the focus, Enter won't edit it, and letters would be taken as commands.
  notebook
    .scrollToItem(notebook.activeCellIndex, "start")
    .finally(() => notebook.activeCell?.node.focus({ preventScroll: true }));
  return () => {
    shell.node.inert = true;
    open();
  };
}

async function run(code) {
  const future = sessionContext.session.kernel.requestExecute({ code, allow_stdin: false });
  const outputs = [];
  future.onIOPub = ({ header: { msg_type: type }, content }) => {
    if (type === "clear_output") outputs.length = 0;
    if (["stream", "display_data", "execute_result"].includes(type)) outputs.push(content);
  };
  const { content: reply } = await future.done;
  return { outputs: outputs.filter(({ name }) => name !== "stderr"), reply };
}

/** A cell that fails keeps the output that it was saved with. */
async function runAll() {
  deck.say("Waking the explorers…");
  await sessionContext.ready;
  let trouble = "";
  for (const cell of [...context.model.cells]) {
    if (cell.type !== "code" || cell.getMetadata("tags")?.includes("answer")) continue;
    const { outputs, reply } = await run(cell.sharedModel.getSource());
    const element = drawn.get(cell.id)?.element;
    if (reply.status !== "ok") trouble ||= `A cell failed. ${reply.ename}: ${reply.evalue}`;
    else if (element?.isConnected) draw(element, outputs.map(asBundle), true);
  }
  // JupyterLab notes the kernel's version in the notebook, which is nothing to ask about saving.
  if (!hasSeenCode) context.model.dirty = false;
  deck.say(trouble);
  deck.element.classList.add("lk-awake");
}

const link = ([title, name]) => [title, `${encodeURIComponent(name)}?reset`];
const after = names.includes(context.path) && lessons[names.indexOf(context.path) + 1];
const deck = new Deck({
  lessons: lessons.map(link),
  next: after && link(after),
  showCode,
  remember: (place) => sessionStorage.setItem(store, place),
});
shell.collapseLeft();
shell.node.inert = true;
open();
runAll().catch(() => deck.say("The kernel has stopped. Reload the page to wake the explorers."));
