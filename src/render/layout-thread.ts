// The entry point of the layout thread. Graphviz is synchronous, and can run for minutes.

import { Graphviz } from "@hpcc-js/wasm-graphviz";

export default async function layOut(dot: string): Promise<string> {
  const svg = (await Graphviz.load()).layout(dot, "svg", "dot");
  // Titles and comments hold only our internal node names, which a browser would show as tooltips.
  return withCaptionsOnTop(svg.slice(svg.indexOf("<svg")).replace(/<title>[^<]*<\/title>\n?|<!--[\s\S]*?-->\n?/g, ""));
}

/** Graphviz leads edges straight through a box's caption. So captions, from their white background on, are drawn last. */
function withCaptionsOnTop(svg: string): string {
  const captions: string[] = [];
  const rest = svg.replace(/<g [^>]*class="cluster[\s\S]*?<\/g>/g, (box) =>
    box.replace(/<polygon fill="white" stroke="none"[\s\S]*(?=<\/g>)/, (caption) => {
      captions.push(caption);
      return "";
    }),
  );
  const end = rest.lastIndexOf("</g>");
  return rest.slice(0, end) + captions.join("") + rest.slice(end);
}
