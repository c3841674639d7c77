import { scenarioKey, scenarios } from "../state/run.ts";
import { Badge } from "./badge.tsx";
import { PlayButton } from "./play-button.tsx";
import { useFirst } from "./show-more.tsx";

export function ScenarioList() {
  const { value, error } = scenarios.value;
  const { first, more } = useFirst(value ?? [], 20);
  if (!value?.length && !error) return null;
  return (
    <section id="scenarios">
      <h2>Scenarios</h2>
      {error && <p class="error">{error.message}</p>}
      <ul class="scenarios">
        {first.map((scenario) => {
          const { name, part, part_id, verdict, message, steps } = scenario;
          return (
            <li key={scenarioKey(scenario)}>
              <span>
                <Badge word={verdict} /> {name} <span class="quiet">{part}</span>
              </span>
              <PlayButton steps={steps} on={part_id} plays={scenarioKey(scenario)} scenario={name} />
              {verdict !== "passed" && <p class="quiet">{message}</p>}
            </li>
          );
        })}
      </ul>
      {more}
    </section>
  );
}
