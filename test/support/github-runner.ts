const unescaped = (text) => text.replace(/%(0D|0A|3A|2C|25)/g, decodeURIComponent);

/** The workflow commands that GitHub's runner finds in a step's output: `::name …::` at a line's start, or `##[name]`. */
export function commandsIn(output: string) {
  return output.split(/\r\n?|\n/).flatMap((line) => {
    const [, name, properties = "", message = ""] =
      /^[\s\u0085]*::([\w-]+)(?: (.*?))?::(.*)/s.exec(line) ?? /##\[([\w-]+)(.*?)\](.*)/s.exec(line) ?? [];
    const pairs = Array.from(properties.matchAll(/(\w+)=([^,]*)/g), ([, key, value]) => [key, unescaped(value)]);
    return name ? { ...Object.fromEntries(pairs), name, message: unescaped(message) } : [];
  });
}
