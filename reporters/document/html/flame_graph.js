
const BOX_HEIGHT = 27;

/** Reads what flame_graph.cpp wrote. */
function readBoxes(tree) {
  const path = [];
  return Array.from(tree.children, (element) => {
    const depth = element.getAttribute("aria-level") - 1;
    const [baseline, current] = ["baseline", "current"].map((side) => Math.max(element.dataset[side], 0));
    const box = { element, depth, baseline, current, parent: path[depth - 1], children: [] };
    box.parent?.children.push(box);
    path[depth] = box;
    return box;
  });
}

class FlameGraph {
  constructor(root) {
    this.root = root;
    this.tree = root.querySelector("[role=tree]");
    this.boxes = readBoxes(this.tree);
    this.side = "current";
    this.tree.hidden = false;
    this.paint();
    this.zoom(this.boxes[0]);
    this.pick(this.boxes[0]);
    this.listen();
  }

  /** The tint follows the size of a change, and a pattern marks its part of the box. */
  paint() {
    const change = (box) => Math.abs(box.current - box.baseline);
    const largest = this.boxes.reduce((most, box) => Math.max(most, change(box)), 1);
    for (const box of this.boxes) {
      const { classList, style } = box.element;
      classList.add(box.current > box.baseline ? "more" : "less");
      style.setProperty("--heat", `${(100 * change(box)) / largest}%`);
      style.setProperty("--part", `${(100 * change(box)) / Math.max(box.baseline, box.current, 1)}%`);
      style.top = `${box.depth * BOX_HEIGHT}px`;
    }
  }

  /** Gives `target` and the boxes above it the whole width. */
  zoom(target) {
    while (target.parent && target[this.side] === 0) target = target.parent;
    this.zoomed = target;
    for (const box of this.boxes) box.width = 0;
    for (let box = target; box; box = box.parent) Object.assign(box, { left: 0, width: 100 });
    let rows = 0;
    for (const box of this.boxes) {
      box.element.hidden = box.width === 0;
      if (box.width === 0) continue;
      rows = Math.max(rows, box.depth + 1);
      Object.assign(box.element.style, { left: `${box.left}%`, width: `${box.width}%` });
      if (box.depth < target.depth) continue;
      let left = box.left;
      for (const child of box.children) {
        Object.assign(child, { left, width: (100 * child[this.side]) / (target[this.side] || Infinity) });
        left += child.width;
      }
    }
    this.tree.style.height = `${rows * BOX_HEIGHT}px`;
    if (this.picked?.width === 0) this.pick(target);
  }

  describe({ element }) {
    this.root.querySelector(".picked span").textContent = element.getAttribute("aria-label");
    this.root.querySelector(".picked code").textContent = element.dataset.text ?? "";
  }

  /** Tab stops at one box of the graph, and the arrows move on from there. */
  pick(box) {
    this.picked?.element.removeAttribute("tabindex");
    this.picked = box;
    box.element.tabIndex = 0;
    this.describe(box);
  }

  /** Whether `key` means anything here. */
  press(key) {
    const from = this.picked;
    const shown = (boxes) => boxes.filter((box) => box.width > 0);
    const row = shown(this.boxes).filter((box) => box.depth === from.depth);
    const added = (box) => box.current - box.baseline;
    let to = from;
    switch (key) {
      case "ArrowLeft": to = row[row.indexOf(from) - 1]; break;
      case "ArrowRight": to = row[row.indexOf(from) + 1]; break;
      case "ArrowUp": to = from.parent; break;
      case "ArrowDown": [to] = shown(from.children).sort((a, b) => added(b) - added(a)); break;
      case "Enter": case " ": this.zoom(from); break;
      case "Escape": this.zoom(this.boxes[0]); break;
      default: return false;
    }
    this.pick(to ?? from);
    this.picked.element.focus();
    return true;
  }

  listen() {
    for (const box of this.boxes) {
      box.element.addEventListener("pointerenter", () => this.describe(box));
      box.element.addEventListener("click", () => {
        this.pick(box);
        this.press("Enter");
      });
    }
    this.tree.addEventListener("pointerleave", () => this.describe(this.picked));
    this.tree.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.press(event.key)) {
        event.preventDefault();
      }
    });
    const buttons = this.root.querySelectorAll("button");
    for (const button of buttons) {
      button.addEventListener("click", () => {
        for (const other of buttons) other.setAttribute("aria-pressed", other === button);
        this.side = button.dataset.side;
        this.zoom(this.zoomed);
      });
    }
  }
}

for (const root of document.querySelectorAll(".flame")) new FlameGraph(root);
