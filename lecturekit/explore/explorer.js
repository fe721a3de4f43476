// Draws an explorer, in a notebook, on a slide or on an exported page.
// Python computes every number. This only draws marks, and looks up frames by the places at which
// the controls stand. Lengths in marks are tenths of a point: see marks.py.

const NARROW = 560; // pixels. Below this the panels go one under another.
const MOST_KEPT = 800; // frames
const PATIENCE = 1500; // milliseconds, beyond what a frame should take

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children); // a string stays text
  return element;
}

export const bytesOf = (base64) => Uint8Array.from(atob(base64), (sign) => sign.charCodeAt(0));

export async function unpack(bytes) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

function nearest(values, wanted) {
  const gaps = values.map((value) => Math.abs(value - wanted));
  return gaps.indexOf(Math.min(...gaps));
}

// Drawing

/** On a dark page, greys are turned over and colours are lightened. */
function forDark(colour) {
  const [r, g, b, a] = [1, 3, 5, 7].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  const isGrey = Math.max(r, g, b) - Math.min(r, g, b) < 16;
  const turned = [r, g, b].map((c) => (isGrey ? 255 - 0.9 * c : c + 0.3 * (255 - c)));
  return `rgb(${turned.join(" ")} / ${a / 255})`;
}

/** A view shows part of the figure. `x` and `y` place a mark, and `pen` scales its thickness. */
function wholeView([width, height], pixels) {
  const pen = pixels / width;
  return { pen, x: (x) => pen * x, y: (y) => pen * y, room: [0, 0, width, height] };
}

/** One panel. If it is too wide, its axes are squeezed, so that its words keep their size. */
function panelView({ box, room }, pixels, top, thickest) {
  const width = room[2] - room[0];
  const inner = box[2] - box[0];
  const pen = Math.max(Math.min(pixels / width, thickest, 0.14), 0.11);
  const squeeze = Math.max(0.3, (pixels / pen - (width - inner)) / inner);
  const inside = (x) => Math.min(Math.max(x - box[0], 0), inner);
  const x = (x) => pen * (x - room[0] + (squeeze - 1) * inside(x));
  return { pen, x, y: (y) => top + pen * (y - room[1]), room };
}

function placed(view, [left, top, right, bottom]) {
  const x = view.x(left);
  const y = view.y(top);
  return [x, y, view.x(right) - x, view.y(bottom) - y];
}

function clipTo(canvas, rectangle) {
  canvas.beginPath();
  canvas.rect(...rectangle);
  canvas.clip();
}

function trace(canvas, lines, x, y) {
  for (const line of lines) {
    canvas.moveTo(x(line[0]), y(line[1]));
    for (let i = 2; i < line.length; i += 2) canvas.lineTo(x(line[i]), y(line[i + 1]));
  }
}

function paint(canvas, mark) {
  if (mark.fill) canvas.fill();
  if (mark.stroke) canvas.stroke();
}

function drawPoints(canvas, mark, view) {
  for (let i = 0; i < mark.points.length; i += 2) {
    const x = view.x(mark.points[i]);
    const y = view.y(mark.points[i + 1]);
    const size = view.pen * (mark.sizes ? mark.sizes[i / 2] / 1000 : 1);
    const across = (offset) => x + size * offset;
    const down = (offset) => y + size * offset;
    canvas.beginPath();
    if (mark.shape) trace(canvas, mark.shape, across, down);
    else canvas.arc(x, y, size * mark.radius, 0, 2 * Math.PI);
    paint(canvas, mark);
  }
}

function drawText(canvas, mark, view) {
  const along = { left: 0, center: 0.5, right: 1 }[mark.align] * mark.span;
  const turn = (-mark.angle * Math.PI) / 180;
  const x = mark.at[0] + along * Math.cos(turn);
  const y = mark.at[1] + along * Math.sin(turn);
  const family = '"DejaVu Sans", Verdana, sans-serif';
  canvas.font = `${mark.bold ? "bold" : ""} ${view.pen * mark.size}px ${family}`;
  canvas.textAlign = mark.align;
  canvas.translate(view.x(x), view.y(y));
  canvas.rotate(turn);
  canvas.fillText(mark.text, 0, 0, 1.04 * view.pen * mark.span);
}

