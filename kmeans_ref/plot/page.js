// This script only shows the frames. Python computed them.
"use strict";
const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("run").textContent);
const frames = run.frames, last = frames.length - 1;
const picture = byId("picture").querySelector("svg");
const UNASSIGNED = [[[[0, 0], [0, 0]]], "#8693a0", 2];
const color = (j) => run.marks[j][1];

// A frame holds only what changed, so fill in the rest from the frame before.
frames.forEach((own, t) => {
  const before = frames[t - 1] ?? {labels: new Int32Array(run.positions.length).fill(-1)};
  const frame = (frames[t] = {...before, ...own, labels: before.labels.slice(), moved: []});
  for (let c = 0; c < frame.changes.length; c += 2) {
    frame.labels[frame.changes[c]] = frame.changes[c + 1];
    if (t > 1 && frame.kind !== "result") frame.moved.push(frame.changes[c]);
  }
});

function add(parent, tag, attributes = {}) {
  const element = parent.appendChild(document.createElementNS(picture.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const circle = ([x, y], r) => `M${x - r},${y}a${r},${r} 0 1 1 ${2 * r},0a${r},${r} 0 1 1 ${-2 * r},0`;

function addMarks(parent, j, r, positions) {
  const [[path], stroke, pen] = run.marks[j] ?? UNASSIGNED;
  const d = positions.map(([x, y]) => `M${path.map(([u, v]) => [x + u * r, y + v * r]).join(" ")}`);
  add(parent, "path", {d: d.join(""), stroke, "stroke-width": pen * r});
}

const layers = Object.fromEntries(
  ["regions", "spokes", "points", "rings", "trails", "centers", "numbers"].map(
    (id) => [id, add(picture, "g", {id})]));

// The numbers have a layer of their own, so that no disc hides a number.
const discs = run.names.map((_, j) => add(layers.centers, "circle", {r: run.radius - 1, stroke: color(j)}));
const numbers = run.names.map(() => add(layers.numbers, "text", {dy: ".35em", "text-anchor": "middle"}));

const legend = run.names.map((name, j) => {
  const row = byId("legend").insertRow(), [title, center, size] = [0, 1, 2].map(() => row.insertCell());
  const members = Object.assign(byId("legend").insertRow().insertCell(), {colSpan: 3, className: "members"});
  addMarks(add(title, "svg", {viewBox: "-7 -7 14 14"}), j, 5, [[0, 0]]);
  title.append(name);
  return {center, size, members};
});

// The inertia curve has one corner for each frame of the run that has labels.
const measured = frames.filter((frame) => frame.inertia && frame.kind !== "result");
const ranked = [...measured].sort((a, b) => a.level - b.level);
const lowest = ranked[0], highest = ranked.at(-1);
const corners = measured.map((frame, i) => [
  6 + (288 * i) / (measured.length - 1),
  86 - (68 * (frame.level - lowest.level)) / (highest.level - lowest.level || 1),
]);
for (const [frame, y, baseline] of [[highest, 18, 13], [lowest, 86, 100]]) {
  if (!frame || (y < 50 && highest.level === lowest.level)) continue;
  add(byId("curve"), "path", {d: `M0,${y}H300`});
  add(byId("curve"), "text", {x: 298, y: baseline, "text-anchor": "end"}).append(frame.inertia);
}
add(byId("curve"), "polyline", {points: corners.join(" ")});
const curve = add(byId("curve"), "polyline", {class: "reached"});
const dot = add(byId("curve"), "path", {class: "reached", "stroke-width": 8});

function drawPoints(frame) {
  const groups = new Map();
  run.positions.forEach((position, i) => {
    const j = frame.labels[i], r = run.radii[i], key = `${j} ${r}`;
    if (!groups.has(key)) groups.set(key, {j, r, positions: []});
    groups.get(key).positions.push(position);
    if (j < 0 || run.positions.length > 60) return;
    add(layers.spokes, "path", {d: `M${position} ${frame.centers[j]}`, stroke: color(j)});
  });
  for (const {j, r, positions} of [...groups.values()].sort((a, b) => b.r - a.r)) {
    addMarks(layers.points, j, r, positions);
  }
  const ring = (i) => circle(run.positions[i], run.radii[i] * 1.5 + 1);
  add(layers.rings, "path", {d: frame.moved.map(ring).join("")});
}

function drawCenters(frame, t) {
  frame.regions.forEach((points, j) => add(layers.regions, "polygon", {points, fill: color(j)}));
  frame.centers.forEach(([x, y], j) => {
    discs[j].style.transform = numbers[j].style.transform = `translate(${x}px, ${y}px)`;
    numbers[j].textContent = frame.texts[j];
    const trail = frames.slice(0, t + 1).map((earlier) => earlier.centers[j]);
    if (frame.kind !== "result") add(layers.trails, "path", {d: `M${trail.join(" ")}`});
  });
}

function fillLegend(frame) {
  legend.forEach(({center, size, members}, j) => {
    center.textContent = (frame.values[j] ?? "") + (frame.far.includes(j) ? " off the picture" : "");
    size.textContent = frame.sizes[j] === 0 ? "empty" : frame.sizes[j]?.toLocaleString("en") ?? "";
    // A line breaks between two points, not within one.
    const own = run.values.filter((_, i) => frame.labels[i] === j);
    members.textContent = own.map((point) => point.replaceAll(" ", "\xa0")).join(", ");
  });
}

let now = 0, timer = null;

function show(t) {
  now = Math.max(0, Math.min(last, t));
  const frame = frames[now], reached = corners.slice(0, now);
  for (const id of ["regions", "spokes", "points", "rings", "trails"]) layers[id].replaceChildren();
  drawPoints(frame);
  drawCenters(frame, now);
  fillLegend(frame);
  picture.setAttribute("class", frame.kind);
  curve.setAttribute("points", reached.join(" "));
  dot.setAttribute("d", measured.includes(frame) ? `M${reached.at(-1)}h0` : "");
  for (const id of ["heading", "sentence", "inertia"]) byId(id).textContent = frame[id];
  byId("count").textContent = `step ${now} of ${last}`;
  byId("slider").value = now;
  byId("slider").setAttribute("aria-valuetext", frame.heading);
  // The attribute `disabled` is not used, because it would take the keyboard's focus away.
  byId("back").setAttribute("aria-disabled", now === 0);
  byId("forward").setAttribute("aria-disabled", now === last);
  if (now === last) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function play() {
  if (timer) return pause();
  timer = setInterval(() => show(now + 1), last > 40 ? 450 : 1100);
  byId("play").textContent = "Pause";
  show(now === last ? 0 : now + 1);
}

function go(t) {
  pause();
  show(t);
}

byId("slider").max = last;
byId("shading").hidden = !frames[0].regions.length;
byId("slider").oninput = (event) => go(Number(event.target.value));
byId("back").onclick = () => go(now - 1);
byId("forward").onclick = () => go(now + 1);
byId("play").onclick = play;
document.onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const goal = {ArrowLeft: now - 1, ArrowRight: now + 1, Home: 0, End: last}[event.key];
  if (goal !== undefined) go(goal);
  else if (event.key === " ") play();
  else return;
  event.preventDefault();
};
// Space always plays, so it must not also press the button that has the focus. Enter does that.
document.onkeyup = (event) => void (event.key === " " && event.preventDefault());
show(0);
