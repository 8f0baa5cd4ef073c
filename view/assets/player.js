// The controls. The page draws only when something has changed.
const address = new URLSearchParams(location.hash.slice(1));
const plots = data.outputs.map((_, i) => new Plot(i, seek));
let now = start, playing = false, lastTick = null, requested = false, stage = null;

function list(parent, lines) {
  for (const line of lines) parent.appendChild(document.createElement("li")).textContent = line;
}

function draw() {
  const instant = instantAt(now), decimals = Math.min(20, Math.max(0, 3 - Math.floor(Math.log10(end - start || 1)))) + 1;
  element("scrub").value = now;
  element("clock").textContent = `${now.toFixed(decimals)} s`;
  for (const plot of plots) plot.show(instant);
  if (!stage) return;
  stage.trails.visible = element("trails").checked;
  stage.reactions.visible = element("reactions").checked;
  element("scale").textContent = `grid ${format(stage.cell)} m` +
    (stage.reactions.visible ? ` · arrows ${format(stage.reactions.perMetre * stage.cell, 2)} N a cell` : "");
  stage.show(instant, element("follow").checked);
}

function redraw() {
  if (requested) return;
  requested = true;
  requestAnimationFrame((clock) => {
    requested = false;
    if (playing) {
      now = now >= end ? start : Math.min(end, now + (Math.min(clock - (lastTick ?? clock), 250) / 1000) * element("speed").value);
      lastTick = clock;
      redraw();
    }
    draw();
  });
}

function play(on) {
  playing = on && end > start, lastTick = null;
  element("play").textContent = playing ? "Pause" : "Play";
  if (playing) redraw();
}

function seek(time) {
  play(false);
  now = Math.max(start, Math.min(time || 0, end));
  redraw();
}

// setSpeeds offers real time, and starts there unless the run would flash by or drag on.
function setSpeeds() {
  const span = end - start, usual = span === 0 || (span >= 1 && span <= 120) ? 1 : roundStep(span / 10);
  const speeds = new Set([0.01, 0.1, 0.25, 0.5, 1, 2, 5, 10].map((k) => Number((k * usual).toPrecision(3)))).add(1);
  for (const speed of [...speeds].sort((a, b) => a - b)) element("speed").add(new Option(`${format(speed)}×`, speed, false, format(speed) === format(usual)));
}

function setStage(canvas) {
  if (!document.createElement("canvas").getContext("webgl2")) return list(element("notes"), ["This browser has no WebGL 2, so it shows the plots alone."]);
  stage = new Stage(canvas, redraw);
  stage.fit();
  element("follow").checked = stage.roams;
  element("reactions").checked = address.has("reactions");
  element("reactions").parentNode.hidden = !data.reactions.length;
  element("fit").onclick = () => (stage.fit(), (element("follow").checked = stage.roams), redraw());
  // Drawing at once keeps the old picture from being stretched. The view fits the window until the user moves it.
  let moved = false;
  stage.controls.addEventListener("start", () => (moved = true));
  new ResizeObserver(() => (moved || stage.fit(), draw())).observe(canvas);
  canvas.onpointerleave = () => (element("tip").hidden = true);
  canvas.onpointermove = (event) => {
    const mark = event.buttons || crowded ? null : stage.pick(event), tip = element("tip");
    tip.hidden = !mark;
    tip.textContent = mark ? data.bodies[mark.body].name : "";
    tip.style.left = `${event.offsetX + 14}px`, tip.style.top = `${event.offsetY + 14}px`;
  };
  canvas.ondblclick = (event) => {
    const mark = stage.pick(event);
    if (mark) stage.trails.toggle(mark, true), redraw();
  };
}

element("summary").textContent = [
  `${data.bodies.length} ${data.bodies.length === 1 ? "body" : "bodies"}`, `${format(end - start)} s`,
  ...(data.stride > 1 ? [`1 sample in ${data.stride}`] : []),
].join(" · ");
list(element("notes"), data.notes);
element("warnings").hidden = !data.warnings.length;
element("warnings").firstChild.textContent = `${data.warnings.length} ${data.warnings.length === 1 ? "warning" : "warnings"}`;
list(element("warnings").lastChild, data.warnings);
element("plots").hidden = !plots.length;
Object.assign(element("scrub"), { min: start, max: end, oninput: (event) => seek(event.target.valueAsNumber) });
element("play").onclick = () => play(!playing);
document.querySelector("nav").onchange = redraw;
document.onkeydown = (event) => {
  const { frame, next, share } = instantAt(now), focus = event.target;
  if (event.altKey || event.ctrlKey || event.metaKey || focus.matches("select")) return;
  if (event.key === "ArrowRight") seek(times[next]);
  else if (event.key === "ArrowLeft") seek(times[share ? frame : Math.max(frame - 1, 0)]);
  else if (event.key === " " && !focus.matches("button, [type=checkbox], summary")) play(!playing);
  else return;
  event.preventDefault();
};
setSpeeds();
setStage(element("stage"));
if (address.has("t")) seek(Number(address.get("t")));
else play(!matchMedia("(prefers-reduced-motion)").matches);
redraw();
