import { hasStatus } from "../api/client.ts";
import { mayAskAgain } from "../api/token.ts";
import { catalog, project, projectError, projectListings, projects, refreshModels } from "../state/project.ts";

/** Takes the place of the diagram while there is no part to show. */
export function Welcome() {
  return (
    <main class="welcome">
      <Reason />
    </main>
  );
}

function Reason() {
  const error = project.value ? (projectError.value ?? catalog.value.error) : projects.value.error;
  if (error) return <Refusal error={error} />;
  if (!project.value && !projects.value.isLoading)
    return (
      <>
        <h2>Choose a project</h2>
        <p>Type its name above. A new name makes a new project, with its first upload.</p>
      </>
    );
  if (catalog.value.value?.models.length !== 0) return <p class="loading">Loading…</p>;
  return (
    <>
      <h2>Nothing here yet</h2>
      <p>Drop a file on this page: a bundle, an agent's YAML, XState's JSON, SCXML, Mermaid or Markdown.</p>
      <p>For SysML v2, drop all its files together, or their folder.</p>
      <p>For a tg-model model, run:</p>
      <code>behavior-projector ingest model.py:Root --project {project.value}</code>
    </>
  );
}

function Refusal({ error }: { error: Error }) {
  function ask(): void {
    mayAskAgain();
    // The request that was refused puts the question.
    if (project.value) void refreshModels();
    else projectListings.value++;
  }
  return (
    <>
      <h2>Nothing can be shown</h2>
      <p role="alert">{error.message}</p>
      {hasStatus(error, 401, 403) && (
        <button type="button" class="primary" onClick={ask}>
          Enter a token
        </button>
      )}
    </>
  );
}
