import { scenarios } from "../state/run.ts";
import { PlayButton } from "./play-button.tsx";

const TONES: Record<string, string> = { passed: "created", failed: "error", unknown: "warning" };

export function ScenarioList() {
  const { value, error } = scenarios.value;
  if (!value?.length && !error) return null;
  return (
    <section id="scenarios">
      <h2>Scenarios</h2>
      {error && <p class="error">{error.message}</p>}
      <ul class="scenarios">
        {value?.map(({ name, part, part_id, verdict, message, steps }) => (
          <li key={`${part_id} ${name}`}>
            <span>
              <span class={`badge ${TONES[verdict]}`}>{verdict}</span> {name} <span class="quiet">{part}</span>
            </span>
            <PlayButton steps={steps} on={part_id} />
            {verdict !== "passed" && <p class="quiet">{message}</p>}
          </li>
        ))}
      </ul>
    </section>
  );
}
