import { isIP } from "node:net";
import type { Request, RequestHandler } from "express";
import { quote } from "../model/diagnostic.ts";
import { RequestError } from "../model/request-error.ts";

/**
 * For a service without tokens. A browser sends requests wherever a page tells it to, loopback included, and CORS
 * only hides the answers: a form on any site could upload. So requests from other sites are refused outright.
 */
export function guardBrowsers(origins: readonly string[], hosts: readonly string[]): RequestHandler {
  return (request, _response, next) => {
    const { host = "", origin } = request.headers;
    const hostname = host.toLowerCase().replace(/:\d*$/, "");
    if (!cannotBeRebound(hostname) && !hosts.includes(hostname)) {
      throw new RequestError(
        "forbidden",
        `Without API_TOKENS, the host ${quote(hostname)} must be listed in ALLOWED_HOSTS.`,
      );
    }
    const isAllowed =
      origin === undefined
        ? !isEmbeddedElsewhere(request)
        : origin === `http://${host}` ||
          origin === `https://${host}` ||
          origins.includes(origin) ||
          origins.includes("*");
    if (!isAllowed)
      throw new RequestError(
        "forbidden",
        "A page on another site may call this service only if CORS_ORIGINS lists it.",
      );
    next();
  };
}

/** A site can point its own domain at this machine and so become "the same origin". It cannot own these names. */
function cannotBeRebound(hostname: string): boolean {
  return isIP(hostname.replace(/^\[|\]$/g, "")) !== 0 || !hostname.includes(".") || hostname.endsWith(".localhost");
}

/** Images, scripts and frames carry no `Origin`. Following a link is harmless, since the other site sees nothing. */
function isEmbeddedElsewhere({ headers, method }: Request): boolean {
  const site = headers["sec-fetch-site"];
  if (site === undefined || site === "same-origin" || site === "none") return false;
  return method !== "GET" || headers["sec-fetch-dest"] !== "document";
}
