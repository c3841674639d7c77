import { Pool } from "undici";

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/** Milliseconds. */
export async function time(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Requests a second, of `clients` that each ask for the next path until there is none or the time is up. */
export async function throughput(url, nextPath, { clients, seconds }) {
  const pool = new Pool(url, { connections: clients });
  const deadline = performance.now() + seconds * 1000;
  let requests = 0;
  const ask = async () => {
    for (let path = nextPath(); path && performance.now() < deadline; path = nextPath()) {
      const { statusCode, body } = await pool.request({ method: "GET", path });
      await body.dump({ limit: Number.MAX_SAFE_INTEGER });
      if (statusCode !== 200) throw new Error(`${path} gave ${statusCode}.`);
      requests++;
    }
  };
  const ms = await time(() => Promise.all(Array.from({ length: clients }, ask)));
  await pool.close();
  return (requests * 1000) / ms;
}

/** Named series of measurements. */
export function samples() {
  const series = new Map();
  return {
    add(name, value) {
      series.set(name, [...(series.get(name) ?? []), value]);
      console.error(`  ${name}: ${value.toFixed(1)}`);
    },
    has: (name) => series.has(name),
    median: (name) => median(series.get(name)),
    highest: (name) => Math.max(...series.get(name)),
  };
}
