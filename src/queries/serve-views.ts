import { PICTURE_TYPES, type PictureFormat } from "../render/picture-formats.ts";
import { type ForeignNode, partsWithForeignStates } from "../store/read-foreign-states.ts";
import { compareViews, type View } from "../views/compare-views.ts";
import { type Found, findPart } from "../views/find-part.ts";
import { type Body, jsonBody, toBody } from "./body-cache.ts";
import { buildActionView, buildForeignView, buildStateView, type ViewQuery } from "./build-views.ts";
import { type Catalog, find, unknown } from "./catalog.ts";
import type { Snapshot } from "./snapshots.ts";

export interface ViewRequest extends ViewQuery {
  format: "json" | PictureFormat;
  /** The revision against which changes are marked. */
  compare?: number;
}

/** The outline's hash is in the key, because a database restored from a backup can give a number to other content. */
function keyOf({ key, revision, outline }: Snapshot): string {
  return `${key} ${revision} ${outline}`;
}

export async function serveView(catalog: Catalog, request: ViewRequest): Promise<Body> {
  const { kind, format, depth, hideEffectOnly, revision, compare } = request;
  const render = async (view: View | undefined): Promise<Body> => {
    if (!view) throw await unknown(catalog, request, kind === "state" ? "part" : "part or action");
    return format === "json"
      ? jsonBody(view)
      : toBody(await catalog.painter.draw(view, format), `${PICTURE_TYPES[format]}; charset=utf-8`);
  };
  const build = (found: Found<Snapshot> | undefined, hosts?: ForeignNode[]): Promise<View | undefined> | undefined =>
    found &&
    (kind === "state" ? buildStateView(catalog, found, request, hosts) : buildActionView(catalog, found, request));
  const cached = (
    { part, actionId }: Found<Snapshot>,
    snapshots: Snapshot[],
    make: () => Promise<View | undefined> | undefined,
  ) => {
    const key = JSON.stringify([snapshots.map(keyOf), kind, format, depth, hideEffectOnly, part.id, actionId]);
    return catalog.cached(key, async () => render(await make()));
  };

  const found = await find(catalog, request);
  if (compare !== undefined) {
    // The part may be in only one of the two revisions.
    const seen = found ?? (await find(catalog, { ...request, revision: compare }));
    if (!seen) throw await unknown(catalog, request);
    const { snapshots } = catalog;
    const model = await snapshots.model(request.project, seen.model.name);
    const before = await snapshots.kept(model, compare);
    const after = await snapshots.kept(model, revision ?? model.revision);
    return cached(seen, [before, after], async () => {
      const was = await build(findPart([before], request.viewId));
      const is = await build(findPart([after], request.viewId));
      return (was || is) && { ...compareViews(was, is), revision: after.revision, compared_with: compare };
    });
  }
  if (!found) return render(revision === undefined ? await buildForeignView(catalog, request) : undefined);

  // Another writer's states have no revision that would tell when they change, so they are looked for every time.
  const hosts = kind === "state" && revision === undefined ? await foreignHosts(catalog, found, depth) : [];
  return hosts.length > 0 ? render(await build(found, hosts)) : cached(found, [found.model], () => build(found));
}

function foreignHosts({ database }: Catalog, { model, part }: Found<Snapshot>, depth = 0): Promise<ForeignNode[]> | [] {
  const stateless = model.tree.below(part, depth).flatMap((each) => (each.has_states ? [] : each.id));
  return stateless.length > 0 ? partsWithForeignStates(database.run, model.project, stateless) : [];
}
