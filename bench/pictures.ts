import { seededRandom } from "../test/support/random-models.ts";
import { client } from "../test/support/service.ts";
import { nestedMachine } from "../test/support/shapes.ts";
import { time } from "./measure.ts";

/** By the number of states, the most rounds. */
export const PICTURE_ROWS = new Map([
  [50, Number.POSITIVE_INFINITY],
  [200, 5],
  [1000, 3],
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
  for (const [states, mostRounds] of PICTURE_ROWS) {
    for (let round = 0; round < Math.min(rounds, mostRounds); round++) record(`svg ${states}`, await draw(states));
  }
}
