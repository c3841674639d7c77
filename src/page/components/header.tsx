import { useRef } from "preact/hooks";
import { forgetToken, token } from "../api/token.ts";
import { isListOpen, toggleList } from "../state/part-list.ts";
import { go } from "../state/place.ts";
import { projectError, projectListings, projects, typedProject } from "../state/project.ts";
import { shown } from "../state/shown.ts";
import { PROJECT_PATTERN, PROJECT_RULE, uploadFiles } from "../state/uploads.ts";
import { Icon } from "./icon.tsx";

export function Header() {
  return (
    <header>
      {shown.value && (
        <button type="button" aria-expanded={isListOpen.value} onClick={toggleList}>
          <Icon name="list" /> Parts
        </button>
      )}
      <h1>behavior-projector</h1>
      <ProjectForm />
      <span class="error connection" role="status">
        {shown.value && projectError.value?.message}
      </span>
      {token.value && (
        <button type="button" onClick={forgetToken}>
          Forget token
        </button>
      )}
      <UploadButton />
    </header>
  );
}

function ProjectForm() {
  function open(event: Event): void {
    event.preventDefault();
    go({ project: typedProject.value });
  }
  return (
    <form onSubmit={open}>
      <label for="project">Project</label>
      <input
        id="project"
        list="projects"
        required
        autocomplete="off"
        pattern={PROJECT_PATTERN}
        title={PROJECT_RULE}
        value={typedProject.value}
        onInput={({ currentTarget }) => {
          typedProject.value = currentTarget.value;
        }}
        onFocus={() => projectListings.value++}
      />
      <datalist id="projects">
        {projects.value.value?.map(({ id }) => (
          <option key={id} value={id} />
        ))}
      </datalist>
      <button type="submit">Open</button>
    </form>
  );
}

function UploadButton() {
  const input = useRef<HTMLInputElement>(null);
  function upload({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    uploadFiles([...(currentTarget.files ?? [])]);
    // Choosing the same file again, after an edit, must count as a change.
    currentTarget.value = "";
  }
  return (
    <>
      <button type="button" class="primary upload" onClick={() => input.current?.click()}>
        <Icon name="upload" />
        <span>Upload{typedProject.value && <span class="target"> to {typedProject.value}</span>}…</span>
      </button>
      <input id="file" ref={input} type="file" multiple hidden onChange={upload} />
    </>
  );
}