function drawImage(canvas, mark, view) {
  const pixels = new ImageData(new Uint8ClampedArray(bytesOf(mark.pixels)), mark.columns);
  const image = make("canvas", { width: pixels.width, height: pixels.height });
  image.getContext("2d").putImageData(pixels, 0, 0);
  canvas.drawImage(image, ...placed(view, mark.box));
}

function drawMarks(canvas, marks, views, isDark) {
  const tint = (colour) => (colour && isDark ? forDark(colour) : colour);
  for (const view of views) {
    canvas.save();
    clipTo(canvas, placed(view, view.room));
    for (const mark of marks) {
      canvas.save();
      if (mark.clip) clipTo(canvas, placed(view, mark.clip));
      canvas.fillStyle = tint(mark.fill);
      canvas.strokeStyle = tint(mark.stroke);
      canvas.lineWidth = view.pen * mark.width;
      canvas.lineCap = mark.cap ?? "butt";
      canvas.lineJoin = "round";
      canvas.setLineDash((mark.dashes ?? []).map((length) => view.pen * length));
      if (mark.points) drawPoints(canvas, mark, view);
      else if (mark.pixels) drawImage(canvas, mark, view);
      else if (mark.lines) {
        canvas.beginPath();
        trace(canvas, mark.lines, view.x, view.y);
        paint(canvas, mark);
      } else drawText(canvas, mark, view);
      canvas.restore();
    }
    canvas.restore();
  }
}

const holds = (box, x, y, slack = 0) =>
  x >= box[0] - slack && x <= box[2] + slack && y >= box[1] - slack && y <= box[3] + slack;

/** What an axis reads at this share of its length, to the digits that a mark can tell. */
function reading([words, low, high, isLog], share) {
  if (isLog) return `${words} ≈ ${(low * (high / low) ** share).toPrecision(2)}`;
  const decimals = Math.max(0, 2 - Math.floor(Math.log10(Math.abs(high - low)) + 0.3));
  const value = (low + share * (high - low)).toFixed(Math.min(decimals, 20));
  return `${words} ≈ ${value.replace("-", "−")}`;
}

/** The canvas, and what the pointer and the keys do on it. */
class Picture {
  constructor(stage) {
    this.stage = stage;
    this.plan = stage.plan;
    this.marks = [];
    this.canvas = make("canvas", { tabIndex: 0, role: "application" });
    this.canvas.ariaLabel = `${this.plan.words} The arrow keys go from point to point.`;
    this.backdrop = make("canvas");
    this.tip = make("div", { className: "lk-tip", role: "status", hidden: true });
    this.pick = this.plan.hands.find((hand) => "pick" in hand);
    this.grips = this.plan.hands.filter((hand) => hand.x).map((hand) => this.grip(hand));
    const grips = this.grips.map((grip) => grip.element);
    this.element = make("div", { className: "lk-picture" }, this.canvas, ...grips, this.tip);
    this.element.onpointermove = this.element.onpointerdown = (event) => this.pointAt(event);
    this.element.onpointerleave = (event) => event.pointerType === "mouse" && this.light(null);
    this.element.onclick = () => this.choose();
    this.element.onpointercancel = this.canvas.onblur = () => this.light(null);
  }

  layOut(width, tallest, density) {
    const { size, panels } = this.plan;
    let pixels = Math.min(width, (tallest * size[0]) / size[1]);
    let height = 0;
    if (width < NARROW && panels.length) {
      pixels = width;
      this.views = panels.map((panel) => {
        const view = panelView(panel, pixels, height, tallest / size[1]);
        height = view.y(panel.room[3]) + 6;
        return view;
      });
    } else {
      this.views = [wholeView(size, pixels)];
      height = this.views[0].y(size[1]);
    }
    Object.assign(this.element.style, { width: `${pixels}px`, height: `${height}px` });
    for (const canvas of [this.canvas, this.backdrop]) {
      canvas.width = Math.round(pixels * density);
      canvas.height = Math.round(height * density);
      canvas.getContext("2d").scale(canvas.width / pixels, canvas.height / height);
    }
    this.extent = [0, 0, pixels, height];
    drawMarks(this.backdrop.getContext("2d"), this.plan.backdrop, this.views, this.stage.isDark);
    for (const { hand, element } of this.grips) {
      const box = placed(this.viewOf(hand.panel), panels[hand.panel].box);
      for (const [k, side] of ["left", "top", "width", "height"].entries())
        element.style[side] = `${box[k]}px`;
    }
    this.draw();
  }

