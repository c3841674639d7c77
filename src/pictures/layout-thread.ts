// The entry point of the layout thread. Graphviz is synchronous, and can run for minutes.

import { Graphviz } from "@hpcc-js/wasm-graphviz";

export default async function layOut(dot: string): Promise<string> {
  const svg = (await Graphviz.load()).layout(dot, "svg", "dot");
  // Titles and comments hold only our internal node names, which a browser would show as tooltips.
  return svg.slice(svg.indexOf("<svg")).replace(/<title>[^<]*<\/title>\n?|<!--[\s\S]*?-->\n?/g, "");
}
