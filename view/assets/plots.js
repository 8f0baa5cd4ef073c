// One output against time. The curve is drawn once for each size, and the cursor moves over it.
class Plot {
  static margin = { left: 54, right: 14, top: 6, bottom: 16 };

  constructor(index, seek) {
    const make = (parent, tag) => parent.appendChild(document.createElement(tag));
    const figure = make(element("plots"), "figure"), caption = make(figure, "figcaption"), area = make(figure, "div");
    make(caption, "span").textContent = data.outputs[index];
    Object.assign(this, { index, readout: make(caption, "output"), canvas: make(area, "canvas"), cursor: make(area, "i") });
    const drag = (event) => {
      const { left, right } = Plot.margin, box = area.getBoundingClientRect();
      if (event.buttons & 1) seek(start + ((end - start) * (event.clientX - box.left - left)) / (box.width - left - right));
    };
    area.addEventListener("pointerdown", (event) => (area.setPointerCapture(event.pointerId), drag(event)));
    area.addEventListener("pointermove", (event) => area.hasPointerCapture(event.pointerId) && drag(event));
    new ResizeObserver(() => this.draw()).observe(area);
  }

  // at returns a frame's value, and the least and greatest since the frame before.
  at(frame) {
    const i = 3 * (frame * data.outputs.length + this.index);
    return values.subarray(i, i + 3);
  }

  range() {
    let low = Infinity, high = -Infinity;
    for (let frame = 0; frame < times.length; frame++) {
      const [, least, greatest] = this.at(frame);
      low = Math.min(low, least), high = Math.max(high, greatest);
    }
    if (low > high) return [-1, 1];
    [low, high] = [low, high].map((x) => Math.max(-1e300, Math.min(x, 1e300)));
    const room = high - low > 1e-6 * Math.abs(high) + 1e-300 ? 0.05 * (high - low) : Math.abs(high) > 1e-290 ? 1e-5 * Math.abs(high) : 1;
    return [low - room, high + room];
  }

  draw() {
    const { canvas } = this, { clientWidth: width, clientHeight: height } = canvas, { left, right, top, bottom } = Plot.margin;
    canvas.width = width * devicePixelRatio, canvas.height = height * devicePixelRatio;
    const pen = canvas.getContext("2d"), [low, high] = this.range();
    const x = (time) => left + ((time - start) / (end - start || 1)) * (width - left - right);
    const y = (value) => top + ((high - value) / (high - low)) * (height - top - bottom);
    const ticks = (from, to, most) => {
      const step = roundStep((to - from) / most), first = Math.ceil(from / step);
      return Array.from({ length: most + 1 }, (_, i) => (first + i) * step).filter((tick) => tick <= to + 1e-9 * step);
    };
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "10px system-ui, sans-serif", pen.fillStyle = "#5f6b7c", pen.strokeStyle = "#e7ebf1";
    pen.textAlign = "right", pen.textBaseline = "middle";
    for (const tick of ticks(low, high, 5)) {
      pen.fillText(format(tick, 8), left - 6, y(tick), left - 8);
      pen.moveTo(left, y(tick)), pen.lineTo(width - right, y(tick));
    }
    pen.textAlign = "center";
    for (const tick of ticks(start, end, 6)) {
      pen.fillText(format(tick, 8), x(tick), height - 6);
      pen.moveTo(x(tick), top), pen.lineTo(x(tick), height - bottom);
    }
    pen.stroke();

    pen.beginPath();
    pen.strokeStyle = ["#2f6fc2", "#d97f12", "#1f9474", "#cf4a45", "#7a5bc4"][this.index % 5];
    pen.lineWidth = 1.5, pen.lineJoin = pen.lineCap = "round";
    let before = NaN;
    times.forEach((time, frame) => {
      const [value, least, greatest] = this.at(frame);
      if (Number.isNaN(before)) pen.moveTo(x(time), y(value));
      if (least < Math.min(before, value)) pen.lineTo(x(time), y(least));
      if (greatest > Math.max(before, value)) pen.lineTo(x(time), y(greatest));
      pen.lineTo(x(time), y(value));
      before = value;
    });
    pen.stroke();
  }

  show(instant) {
    const { left, right } = Plot.margin;
    this.cursor.style.left = `calc(${left}px + (100% - ${left + right}px) * ${(instant.time - start) / (end - start || 1)})`;
    this.readout.textContent = format(between(values, 3 * data.outputs.length, 3 * this.index, instant), 5);
  }
}