  viewOf(panel) {
    return this.views[panel] ?? this.views[0];
  }

  show(marks) {
    this.element.hidden = !marks;
    this.marks = marks ?? [];
    this.spots = null;
    this.draw();
  }

  draw() {
    if (!this.views) return;
    const canvas = this.canvas.getContext("2d");
    canvas.clearRect(...this.extent);
    canvas.drawImage(this.backdrop, ...this.extent);
    drawMarks(canvas, this.marks, this.views, this.stage.isDark);
    const ring = (spots, look) => {
      const points = spots.flatMap((spot) => [spot.x, spot.y]);
      drawMarks(canvas, [{ stroke: "#222222ff", points, ...look }], this.views, this.stage.isDark);
    };
    const offered = this.pick?.rows ? this.named().filter((spot) => this.stopOf(spot) >= 0) : [];
    const lit = this.lit ? this.named().filter((spot) => spot.row === this.lit.row) : [];
    ring(offered, { radius: 65, width: 9, dashes: [20, 20] });
    ring(lit, { radius: 60, width: 16, fill: "#e69f00aa" });
    this.describe(lit.find((spot) => spot.panel === this.lit.panel) ?? lit[0]);
  }

  /** The points that stand for rows. */
  named() {
    this.spots ??= [...this.plan.backdrop, ...this.marks].flatMap((mark) =>
      (mark.rows ?? []).map((row, i) => {
        const [x, y] = mark.points.slice(2 * i, 2 * i + 2);
        const panel = this.plan.panels.findIndex(({ box }) => holds(box, x, y, 2));
        return { row, x, y, panel, isCut: !mark.clip }; // one on the edge is really beyond it
      }),
    );
    return this.spots.filter((spot) => spot.panel >= 0);
  }

  /** Where choosing a point puts the control, or -1. A page has frames for only a few points. */
  stopOf(spot) {
    return spot && this.pick ? (this.pick.rows?.indexOf(spot.row) ?? spot.row) : -1;
  }

  describe(spot) {
    this.tip.hidden = !spot;
    if (!spot) return;
    const { box, x, y } = this.plan.panels[spot.panel];
    const lines = [this.stage.nameOf(spot.row)];
    if (x && !spot.isCut) {
      if (!this.plan.named) lines.push(reading(x, (spot.x - box[0]) / (box[2] - box[0])));
      if (!this.plan.named || spot.panel !== this.named()[0].panel)
        lines.push(reading(y, (box[3] - spot.y) / (box[3] - box[1])));
    }
    if (this.pick && this.stopOf(spot) < 0)
      lines.push("This page can pick only", "a point in a dashed ring.");
    this.tip.textContent = lines.join("\n");
    const view = this.viewOf(spot.panel);
    const left = view.x(spot.x);
    const top = view.y(spot.y);
    const shift = (isPast) => (isPast ? "calc(-100% - 12px)" : "12px");
    const translate = `${shift(left > this.extent[2] / 2)} ${shift(top > this.extent[3] / 2)}`;
    Object.assign(this.tip.style, { left: `${left}px`, top: `${top}px`, translate });
  }

  /** Ring this point, and the same row in the other panels. */
  light(spot) {
    if (spot?.row === this.lit?.row && spot?.panel === this.lit?.panel) return;
    this.lit = spot;
    this.canvas.style.cursor = this.stopOf(spot) < 0 ? "" : "pointer";
    this.draw();
  }

  pointer(event) {
    const box = this.canvas.getBoundingClientRect();
    const zoom = this.extent[2] / box.width;
    return [zoom * (event.clientX - box.left), zoom * (event.clientY - box.top)];
  }

