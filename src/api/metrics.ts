import type { Logger } from "pino";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { hasEnded, JOB_STATUSES, type Job } from "../jobs/job.ts";
import { measureQueue } from "../jobs/read-jobs.ts";
import type { Database } from "../store/database.ts";

/** Every label takes its values from a fixed set, never from users' text. */
export interface Metrics {
  observeRequest(method: string, route: string, status: number, ms: number): void;
  observeJob(job: Job): void;
  countFallbacks(parts: number): void;
  render(): Promise<{ contentType: string; text: string }>;
}

export function createMetrics(database: Database, log: Logger): Metrics {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const metric = (name: string, help: string, ...labelNames: string[]) => ({
    name: `behavior_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const requests = new Histogram({
    ...metric("http_request_duration_seconds", "Requests and how long they took.", "method", "route", "status"),
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60],
  });
  const outcomes = new Counter(metric("jobs_total", "Jobs that this instance ended.", "kind", "status"));
  const durations = new Histogram({
    ...metric("job_duration_seconds", "Time from a job's acceptance to its end.", "kind", "status"),
    buckets: [0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600],
  });
  const records = new Counter(metric("records_changed_total", "Records that this instance wrote.", "change"));
  const fallbacks = new Counter(
    metric("view_fallback_parts_total", "Parts served from the stored bundle, not the graph."),
  );
  const depth = new Gauge(metric("queue_depth", "Open jobs, of all instances.", "status"));
  const age = new Gauge(metric("queue_oldest_age_seconds", "Time since the oldest open job was accepted.", "status"));
  const up = new Gauge(metric("neo4j_up", "Whether Neo4j answered this scrape."));

  return {
    observeRequest: (method, route, status, ms) => requests.observe({ method, route, status }, ms / 1000),
    observeJob({ kind, status, history, changes, dry_run }) {
      const first = Date.parse(history[0]?.at ?? "");
      const last = Date.parse(history.at(-1)?.at ?? "");
      outcomes.inc({ kind, status });
      durations.observe({ kind, status }, Math.max(0, last - first) / 1000);
      if (!changes || dry_run) return;
      for (const change of ["created", "updated", "deleted"] as const) records.inc({ change }, changes[change]);
    },
    countFallbacks: (parts) => fallbacks.inc(parts),
    async render() {
      const queue = await measureQueue(database).catch((err) => void log.debug({ err }, "could not measure the queue"));
      up.set(queue ? 1 : 0);
      for (const status of queue ? JOB_STATUSES.filter((each) => !hasEnded(each)) : []) {
        const row = queue?.find((each) => each.status === status);
        depth.set({ status }, row?.jobs ?? 0);
        age.set({ status }, (row?.ageMs ?? 0) / 1000);
      }
      return { contentType: registry.contentType, text: await registry.metrics() };
    },
  };
}
