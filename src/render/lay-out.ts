import { Graphviz } from "@hpcc-js/wasm-graphviz";

/** DOT to SVG. It is the default export so that a worker thread can run it. */
export default async function layOut(dot: string): Promise<string> {
  const graphviz = await Graphviz.load();
  let svg: string;
  try {
    svg = graphviz.layout(dot, "svg", "dot");
  } catch (thrown) {
    // After a crash, Graphviz's memory cannot be trusted with another picture.
    await Graphviz.unload();
    throw thrown;
  }
  // Titles and comments hold only our internal node names, which a browser would show as tooltips.
  return withCaptionsOnTop(svg.slice(svg.indexOf("<svg")).replace(/<title>[^<]*<\/title>\n?|<!--[\s\S]*?-->\n?/g, ""));
}

/** Graphviz leads edges straight through a box's caption. So each caption and its background are drawn last. */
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