  pointAt(event) {
    if (event.buttons && event.target !== this.canvas) return this.light(null); // a drag
    const [x, y] = this.pointer(event);
    let best = null;
    let reach = event.pointerType === "touch" ? 24 : 12;
    for (const spot of this.named()) {
      const view = this.viewOf(spot.panel);
      const pull = this.pick?.rows?.includes(spot.row) ? 2 : 1; // to be hit even in a crowd
      const gap = Math.hypot(view.x(spot.x) - x, view.y(spot.y) - y) / pull;
      if (gap < reach) {
        best = spot;
        reach = gap;
      }
    }
    this.light(best);
  }

  choose() {
    const stop = this.stopOf(this.lit);
    if (stop >= 0) this.stage.move({ [this.pick.pick]: stop });
  }

  /** Left and right go along a panel's points, and up and down from panel to panel. */
  press(key) {
    const spots = this.named();
    if (key === "Enter") this.choose();
    if (!key.startsWith("Arrow") || !spots.length) return;
    const step = key === "ArrowRight" || key === "ArrowDown" ? 1 : -1;
    const { row, panel } = this.lit ?? spots[0];
    const isAlong = key === "ArrowRight" || key === "ArrowLeft";
    const line = spots.filter((spot) => (isAlong ? spot.panel === panel : spot.row === row));
    line.sort((a, b) => (isAlong ? a.x - b.x : a.panel - b.panel));
    const at = this.lit ? line.findIndex((spot) => spot.row === row && spot.panel === panel) : -1;
    this.light(line.at(at < 0 ? Math.min(step, 0) : (at + step) % line.length));
  }

  /** A cover over a panel, in which dragging moves controls: see Drag in hands.py. */
  grip(hand) {
    const element = make("div", { className: "lk-grip" });
    const drag = (event) => {
      const view = this.viewOf(hand.panel);
      const [x, y] = this.pointer(event);
      const places = { [hand.x[0]]: nearest(hand.x[1].map(view.x), x) };
      if (hand.y) places[hand.y[0]] = nearest(hand.y[1].map(view.y), y);
      this.stage.move(places);
    };
    element.onpointerenter = () => this.stage.attend(hand.x[0]);
    element.onpointermove = (event) => element.hasPointerCapture(event.pointerId) && drag(event);
    element.onclick = drag;
    element.onpointerdown = (event) => {
      element.setPointerCapture(event.pointerId);
      if (event.pointerType === "mouse") drag(event); // a finger may be about to scroll
    };
    // A finger that goes up or down scrolls, unless it came down on the very point that it drags.
    element.addEventListener("touchstart", (event) => {
      if (!hand.y) return;
      const view = this.viewOf(hand.panel);
      const [x, y] = this.pointer(event.touches[0]);
      const [across, up] = [hand.x, hand.y].map(([k, stops]) => stops[this.stage.at[k]]);
      if (Math.hypot(view.x(across) - x, view.y(up) - y) < 24) event.preventDefault();
    });
    return { hand, element };
  }
}

// The controls, and the frames

/** A note that covers a widget while its kernel doesn't answer. */
export function sleepNote(element, what) {
  const words =
    `Python hasn't answered. It is busy, or the kernel was restarted and this ${what} is asleep. ` +
    "To wake it, choose Run ▸ Run All Cells.";
  const note = make("p", { className: "lk-asleep", role: "status" }, words);
  let timer;
  return {
    asked(seconds = 0) {
      timer ??= setTimeout(() => element.append(note), PATIENCE + 3000 * seconds);
    },
    answered() {
      timer = clearTimeout(timer);
      note.remove();
    },
  };
}

function control({ label, kind, count, labels, first, width, classes }, moved) {
  const words = (place) => labels?.[place] ?? String(first + place);
  const element = make("label", { className: ["lk-control", ...classes].join(" ") });
  const name = make("span", {}, label);
  const output = make("output", { ariaHidden: "true" });
  let input = make("input", { type: "checkbox" });
  if (kind === "tick") element.append(input, name);
  if (kind === "menu") {
    input = make("select", {}, ...labels.map((text, place) => new Option(text, place)));
    element.append(name, input);
  }
  if (kind === "slider") {
    input = make("input", { type: "range", max: count - 1 });
    element.append(name, input, output);
    element.style.flex = `0 1 ${width / 14}em`;
  }
  input.oninput = () => moved(Number(kind === "tick" ? input.checked : input.value));
  const set = (place) => {
    input[kind === "tick" ? "checked" : "value"] = place;
    if (kind === "slider") output.textContent = input.ariaValueText = words(place);
  };
  return { element, input, set };
}

