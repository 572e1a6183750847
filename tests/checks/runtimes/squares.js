// Sums the squares up to its input in a worker, after making much garbage with 110 MB live.
const { Worker, isMainThread, workerData } = require("worker_threads");

if (isMainThread) {
  const recent = new Array(100_000);
  for (let i = 0; i < 1_000_000; i++) recent[i % recent.length] = new Array(128).fill(i);
  const last = Number(require("child_process").execSync("cat", { stdio: ["inherit", "pipe"] }));
  new Worker(__filename, { workerData: last });
} else {
  console.log(Array.from({ length: workerData + 1 }, (_, n) => n * n).reduce((a, b) => a + b));
}
