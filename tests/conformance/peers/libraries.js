// `node libraries.js NAME` speaks the protocol for one npm library.
const libraries = {
  "ml-kmeans": (points, start) => {
    const fit = require("ml-kmeans").kmeans(points, start.length, { initialization: start });
    return [fit.clusters, fit.centroids];
  },
  skmeans: (points, start) => {
    const fit = require("skmeans")(points, start.length);
    return [fit.idxs, fit.centroids];
  },
  kmpp: (points, start) => {
    const fit = require("kmpp")(points, { k: start.length });
    return [fit.assignments, fit.centroids];
  },
};

let state; // dice that depend on the points alone, so that the table can be made again
Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;

const lines = require("fs").readFileSync(0, "utf8").trim().split("\n");
const rows = lines.map((line) => line.split(" ").map(Number));
while (rows.length > 0) {
  const [n, , k] = rows.shift();
  const [points, start] = [rows.splice(0, n), rows.splice(0, k)];
  state = [...JSON.stringify(points)].reduce((hash, c) => (hash * 48271 + c.charCodeAt(0)) % 2147483647, 1);
  try {
    const [labels, centers] = libraries[process.argv[2]](points, start);
    console.log(`labels ${labels.join(" ")}\ncenters ${centers.map((c) => [...c]).flat().join(" ")}`);
  } catch (error) {
    if (error.code === "MODULE_NOT_FOUND") throw error;
    console.log(`error ${error.message}`);
  }
  console.log("end");
}
