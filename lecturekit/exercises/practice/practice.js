// Shows a practice problem and takes the answers. Python has worked out every reply.
import { keepInView, make, Stage, sleepNote, unpack } from "../../explore/explorer.js";

/** `host.reply(choices)` gives what is said to the answers, and `host.another()` deals again. */
export class Desk {
  constructor(element, host) {
    this.element = element;
    this.host = host;
    element.classList.add("lk-practice", "lk-explorer");
    this.stage = new Stage(make("div"));
    // A button's first click puts something else under the pointer, so its second must miss.
    let wasButton = false;
    const sift = (event) => {
      if (event.detail < 2) wasButton = event.target.matches("button");
      else if (wasButton) {
        event.preventDefault();
        event.stopPropagation();
      }
    };
    element.addEventListener("click", sift, true);
  }

  show(problem) {
    const isFirst = !this.problem;
    this.problem = problem;
    this.choices = [];
    const title = make("b", {}, `Problem ${problem.seed}. `);
    this.story = make("p", { tabIndex: -1 }, title, problem.story);
    this.below = make("div", { ariaLive: "polite" });
    this.element.replaceChildren(this.story, this.stage.element, this.below);
    this.stage.open(problem.plan);
    this.ask();
    if (isFirst) return;
    this.story.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: "start" });
  }

  ask() {
    const { prompt, options, most, none } = this.problem.questions[this.choices.length];
    const form = make("fieldset", {}, make("legend", {}, prompt));
    const answer = (choice) => {
      form.disabled = true;
      this.choices.push(choice);
      if (this.choices.length < this.problem.questions.length) this.ask();
      else this.reveal();
    };
    if (most === 1) form.append(...this.buttons(options, none, answer));
    else form.append(...this.ticks(options, most, none, answer));
    this.below.append(form);
    if (!this.choices.length) return;
    form.querySelector("input, button").focus();
    form.scrollIntoView({ block: "nearest" });
  }

  buttons(options, none, answer) {
    const choices = [...Object.entries(options).map(([key, words]) => [[key], words]), [[], none]];
    return choices.map(([choice, words]) => {
      const button = make("button", {}, words);
      button.onclick = () => {
        button.ariaPressed = "true";
        answer(choice);
      };
      return button;
    });
  }

  ticks(options, most, none, answer) {
    const boxes = Object.keys(options).map((value) => make("input", { type: "checkbox", value }));
    const labels = boxes.map((box) => make("label", {}, box, options[box.value]));
    const chosen = () => boxes.filter((box) => box.checked).map((box) => box.value);
    const button = make("button", { onclick: () => answer(chosen()) }, none);
    const list = make("div", { className: "lk-options" }, ...labels);
    list.onchange = () => {
      for (const box of boxes) box.disabled = !box.checked && chosen().length === most;
      button.textContent = chosen().length ? "That is my answer" : none;
    };
    return [list, button];
  }

  async reveal() {
    const { html, note } = await this.host.reply(this.choices);
    const another = make("button", {}, "Another problem");
    another.onclick = () => {
      another.disabled = true;
      this.host.another();
    };
    const again = `To have this one again, run ${this.problem.again}. ${note}`;
    const truth = make("div", { innerHTML: html.join("") }); // Python's own words
    this.below.append(truth, another, make("p", { className: "lk-note" }, again));
    another.focus({ preventScroll: true });
    for (const part of [another, truth]) part.scrollIntoView({ block: "nearest" });
  }
}

async function renderPractice({ model, el }) {
  const sleep = sleepNote(el, "problem");
  let marked;
  const send = (message) => {
    sleep.asked();
    model.send(message);
  };
  model.on("msg:custom", (message) => {
    sleep.answered();
    if (message.html) marked?.(message);
  });
  // Ask as soon as the student comes near, and not once the problem has been worked in vain.
  for (const name of ["pointerenter", "focusin"]) el.addEventListener(name, () => send({}));

  const reply = (choices) =>
    new Promise((done) => {
      marked = done;
      send({ choices });
    });
  const desk = new Desk(el, { reply, another: () => send({ another: true }) });
  const show = async () => desk.show(await unpack(model.get("shown")));
  model.on("change:shown", show);
  await show();
  setTimeout(() => keepInView(el), 300);
  return () => desk.stage.close();
}

export default { render: renderPractice };