/** One explorer. `ask` sends a message to the kernel; a page has none, and has every frame.
 * `views` are those that move together, as when a notebook shows one explorer twice. */
export class Stage {
  constructor(element, ask, views = new Set()) {
    this.element = element;
    this.ask = ask;
    this.views = views.add(this);
    this.sleep = sleepNote(element, "explorer");
    this.copies = []; // on slides, each at a setting of its own
    this.asker = Math.random(); // tells our replies from those to another view of the same widget
    element.classList.add("lk-stage");
    element.stage = this;
    // A touch is cancelled once it proves to be a scroll. Put back whatever it had moved by then.
    element.onpointerdown = () => {
      const before = this.at;
      element.onpointercancel = () => this.move(before);
    };
    this.resizing = new ResizeObserver(() => requestAnimationFrame(() => this.layOut()));
    this.resizing.observe(element);
    this.theming = new MutationObserver(() => this.layOut());
    this.theming.observe(document.body, { attributes: true });
    this.relay = () => this.layOut();
    for (const name of ["resize", "beforeprint", "afterprint"]) addEventListener(name, this.relay);
    matchMedia("screen and (prefers-color-scheme: dark)").onchange = this.relay; // paper is light
  }

  close() {
    this.views.delete(this);
    this.resizing.disconnect();
    this.theming.disconnect();
    for (const name of ["resize", "beforeprint", "afterprint"])
      removeEventListener(name, this.relay);
  }

  open(plan) {
    if (plan.edition < this.plan?.edition) return;
    this.plan = plan;
    const older = [...this.views].find(
      (view) => view !== this && view.plan?.edition === plan.edition,
    );
    this.at = older?.at ?? plan.at; // the place at which each control stands
    this.told = null; // the places that the kernel last heard of
    this.focus = null; // the control that the reader is at
    this.shown = null; // the frame in the picture
    this.frames = new Map(plan.frames.map(([places, frame]) => [String(places), frame]));
    this.names = new Map(plan.names?.entries());
    this.controls = plan.controls.map((about, k) => {
      const made = control(about, (place) => this.move({ [k]: place }));
      made.element.onpointerenter = made.input.onfocus = () => this.attend(k);
      return made;
    });
    this.picture = new Picture(this);
    this.sentence = make("p", { className: "lk-sentence", ariaLive: "polite" });
    this.details = make("div", { className: "lk-details jp-RenderedHTMLCommon off-slide" });
    this.copy = make("button", { className: "off-slide" }, "Copy the code");
    this.copy.onclick = () => this.copyCode();
    const parts = [this.bar(), this.picture.element, this.sentence, this.details, this.copy];
    const note = "This page offers fewer settings than the notebook does.";
    if (plan.fewer) parts.push(make("p", { className: "lk-note" }, note));
    this.element.replaceChildren(...parts);
    this.move({});
    this.layout = null;
    this.layOut();
  }

  bar() {
    const buttons = this.plan.buttons.map(([label, places]) => {
      const moves = Object.entries(places).filter(([, place]) => place !== null);
      return make("button", { onclick: () => this.move(Object.fromEntries(moves)) }, label);
    });
    const group = make("span", { className: "lk-buttons" }, ...buttons);
    group.onpointerenter = () => this.attend(0);
    group.addEventListener("focusin", () => this.attend(0));
    // The buttons go beside the last control that they move.
    const presets = this.plan.buttons.slice(0, -1).map(([, places]) => places);
    const last = this.controls.findLastIndex((_, k) => presets.some((at) => at[k] !== null));
    const parts = this.controls.map(({ element }) => element);
    parts.splice(last < 0 ? parts.length : last + 1, 0, group);
    this.controlBar = make("div", { className: "lk-controls" }, ...parts);
    return this.controlBar;
  }

