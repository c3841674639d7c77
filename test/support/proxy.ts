import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/** Only the answer to a commit holds this, whether the transaction was of one statement or of several. */
const COMMITTED = "bookmark";

/** A loopback TCP relay in front of a real Neo4j, through which a test breaks the network. */
export async function startProxy(connection, { keepsPackets = true } = {}) {
  const { hostname, port } = new URL(connection.uri);
  const sockets = new Set();
  const links = new Set();
  const sent = [];
  let mode = "open";
  let lost: { marker: string; done(): void } | undefined;

  const server = createServer({ noDelay: true }, (near) => {
    if (mode === "cut") return void near.destroy();
    const far = connect({ host: hostname, port: Number(port), noDelay: true });
    const link = { client: near, server: far };
    links.add(link);
    let isMarked = false;
    for (const [socket, other] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(socket);
      socket.on("error", () => {});
      socket.on("close", () => sockets.delete(socket) && links.delete(link) && other.destroy());
    }
    near.on("data", (chunk) => {
      if (mode === "silent") return;
      if (lost && chunk.includes(lost.marker)) isMarked = true;
      if (keepsPackets) sent.push(chunk);
      far.write(chunk);
    });
    far.on("data", (chunk) => {
      if (lost && isMarked && chunk.includes(COMMITTED)) {
        lost.done();
        lost = undefined;
        near.destroy();
      } else if (mode !== "silent") near.write(chunk);
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  const dropAll = () => {
    for (const socket of sockets) socket.destroy();
  };
  return {
    connection: { ...connection, uri: `bolt://127.0.0.1:${server.address().port}` },
    /** `cut` closes every connection, as a stopped server does. `silent` answers nothing, as a lost network does. */
    set(next: "open" | "cut" | "silent") {
      mode = next;
      if (next !== "silent") dropAll();
    },
    /** Holds back all that the open connections carry, and then lets it through. */
    async delay(ms) {
      const held = [...sockets].map((socket) => socket.pause());
      await sleep(ms);
      for (const socket of held) socket.resume();
    },
    /** Leaves each connection half open: the `kept` end hears nothing for `ms`, and only then that it is closed. */
    strand(kept: "client" | "server", ms) {
      for (const link of links) {
        links.delete(link);
        link[kept === "client" ? "server" : "client"].destroy();
        setTimeout(() => link[kept].destroy(), ms).unref();
      }
    },
    /** Lets the next transaction that sends `marker` commit, and loses the answer. Resolves when it has. */
    loseCommitAnswer: (marker) =>
      new Promise((done) => {
        lost = { marker, done };
      }),
    /** How many of the packets sent to Neo4j held all these texts. */
    count: (...texts) => sent.filter((chunk) => texts.every((text) => chunk.includes(text))).length,
    close() {
      dropAll();
      server.close();
    },
  };
}
