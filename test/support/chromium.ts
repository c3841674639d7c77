import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export function launchChromium() {
  return chromium.launch({ executablePath: findChromium(), args: ["--disable-quic", "--disable-gpu"] });
}

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = [
    process.env.CHROMIUM,
    ...onPath,
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    chromium.executablePath(),
  ].find((path) => path && existsSync(path));
  if (!found)
    throw new Error("The page's tests need Chromium. Install it (`apt install chromium`), or name it in CHROMIUM.");
  return found;
}
