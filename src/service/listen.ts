import { once } from "node:events";
import { createServer, type RequestListener, type ServerOptions, type ServerResponse } from "node:http";
import { type AddressInfo, isIPv6, type Socket } from "node:net";
import { SetupError } from "./setup-error.ts";

export interface Listener {
  url: string;
  /** Requests that came before this are told to try again. */
  serve(handler: RequestListener): void;
  /** Stops accepting, and lets the requests that are under way finish. */
  close(): Promise<void>;
}

const DRAIN_MS = 15_000;
/** Longer than a load balancer keeps an idle connection, so that it never sends on one that we have just closed. */
const KEEP_ALIVE_MS = 65_000;

const stillStarting: RequestListener = (_request, response) => {
  const problem = {
    type: "about:blank",
    title: "Service Unavailable",
    status: 503,
    detail: "The service is starting.",
    code: "unavailable",
  };
  response
    .writeHead(503, { "Content-Type": "application/problem+json", "Retry-After": "2" })
    .end(JSON.stringify(problem));
};

/** The port is taken first, so that one which is in use is reported before Neo4j has been started for nothing. */
export async function listen(host: string, port: number, options: ServerOptions): Promise<Listener> {
  let handler = stillStarting;
  // By connection. A set that gains and loses an entry with each request makes V8 keep them all until a full collection.
  const open = new Map<Socket, ServerResponse | undefined>();
  const server = createServer({ ...options, keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    const { socket } = request;
    open.set(socket, response);
    response.once("close", () => open.get(socket) === response && open.set(socket, undefined));
    handler(request, response);
  });
  server.on("connection", (socket) => socket.once("close", () => open.delete(socket)));
  try {
    await once(server.listen(port, host), "listening");
  } catch (thrown) {
    const { code, message } = thrown as NodeJS.ErrnoException;
    throw new SetupError(
      code === "EADDRINUSE"
        ? `Port ${port} is already in use, perhaps by another behavior-projector. Stop that, or choose another PORT.`
        : `The service cannot listen there: ${message}. Check HOST and PORT.`,
    );
  }
  const { address, port: bound } = server.address() as AddressInfo;
  const reachable = { "0.0.0.0": "127.0.0.1", "::": "::1" }[address] ?? address;
  return {
    url: `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${bound}`,
    serve(next) {
      handler = next;
    },
    async close() {
      for (const response of open.values())
        if (response && !response.headersSent) response.setHeader("Connection", "close");
      const idle = setInterval(() => server.closeIdleConnections(), 100);
      const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await once(server.close(), "close");
      clearInterval(idle);
      clearTimeout(deadline);
    },
  };
}