  layOut() {
    const width = this.element.clientWidth;
    if (!this.plan || !width) return;
    const ink = getComputedStyle(this.element).color.match(/[\d.]+/g);
    this.isDark = Number(ink[1]) > 140;
    this.element.classList.toggle("lk-dark", this.isDark);
    // The picture takes what is left of the screen, so that all three parts are in view together.
    const style = getComputedStyle(this.element);
    const line = Number.parseFloat(style.lineHeight);
    const around = Number.parseFloat(style.getPropertyValue("--around"));
    const room = Number.parseFloat(style.getPropertyValue("--room")); // which only a slide sets
    const rest = line * (room ? 0.7 + 2.3 * this.sentence.checkVisibility() : 3.6);
    const left = (room || innerHeight - around) - this.controlBar.offsetHeight - rest;
    const tallest = Math.max(left, 0.1 * this.plan.size[1]); // but never too small to read
    const zoom = this.element.getBoundingClientRect().width / this.element.offsetWidth;
    const density = devicePixelRatio * Math.max(1, zoom.toFixed(2));
    const layout = [width, tallest, this.isDark, density].join();
    if (layout !== this.layout) this.picture.layOut(width, tallest, density);
    this.layout = layout;
  }

  move(places) {
    const at = Object.assign([...this.at], places);
    for (const view of this.views) if (view.plan?.edition === this.plan.edition) view.standAt(at);
  }

  standAt(at) {
    this.at = at;
    for (const [k, { set }] of this.controls.entries()) set(at[k]);
    this.show(this.frames.get(String(at)));
    this.fetch();
  }

  /** Another of this explorer. `setting` has pairs of a control's name and what it is to read. */
  copyTo(element, setting) {
    const at = [...this.plan.at];
    for (const [name, value] of setting) {
      const k = this.plan.controls.findIndex((about) => about.name === name);
      const names = this.plan.controls.map((about) => about.name).join(", ");
      if (k < 0) throw new RangeError(`The explorer has no control ${name}. It has ${names}.`);
      const { count, labels, first } = this.plan.controls[k];
      const stops = labels ?? Array.from({ length: count }, (_, place) => String(first + place));
      const plain = (text) =>
        text
          .replace("−", "-")
          .replace(/(\.\d*?)0+$/, "$1")
          .replace(/\.$/, "");
      at[k] = stops.map(plain).indexOf(plain(value));
      if (at[k] < 0)
        throw new RangeError(`${name} can't be ${value}. It takes ${stops.join(", ")}.`);
    }
    const copy = new Stage(element, this.ask);
    this.copies.push(copy);
    copy.open({ ...this.plan, at });
  }

  show(frame) {
    if (!frame || frame === this.shown) return;
    this.shown = frame;
    this.picture.show(frame.marks);
    this.sentence.textContent = frame.sentence;
    this.details.innerHTML = frame.details ?? ""; // Python has escaped the reader's own text
    this.details.hidden = this.copy.hidden = !frame.code;
    this.copy.textContent = "Copy the code";
    for (const [k, { element, input }] of this.controls.entries()) {
      element.hidden = frame.hidden?.includes(k);
      input.disabled = frame.idle?.includes(k);
    }
    this.element.dispatchEvent(new Event("drawn"));
  }

  async copyCode() {
    getSelection().selectAllChildren(this.details.lastElementChild);
    try {
      await navigator.clipboard.writeText(this.shown.code);
      this.copy.textContent = "Copied";
    } catch {
      this.copy.textContent = "The code is selected: press Ctrl + C";
    }
  }

  nameOf(row) {
    if (!this.plan.named) return `point ${row}`;
    if (!this.names.has(row)) {
      this.unnamed = row;
      this.fetch();
    }
    return this.names.get(row) ?? "…";
  }

  /** Nothing is computed ahead until the reader comes near, so Run All isn't held up. */
  attend(k) {
    this.focus = k;
    this.fetch();
  }

  /** The settings that may be wanted next, the likeliest first. Slow frames are looked at less. */
  ahead() {
    const { cost, controls, buttons } = this.plan;
    const beside = (k, step) => Object.assign([...this.at], { [k]: this.at[k] + step });
    const found = [];
    if (this.focus === null || cost > 0.5) return found;
    for (let step = 1; step <= Math.min(40, 0.6 / cost); step++) {
      found.push(beside(this.focus, step), beside(this.focus, -step));
      if (step !== 2 || cost > 0.03) continue;
      found.push(...controls.flatMap((_, k) => [beside(k, 1), beside(k, -1)]));
      found.push(...buttons.map(([, places]) => places.map((place, k) => place ?? this.at[k])));
    }
    return found.filter((at) => at.every((place, k) => place >= 0 && place < controls[k].count));
  }

