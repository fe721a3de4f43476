// Shows cells as slides, in JupyterLab and on an exported page. Nothing here can change a cell.
import { make } from "../../explore/explorer.js";
import { shownAgain } from "./again.js";

// Every slide is laid out at this size, and then scaled.
const WIDTH = 1280;
const HEIGHT = 720;
const TAIL = 12; // pixels by which a formula may hang below the last line
const KEYS = [
  ["Page Down, Space, →", "the next point or slide"],
  ["Page Up, ←", "back"],
  ["12 and Enter; Home; End", "slide 12; the first; the last"],
  ["C, Esc", "this slide's code"],
  ["N", "the next lesson"],
  ["F, F5", "full screen"],
  ["B", "a black screen"],
];

/** Cells have `tags`, a `text`, a `kind`, which is Jupyter's slide type, and unless that is "skip"
 * an `element`. */
function slidesOf(cells) {
  const starts = ({ kind }) => kind === "slide" || kind === "subslide";
  const isPlain = !cells.some(starts); // a notebook that was never made into slides
  const slides = [];
  for (const cell of cells) {
    const isShown = cell.kind !== "skip" && cell.kind !== "notes";
    if (isShown && (isPlain || starts(cell) || !slides.length))
      slides.push({ cells: [], steps: [] });
    const slide = slides.at(-1);
    slide?.cells.push(cell);
    if (!isShown) continue;
    if (cell.kind === "fragment" || !slide.steps.length) slide.steps.push([]);
    slide.steps.at(-1).push(cell.element);
    for (const { original, element } of shownAgain(cell, cells)) {
      if (original) slide.cells.push(original); // so that its code is this slide's too
      slide.steps.at(-1).push(element);
    }
  }
  return slides.length ? slides : [{ cells: [], steps: [[]] }];
}

/** A browser would begin a line with the comma that follows a formula. */
function keepStopsWithFormulas(body) {
  for (const formula of body.querySelectorAll("mjx-container, span.MathJax")) {
    const source = formula.nextSibling?.tagName === "SCRIPT" ? [formula.nextSibling] : [];
    const after = (source[0] ?? formula).nextSibling;
    const stops = after?.nodeType === Node.TEXT_NODE && after.data.match(/^[,.:;?)]+/)?.[0];
    if (!stops || formula.closest(".lk-whole")) continue;
    const whole = make("span", { className: "lk-whole" });
    after.data = after.data.slice(stops.length);
    formula.before(whole);
    whole.append(formula, ...source, stops);
  }
}

/** An explorer takes what room is left, and the rest is as large as leaves the slide whole. */
function fit(body) {
  keepStopsWithFormulas(body);
  for (const picture of body.querySelectorAll("img[width]"))
    picture.style.setProperty("--width", picture.getAttribute("width"));
  const spills = (e) => e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 1;
  const scrolls = getComputedStyle(body).overflowY === "auto"; // as on a phone
  const stage = body.querySelector(".lk-stage");
  for (let percent = stage ? 100 : 112; percent > 25; percent -= 4) {
    body.style.setProperty("--scale", percent / 100);
    if (stage) {
      const used = [...body.children].reduce((sum, cell) => sum + cell.offsetHeight, 0);
      stage.style.setProperty("--room", body.clientHeight - TAIL - (used - stage.offsetHeight));
      stage.stage?.layOut();
    }
    if (scrolls || !spills(body)) break;
  }
  // Whatever scrolls can take the focus, so that keys scroll it too.
  for (const part of [body, ...body.children])
    if (scrolls && spills(part)) part.tabIndex = 0;
    else part.removeAttribute("tabindex");
}

/** Not a swipe: working a control, pinching, or moving something that is wider than the screen. */
function onSwipe(element, turn) {
  const sideways = (target) => target.getBoundingClientRect().left - target.scrollLeft;
  let start = null;
  element.addEventListener("touchstart", ({ target, touches }) => {
    const isFree = touches.length === 1 && !target.closest(".lk-controls, .lk-grip, .lk-menu");
    start = isFree && { x: touches[0].clientX, y: touches[0].clientY, left: sideways(target) };
  });
  element.addEventListener("touchend", ({ target, changedTouches: [end] }) => {
    if (!start || start.left !== sideways(target) || visualViewport.scale > 1.01) return;
    const across = start.x - end.clientX;
    if (Math.abs(across) > 40 + Math.abs(start.y - end.clientY)) turn(Math.sign(across));
  });
}

