import { setTimeout as sleep } from "node:timers/promises";

export const LEASE_SECONDS = 2;

/** Each kind of fault. `instance` has a `service`, which `start` replaces, and its own `proxy` to Neo4j. */
export const DISTURBANCES = {
  async kills({ instance }) {
    await instance.service.stop("SIGKILL");
    await instance.start();
  },
  /** Longer than a lease, so that the instance wakes as a worker whose job has been given to another. */
  async freezes({ instance }) {
    instance.service.signal("SIGSTOP");
    await sleep(LEASE_SECONDS * 1000 + 1500);
    instance.service.signal("SIGCONT");
  },
  restarts: ({ neo4j }) => neo4j.restart(),
  async cuts({ instance, random }) {
    instance.proxy.set("cut");
    await sleep(random.int(300));
    instance.proxy.set("open");
  },
  /** Some are longer than a lease, so that a commit arrives after its job was taken back. */
  delays: ({ instance, random }) => instance.proxy.delay(random.int(LEASE_SECONDS * 1250)),
  /** One end is closed, and the other is not told for some time. Neo4j then keeps the locks of a worker that is gone. */
  halfOpens: ({ instance, random, plan }) => instance.proxy.strand(random.pick(["client", "server"]), plan.halfOpenMs),
};