  /** One message is out at a time, so a fast drag leaves no queue. */
  fetch() {
    const isLost = Date.now() - this.askedAt > 5000; // as when the kernel was interrupted
    if (!this.ask || (this.isWaiting && !isLost)) return;
    const lacks = (places) => !this.frames.has(String(places));
    const wanted = lacks(this.at) ? [this.at] : this.ahead().filter(lacks);
    const row = this.unnamed;
    if (!wanted.length && row === undefined && this.told === String(this.at)) return;
    this.isWaiting = true;
    this.told = String(this.at);
    this.unnamed = undefined;
    this.askedAt = Date.now();
    if (this.focus !== null) this.sleep.asked(this.plan.cost);
    this.ask({ asker: this.asker, edition: this.plan.edition, at: this.at, wanted, row });
  }

  receive(reply) {
    const { asker, edition, frames, name } = reply;
    for (const copy of this.copies) copy.receive(reply);
    if (asker !== this.asker) return;
    this.isWaiting = false;
    this.sleep.answered();
    if (edition > this.plan.edition) return; // a new plan is on its way
    if (edition < this.plan.edition) return this.fetch();
    for (const [places, frame] of frames) this.frames.set(String(places), frame);
    for (const oldest of this.frames.keys()) {
      if (this.frames.size <= Math.min(MOST_KEPT, 8 / this.plan.cost + 20)) break;
      this.frames.delete(oldest);
    }
    if (name) {
      this.names.set(...name);
      this.picture.draw();
    }
    // In a drag that outruns the kernel, the frame that was wanted last is better than none.
    const wasUrgent = String(frames[0]?.[0]) === this.told;
    this.show(this.frames.get(String(this.at)) ?? (wasUrgent ? frames[0][1] : null));
    this.fetch();
  }
}

// What each host needs

/** JupyterLab takes keys for its own shortcuts, unless they are stopped before it sees them. */
function keepKeys(event) {
  const { target, key } = event;
  if (!target.closest?.(".lk-explorer, .lk-stage")) return;
  if (!target.matches("input, select, button, summary, canvas")) return;
  const runsCell = key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey);
  if (runsCell || key === "Escape" || ((event.ctrlKey || event.metaKey) && key === "s")) return;
  event.stopPropagation();
  if (target.matches("canvas") && (key.startsWith("Arrow") || key === "Enter")) {
    event.preventDefault();
    target.closest(".lk-stage").stage.picture.press(key);
  }
}

if (!window.lecturekitKeepsKeys) addEventListener("keydown", keepKeys, true);
window.lecturekitKeepsKeys = true;

/** Shift + Enter scrolls on to the next cell, which often gives the answer away. Come back. */
export function keepInView(element) {
  const cell = element.closest(".jp-Cell");
  const isJustRun = [cell, cell?.nextElementSibling].some((c) => c?.matches(".jp-mod-active"));
  if (!isJustRun) return;
  const isTall = element.offsetHeight > innerHeight - 150;
  element.scrollIntoView({ block: isTall ? "start" : "end" });
}

async function render({ model, el }, views) {
  const stage = new Stage(el, (message) => model.send(message), views);
  const open = async () => stage.open(await unpack(model.get("opening")));
  model.on("change:opening", open);
  model.on("msg:custom", async (_, [bytes]) => stage.receive(await unpack(bytes)));
  await open();
  setTimeout(() => keepInView(el), 300);
  return () => stage.close();
}

/** On an exported page, each explorer's frames are in an attribute of the figure of its still. */
export async function wakePage() {
  for (const figure of document.querySelectorAll("figure[data-frames]")) {
    new Stage(figure).open(await unpack(bytesOf(figure.dataset.frames)));
  }
}

function widget() {
  const views = new Set();
  return { render: (shown) => render(shown, views) };
}

export default widget;