/** The host gives `lessons`, as pairs of a title and an address, and `next`, one such pair. It has
 * `showCode(cells)`, and keeps the place for a reload with `remember(place)`. */
export class Deck {
  constructor(host) {
    this.host = host;
    this.at = 0;
    this.step = 0;
    this.typed = ""; // the digits of a slide to go to
    this.screen = make("div", { className: "lk-screen" });
    this.element = make("div", { className: "lk-deck", tabIndex: -1 }, this.screen);
    this.status = make("span", { role: "status" });
    this.menu = make("nav", { className: "lk-menu", hidden: true });
    const button = (words, name, onclick) => make("button", { ariaLabel: name, onclick }, words);
    this.bar = make("div", { className: "lk-bar" }, this.status);
    this.bar.append(
      button("☰", "Contents and keys", () => this.toggleMenu()),
      button("‹", "Back", () => this.turn(-1)),
      button("›", "Next", () => this.turn(1)),
    );
    this.bar.onmousedown = (event) => event.preventDefault(); // so that Space isn't the button's
    document.body.append(this.element);
    this.resizing = new ResizeObserver((changes) => {
      const bodies = new Set(changes.map(({ target }) => target.parentElement));
      requestAnimationFrame(() => bodies.forEach((body) => void (body && fit(body))));
    });
    addEventListener("keydown", (event) => this.press(event), true);
    addEventListener("resize", () => this.scale());
    // A phone's slides have not been fitted to a sheet.
    matchMedia("print").onchange = () => this.screen.querySelectorAll(".lk-body").forEach(fit);
    onSwipe(this.element, (way) => this.turn(way));
    this.element.oncontextmenu = (event) => event.stopPropagation();
    this.element.onclick = ({ target }) => {
      this.element.classList.remove("lk-black");
      const link = target.closest(".lk-slide a[href^=http]");
      if (link) link.target = "_blank";
    };
    this.scale();
  }

  /** `place` is a slide's number, and after a point how many of its steps have been taken. */
  open(cells, place) {
    this.resizing.disconnect();
    this.slides = slidesOf(cells);
    for (const [k, slide] of this.slides.entries()) {
      const body = make("div", { className: "lk-body" }, ...slide.steps.flat());
      const number = make("footer", {}, `${k + 1} / ${this.slides.length}`);
      slide.element = make("section", { className: "lk-slide" }, body, number);
      for (const cell of body.children) this.resizing.observe(cell);
    }
    this.screen.replaceChildren(...this.slides.map(({ element }) => element), this.bar, this.menu);
    this.goTo(place);
  }

  scale() {
    this.element.style.setProperty("--zoom", Math.min(innerWidth / WIDTH, innerHeight / HEIGHT));
    for (const { stage } of this.screen.querySelectorAll(".lk-stage")) stage?.layOut();
  }

  goTo(place) {
    const [number, step] = String(place).split(".").map(Number);
    this.show((number || 1) - 1, step || 0);
  }

  show(at, step) {
    const within = (value, count) => Math.max(0, Math.min(value, count - 1));
    this.at = within(at, this.slides.length);
    this.step = within(step, this.slides[this.at].steps.length);
    for (const [k, { element, steps }] of this.slides.entries()) {
      element.inert = k !== this.at;
      for (const [j, cells] of steps.entries())
        for (const cell of cells) cell.classList.toggle("lk-later", k === this.at && j > this.step);
    }
    this.slides[this.at].steps[this.step][0]?.scrollIntoView({ block: "nearest" }); // on a phone
    this.menu.hidden = true;
    this.element.focus();
    this.host.remember(`${this.at + 1}${this.step ? `.${this.step}` : ""}`);
    this.say();
  }

  turn(way) {
    const { at, step, slides } = this;
    if (slides[at].steps[step + way]) this.show(at, step + way);
    else if (slides[at + way]) this.show(at + way, way > 0 ? 0 : Number.POSITIVE_INFINITY);
  }

