import { placeOfPart } from "../state/links.ts";
import { isRunDamaged, scope, simulation } from "../state/run.ts";
import { shown } from "../state/shown.ts";
import { counted } from "../wording.ts";
import { Link } from "./link.tsx";
import { Played } from "./played.tsx";
import { ReachForm } from "./reach-form.tsx";
import { RunControls } from "./run-controls.tsx";
import { RunInputs } from "./run-inputs.tsx";
import { RunSteps } from "./run-steps.tsx";
import { ScenarioList } from "./scenario-list.tsx";

const MOST_BROKEN = 5;

export function RunPanel() {
  const top = scope.value;
  if (!top) return null;
  const { value, error, isLoading } = simulation.value;
  const broken = value?.outlook.broken_rules ?? [];
  return (
    <>
      <RunControls />
      <Played />
      {top.id !== shown.value?.part.id && (
        <p class="quiet">
          This is a run of <Link to={placeOfPart(top.id)}>{top.path}</Link>.
        </p>
      )}
      <div role="alert">
        {isRunDamaged.value && <p class="error">The run in this link cannot be read. It may have been cut short.</p>}
        {error && <p class="error">{error.message}</p>}
        {broken.slice(0, MOST_BROKEN).map(({ part, name, message }) => (
          <p key={`${part} ${name}`} class="error broken-rule">
            {part && `${part}: `}
            {message}
          </p>
        ))}
        {broken.length > MOST_BROKEN && (
          <p class="error">It breaks {counted(broken.length - MOST_BROKEN, "more rule")}.</p>
        )}
      </div>
      {value?.warnings?.map(({ message, path }) => (
        <p key={path + message} class="warning">
          {message}
        </p>
      ))}
      {value ? <RunInputs simulation={value} top={top} /> : isLoading && <p class="loading">Starting…</p>}
      <RunSteps top={top} />
      <ScenarioList />
      <ReachForm key={top.id} top={top} />
    </>
  );
}
