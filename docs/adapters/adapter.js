// Lets `kmeans-ref test -- node adapter.js` judge a JavaScript k-means. Replace `cluster`.

// Your k-means goes here. Return its labels and centers.
function cluster(points, centers) {
  let labels = [];
  for (;;) {
    const before = labels;
    labels = points.map((point) => nearest(point, centers));
    if (labels.every((label, i) => label === before[i])) return { labels, centers };
    centers = centers.map((center, j) => {
      const members = points.filter((_, i) => labels[i] === j);
      if (members.length === 0) return center;
      return center.map((_, t) => members.reduce((sum, p) => sum + p[t], 0) / members.length);
    });
  }
}

function nearest(point, centers) {
  const squares = centers.map((c) => point.reduce((sum, x, t) => sum + (x - c[t]) ** 2, 0));
  return squares.indexOf(Math.min(...squares));
}

const lines = require("fs").readFileSync(0, "utf8").trim().split("\n");
const rows = lines.map((line) => line.split(" ").map(Number));
while (rows.length > 0) {
  const [n, , k] = rows.shift();
  const { labels, centers } = cluster(rows.splice(0, n), rows.splice(0, k));
  console.log(`labels ${labels.join(" ")}\ncenters ${centers.flat().join(" ")}\nend`);
}