  say(news = this.news) {
    this.news = news;
    const isLast = this.at === this.slides.length - 1;
    let words = this.at ? "" : "Page Down moves on. O lists the slides and the keys.";
    if (isLast && this.host.next) words = `N opens the next lesson: ${this.host.next[0]}`;
    this.status.textContent = this.typed ? `Go to slide ${this.typed}: Enter` : news || words;
  }

  toggleMenu() {
    const titles = this.slides.map(({ element }, k) => {
      const heading = element.querySelector("h1, h2, h3")?.cloneNode(true);
      const words = heading?.childNodes ?? [element.querySelector(".lk-stage") ? "Explorer" : "…"];
      return make("li", {}, make("button", { onclick: () => this.show(k, 0) }, ...words));
    });
    const lessons = this.host.lessons.map(([title, href]) => make("a", { href }, title));
    const keys = KEYS.map(([key, does]) => make("p", {}, make("b", {}, key), ` ${does}`));
    this.menu.replaceChildren(make("ol", {}, ...titles), make("div", {}, ...lessons, ...keys));
    this.menu.hidden = !this.menu.hidden;
  }

  press(event) {
    const { key, target } = event;
    if (this.element.hidden || target.closest?.(".jp-Dialog")) return;
    event.stopPropagation(); // so that no key reaches the notebook behind
    if (event.ctrlKey || event.metaKey || event.altKey || key === "Shift") return;
    if (this.element.classList.contains("lk-black")) {
      this.element.classList.remove("lk-black");
      return event.preventDefault();
    }
    // A control keeps the keys that work it, but never those that a clicker sends.
    const types = target.matches?.("textarea, select, input:not([type=range], [type=checkbox])");
    const takesArrows = target.matches?.("input, canvas, .lk-body, .lk-body > *");
    const moves = takesArrows && /^(Arrow|Home|End)/.test(key);
    const presses = target.matches?.("button, summary, a, canvas, [type=checkbox]");
    const isOwn = types || moves || (presses && !this.typed && [" ", "Enter"].includes(key));
    if (isOwn && !/^(Page|Escape|F5)/.test(key)) return;
    const action = this.actionFor(key.length === 1 ? key.toLowerCase() : key, event.shiftKey);
    this.typed = /^\d$/.test(key) ? this.typed + key : "";
    this.say();
    if (!action) return;
    event.preventDefault();
    action();
  }

  actionFor(key, isShifted) {
    const { typed, host } = this;
    const among = (...keys) => keys.includes(key);
    if (key === "Enter" && typed) return () => this.goTo(typed);
    if (among("PageDown", "ArrowRight", "ArrowDown")) return () => this.turn(1);
    if (among("PageUp", "ArrowLeft", "ArrowUp")) return () => this.turn(-1);
    if (key === " ") return () => this.turn(isShifted ? -1 : 1);
    if (among("Home", "End")) return () => this.show(key === "End" ? this.slides.length : 0, 0);
    if (among("b", ".")) return () => this.element.classList.add("lk-black");
    if (among("f", "F5")) return () => document.documentElement.requestFullscreen?.();
    if (among("o", "?") || (key === "Escape" && !this.menu.hidden)) return () => this.toggleMenu();
    if (among("c", "Escape")) return () => this.showCode();
    if (key === "n" && host.next) return () => location.assign(host.next[1]);
  }

  /** The host shows the code, until a clicker's key or Esc brings back the very same step. */
  showCode() {
    const leave = this.host.showCode(this.slides[this.at].cells);
    const back = make("button", { className: "lk-back" }, "Back to the slides (Page Down)");
    const listening = new AbortController();
    back.onclick = () => {
      listening.abort();
      back.remove();
      this.element.hidden = false;
      leave();
      this.scale();
      this.element.focus();
    };
    const press = (event) => {
      const isBusy = event.target.closest?.(".cm-editor, .jp-Dialog, .lm-Menu");
      if (!event.key.startsWith("Page") && (event.key !== "Escape" || isBusy)) return;
      event.stopImmediatePropagation();
      event.preventDefault();
      back.click();
    };
    addEventListener("keydown", press, { capture: true, signal: listening.signal });
    this.element.hidden = true;
    document.body.append(back);
  }
}
