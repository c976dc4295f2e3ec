
const ROW = 20;
const RULER = 22;
const HEADING = 30;
const SHORTEST_VIEW = 20;
/** The colours of the bars are light in both themes. */
const BAR_TEXT = "#10151b";

function timeText(nanos, resolution = Math.abs(nanos) / 100) {
  const units = [[1e9, "s"], [1e6, "ms"], [1e3, "\u00b5s"]];
  const [scale, unit] = units.find(([size]) => Math.abs(nanos) >= size) ?? [1, "ns"];
  const digits = Math.max(0, Math.ceil(Math.log10(scale / Math.max(resolution, 1))));
  return `${(nanos / scale).toFixed(digits)} ${unit}`;
}

/** Reads what timeline.cpp wrote. */
function readLane(item, side) {
  const numbers = item.dataset.bars.split(" ").map(Number);
  const bars = [];
  for (let i = 0, end = 0; i < numbers.length; i += 5) {
    const start = end + numbers[i];
    end = start + numbers[i + 1];
    bars.push({ start, end, name: numbers[i + 2], kind: numbers[i + 3], events: numbers[i + 4] });
  }
  return { title: item.textContent, bars, side };
}

/** The sides from the top down, with where each row is drawn. One with a title gets a row for that. */
function readSides(data) {
  let top = RULER;
  return Array.from(data.children, (part) => {
    const names = Array.from(part.querySelectorAll(".names li"), (item) => item.textContent);
    const side = { title: part.title, length: Number(part.dataset.length), names, top };
    top += side.title ? HEADING : 0;
    side.lanes = Array.from(part.querySelectorAll(".lanes li"), (item) => readLane(item, side));
    side.lanes.forEach((lane, row) => (lane.top = top + row * ROW));
    side.bottom = top += side.lanes.length * ROW;
    return side;
  });
}

