// Shows the frames that Python computed. There is no k-means here.
"use strict";
const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("run").textContent);
const frames = run.frames, last = frames.length - 1;
const picture = byId("picture").querySelector("svg");
const color = (j) => (j < 0 ? "#8693a0" : run.colors[j]);
const HEADINGS = {start: "Start", stop: "Stop", refine: "Refinement", renumber: "Result"};

// A frame holds only what changed, so fill in the rest from the frame before.
frames.forEach((frame, t) => {
  const before = frames[t - 1] ?? {labels: new Int32Array(run.spots.length).fill(-1)};
  for (const key of ["centers", "outside", "regions", "sizes"]) frame[key] ??= before[key];
  frame.labels = before.labels.slice();
  frame.moved = [];
  const changes = frame.changes ?? [];
  for (let c = 0; c < changes.length; c += 2) {
    frame.labels[changes[c]] = changes[c + 1];
    if (t > 1 && frame.kind !== "renumber") frame.moved.push(changes[c]);
  }
});

function add(parent, tag, attributes = {}) {
  const element = parent.appendChild(document.createElementNS(picture.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const disc = ([x, y], r) => `M${x - r},${y}a${r},${r} 0 1 1 ${2 * r},0a${r},${r} 0 1 1 ${-2 * r},0`;

function mark([x, y], r, j) {
  const outline = run.outlines[j] ?? [];
  if (!outline.length) return disc([x, y], r);
  return `M${outline.map(([u, v]) => [x + u * r, y + v * r]).join(" ")}z`;
}

const layers = Object.fromEntries(
  ["regions", "spokes", "points", "rings", "trails", "centers"].map(
    (id) => [id, add(picture, "g", {id})]));

const crosses = frames[0].centers.map((_, j, all) => {
  const group = add(layers.centers, "g"), a = all.length > 20 ? 4 : 7.5;
  const d = `M${-a},${-a} ${a},${a}M${-a},${a} ${a},${-a}`;
  add(group, "path", {d, stroke: "#000", "stroke-width": a * 0.66});
  add(group, "path", {d, stroke: color(j), "stroke-width": a * 0.3});
  add(group, "text", {y: -5, "font-size": 15});
  return group;
});

const sizes = crosses.map((_, j) => {
  const item = byId("legend").appendChild(document.createElement("li"));
  add(add(item, "svg", {viewBox: "-7 -7 14 14"}), "path", {d: mark([0, 0], 5, j), fill: color(j)});
  item.append(`${j + run.first}:`);
  return item.appendChild(document.createElement("small"));
});

// The inertia curve has one corner for each frame after the start.
const ranked = frames.slice(1).sort((a, b) => a.level - b.level);
const lowest = ranked[0], highest = ranked.at(-1), range = highest.level - lowest.level || 1;
const corners = frames.slice(1).map(
  (frame, i) => [6 + (288 * i) / (last - 1), 86 - (68 * (frame.level - lowest.level)) / range]);
for (const [frame, y, baseline] of [[highest, 18, 13], [lowest, 86, 100]]) {
  if (y < 50 && highest.level === lowest.level) continue;
  add(byId("curve"), "path", {d: `M0,${y}H300`, stroke: "#e9edf1"});
  add(byId("curve"), "text", {x: 300, y: baseline, "text-anchor": "end"}).append(frame.inertia);
}
const pen = {fill: "none", "stroke-width": 2, "stroke-linejoin": "round"};
add(byId("curve"), "polyline", {...pen, points: corners.join(" "), stroke: "#c9d1d9"});
const curve = add(byId("curve"), "polyline", {...pen, stroke: "#0072b2"});
const dot = add(byId("curve"), "path", {fill: "#0072b2"});

function drawPoints(frame) {
  const marks = new Map(), spokes = new Map();
  const extend = (paths, j, piece) => paths.set(j, (paths.get(j) ?? "") + piece);
  run.spots.forEach((spot, i) => {
    const j = frame.labels[i];
    extend(marks, j, mark(spot, run.radii[i], j));
    if (j >= 0 && run.spots.length <= 60) extend(spokes, j, `M${spot} ${frame.centers[j]}`);
  });
  for (const [j, d] of marks) add(layers.points, "path", {d, fill: color(j)});
  for (const [j, d] of spokes) add(layers.spokes, "path", {d, stroke: color(j)});
  const ring = (i) => disc(run.spots[i], run.radii[i] * 1.5 + 1);
  add(layers.rings, "path", {d: frame.moved.map(ring).join("")});
}

function drawCenters(frame, t) {
  frame.regions.forEach((points, j) => add(layers.regions, "polygon", {points, fill: color(j)}));
  frame.centers.forEach(([x, y], j) => {
    const text = crosses[j].lastChild, outside = frame.outside.includes(j);
    const leftward = x > run.panel[0] + run.panel[2] * (outside ? 0.5 : 0.97);
    crosses[j].style.transform = `translate(${x}px, ${y}px)`;
    text.textContent = outside ? `${j + run.first} (off the picture)` : j + run.first;
    text.setAttribute("x", leftward ? -12 : 12);
    text.setAttribute("text-anchor", leftward ? "end" : "start");
    if (frame.kind === "renumber") return;
    // Only Lloyd's own steps leave a trail.
    const trail = frames.slice(0, t + 1).filter((f) => f.kind !== "refine").map((f) => f.centers[j]);
    add(layers.trails, "path", {d: `M${trail.join(" ")}`});
  });
}

let now = 0, timer = null;

function show(t) {
  now = Math.max(0, Math.min(last, t));
  const frame = frames[now];
  for (const [id, layer] of Object.entries(layers)) if (id !== "centers") layer.replaceChildren();
  drawPoints(frame);
  drawCenters(frame, now);
  picture.setAttribute("class", frame.kind);
  curve.setAttribute("points", corners.slice(0, now).join(" "));
  dot.setAttribute("d", now ? disc(corners[now - 1], 4) : "");
  sizes.forEach((size, j) => (size.textContent = frame.sizes?.[j].toLocaleString("en") ?? ""));
  byId("heading").textContent = HEADINGS[frame.kind] ?? `Pass ${frame.pass}: ${frame.kind}`;
  byId("count").textContent = `step ${now} of ${last}`;
  byId("sentence").textContent = frame.sentence;
  byId("inertia").textContent = frame.inertia ?? "";
  byId("slider").value = now;
  byId("slider").setAttribute("aria-valuetext", byId("heading").textContent);
  // Not `disabled`, which would take the keyboard's focus away.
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
  else if (event.key === " " && event.target.tagName !== "BUTTON") play();
  else return;
  event.preventDefault();
};
show(0);
