import { seededRandom } from "../test/support/random-models.ts";
import { client } from "../test/support/service.ts";
import { nestedMachine } from "../test/support/shapes.ts";
import { time } from "./measure.ts";

/** By the number of states. */
export const PICTURE_ROWS = new Map([
  [50, { mostRounds: Number.POSITIVE_INFINITY, must: "≤ 1,000 ms" }],
  [200, { mostRounds: 5, must: "" }],
  [1000, { mostRounds: 3, must: "a picture" }],
]);
const WARM_UPS = 5;

/** Times the state view as an SVG. Each round has a machine of its own, so no picture comes from a cache. */
export async function timePictures(service, rounds, record) {
  let seed = 0;
  async function draw(states) {
    const api = client(service.url);
    await api.ingest(nestedMachine(seededRandom(seed++), states));
    return time(async () => {
      const { text } = await api.send("GET", "/state-view", { view_id: "M", format: "svg" });
      if (!text.includes(`>state_${states - 1}<`))
        throw new Error(`No picture of ${states} states: ${text.slice(0, 200)}`);
    });
  }
  for (let round = 0; round < WARM_UPS; round++) await draw(50);
  for (const [states, { mostRounds }] of PICTURE_ROWS) {
    for (let round = 0; round < Math.min(rounds, mostRounds); round++) record(`svg ${states}`, await draw(states));
  }
}