/** The index of the first bar, from `low` on, that ends at `time` or later. */
function firstUntil(bars, time, low = 0) {
  for (let high = bars.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (bars[middle].end < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

class Timeline {
  constructor(root) {
    const data = root.querySelector("template").content;
    this.root = root;
    this.canvas = root.querySelector("canvas");
    this.pen = this.canvas.getContext("2d");
        this.sides = readSides(data);
    this.lanes = this.sides.flatMap((side) => side.lanes);
this.kinds = [...root.querySelectorAll(".legend i")];
    this.length = Math.max(...this.sides.map((side) => side.length), SHORTEST_VIEW);
    this.start = 0;
    this.span = this.length;
    this.picked = null;
    this.height = this.sides.at(-1).bottom;
    this.canvas.style.height = `${this.height}px`;
    this.listen();
  }

  x(time) { return this.gutter + ((time - this.start) / this.span) * this.width; }
  time(x) { return this.start + ((x - this.gutter) / this.width) * this.span; }
  bar() { return this.picked && this.lanes[this.picked.lane].bars[this.picked.index]; }

  show(start, span = this.span) {
    this.span = Math.min(Math.max(span, SHORTEST_VIEW), this.length);
    this.start = Math.min(Math.max(start, 0), this.length - this.span);
    this.draw();
  }

  zoom(factor, around) {
    const span = Math.max(this.span * factor, SHORTEST_VIEW);
    this.show(around - ((around - this.start) * span) / this.span, span);
  }

  pick(lane, index) {
    const { title, bars, side } = this.lanes[lane];
    const where = side.title ? `${side.title.toLowerCase()}, ${title}` : title;
    this.picked = { lane, index: Math.min(Math.max(index, 0), bars.length - 1) };
    const { start, end, name, kind, events } = this.bar();
    const what = events > 1 ? `${events} events merged; the longest is ` : "";
    this.root.querySelector(".detail").textContent =
      `${what}${side.names[name]} (${this.kinds[kind].parentNode.textContent}, ${where}): ` +
      `${timeText(end - start)}, from ${timeText(start, this.span / 1000)}`;
  }

  /** The middle of what is visible of the picked bar, or else of the view. */
  focus() {
    const bar = this.bar();
    const start = Math.max(this.start, bar?.start ?? -Infinity);
    const end = Math.min(this.start + this.span, bar?.end ?? Infinity);
    return start <= end ? (start + end) / 2 : this.start + this.span / 2;
  }

  step(lanes, bars) {
    const from = this.picked;
    const lane = from ? Math.min(Math.max(from.lane + lanes, 0), this.lanes.length - 1) : 0;
    const time = from ? this.focus() : this.start;
    this.pick(lane, lane === from?.lane ? from.index + bars : firstUntil(this.lanes[lane].bars, time));
    const { start, end } = this.bar();
    this.show(end < this.start || start > this.start + this.span ? start - this.span / 2 : this.start);
  }

  /** Whether `key` means anything here. */
  press(key) {
    switch (key.toLowerCase()) {
      case "+": case "=": case "w": this.zoom(0.5, this.focus()); break;
      case "-": case "s": this.zoom(2, this.focus()); break;
      case "0": this.show(0, this.length); break;
      case "a": this.show(this.start - this.span / 4); break;
      case "d": this.show(this.start + this.span / 4); break;
      case "arrowleft": this.step(0, -1); break;
      case "arrowright": this.step(0, 1); break;
      case "arrowup": this.step(-1, 0); break;
      case "arrowdown": this.step(1, 0); break;
      case "enter": {
        const bar = this.bar();
        if (bar) this.show(bar.start - (bar.end - bar.start) / 2, 2 * (bar.end - bar.start));
        break;
      }
      default: return false;
    }
    return true;
  }

  hover({ offsetX, offsetY }) {
    const lane = this.lanes.findIndex(({ top }) => top <= offsetY && offsetY < top + ROW);
    const bars = this.lanes[lane]?.bars ?? [];
    const index = firstUntil(bars, this.time(offsetX - 1));
    if (offsetX >= this.gutter && bars[index]?.start <= this.time(offsetX + 1)) {
      this.pick(lane, index);
      this.draw();
    }
  }

  listen() {
    const on = (type, act) => this.canvas.addEventListener(type, act, { passive: false });
    on("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.press(event.key)) {
        event.preventDefault();
      }
    });
    on("wheel", (event) => {
      if (event.ctrlKey || event.metaKey) {
        event.preventDefault();
        const turn = Math.min(Math.max(event.deltaY / 50, -1), 1);
        this.zoom(2 ** turn, this.time(event.offsetX));
      }
    });
    on("dblclick", (event) => this.zoom(0.25, this.time(event.offsetX)));
    on("pointerdown", (event) => {
      this.canvas.setPointerCapture(event.pointerId);
      this.held = this.time(event.offsetX);
      this.hover(event);
    });
    on("pointermove", (event) => {
      if (!this.canvas.hasPointerCapture(event.pointerId)) this.hover(event);
      else this.show(this.start + this.held - this.time(event.offsetX));
    });
    for (const button of this.root.querySelectorAll("button")) {
      button.addEventListener("click", () => this.press(button.dataset.key));
    }
    addEventListener("theme", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  draw() {
    const { canvas, pen } = this;
    const full = canvas.clientWidth;
    if (full === 0) return;
    canvas.width = full * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    pen.textBaseline = "middle";
    const widest = Math.max(...this.lanes.map((lane) => pen.measureText(lane.title).width));
    this.gutter = Math.ceil(Math.min(widest + 12, full / 2));
    this.width = full - this.gutter;

    const colour = (node, name) => getComputedStyle(node).getPropertyValue(name);
    const [text, faint, line] = ["--text", "--faint", "--line"].map((name) => colour(canvas, name));
    const fills = this.kinds.map((swatch) => colour(swatch, "--colour"));
    this.drawRuler(faint, line);
        for (const side of this.sides) {
      side.lanes.forEach((lane, row) => {
        if (lane.title !== side.lanes[row - 1]?.title) {
          pen.fillStyle = line;
          pen.fillRect(0, lane.top, full, 1);
          pen.fillStyle = text;
          pen.fillText(lane.title, 0, lane.top + ROW / 2 + 1, this.gutter - 8);
        }
        this.drawBars(lane, fills);
      });
      if (side.title) this.drawHeading(side, text);
    }
    const picked = this.lanes[this.picked?.lane];
    const [left, width] = picked ? this.extent(this.bar(), picked.side) : [0, 0];
    if (width > 0) {
      pen.strokeStyle = text;
      pen.lineWidth = 2;
      pen.strokeRect(left, picked.top + 2, width, ROW - 3);
    }
const edge = (time) => timeText(time, this.span / 100);
    this.root.querySelector(".view").textContent =
      `${edge(this.start)} to ${edge(this.start + this.span)}`;
  }

  drawRuler(faint, line) {
    const least = (this.span * 110) / this.width;
    const power = 10 ** Math.floor(Math.log10(least));
    const tick = Math.max(1, power * [1, 2, 5, 10].find((factor) => factor * power >= least));
    for (let n = Math.ceil(this.start / tick); n * tick < this.start + this.span; ++n) {
      const x = Math.round(this.x(n * tick));
      this.pen.fillStyle = line;
      this.pen.fillRect(x, 4, 1, this.height);
      this.pen.fillStyle = faint;
      const label = timeText(n * tick, tick);
      if (x + 4 + this.pen.measureText(label).width <= this.gutter + this.width) {
        this.pen.fillText(label, x + 4, RULER / 2);
      }
    }
  }

  /** A side's title, and a bracket over its length. */
  drawHeading(side, colour) {
    const { pen } = this;
    const [left, width] = this.extent({ start: 0, end: side.length }, side);
    const rule = side.top + HEADING - 2;
    pen.save();
    pen.fillStyle = colour;
    pen.font = "600 12px system-ui, sans-serif";
    pen.fillText(`${side.title}: ${timeText(side.length)}`, 0, rule - 9);
    pen.fillRect(left, rule, width, 2);
    if (width > 0 && side.length <= this.start + this.span) {
      pen.fillRect(left + width - 1, rule, 1, side.bottom - rule);
    }
    pen.restore();
  }

  /** Where a bar starts on the canvas, and its width: at least a pixel if it is in view. */
  extent({ start, end }, side) {
    const left = Math.max(this.x(start), this.gutter);
    const right = Math.min(this.x(Math.min(end, side.length)), this.gutter + this.width);
    return [left, right < left ? 0 : Math.max(right - left, 1)];
  }

  /** Skips the bars that end in a pixel already painted, so the cost follows the canvas's width. */
  drawBars({ bars, top, side }, fills) {
    const { pen } = this;
    let index = firstUntil(bars, this.start);
    while (bars[index]?.start <= this.start + this.span) {
      const bar = bars[index];
      const [left, width] = this.extent(bar, side);
      pen.fillStyle = fills[bar.kind];
      pen.fillRect(left, top + 2, width > 4 ? width - 1 : width, ROW - 3);
      if (width > 30) {
        const name = bar.events > 1 ? `${bar.events} events` : side.names[bar.name];
        pen.fillStyle = BAR_TEXT;
        const room = (width - 6) / 5.5;
        const label = name.length > room ? `${name.slice(0, room - 1)}\u2026` : name;
        pen.fillText(label, left + 3, top + ROW / 2 + 1, width - 6);
      }
      index = firstUntil(bars, this.time(left + width), index + 1);
    }
  }
}

for (const root of document.querySelectorAll(".timeline")) new Timeline(root);
