import { useSignalEffect } from "@preact/signals";
import { view } from "../state/diagram.ts";
import { project } from "../state/project.ts";
import { shown } from "../state/shown.ts";
import { Details } from "./details.tsx";
import { Diagram } from "./diagram.tsx";
import { DropZone } from "./drop-zone.tsx";
import { Header } from "./header.tsx";
import { Notices } from "./notices.tsx";
import { Panels } from "./panels.tsx";
import { PartList } from "./part-list.tsx";
import { ReplaceDialog } from "./replace-dialog.tsx";
import { RunChart } from "./run-chart.tsx";
import { Tables } from "./tables.tsx";
import { TokenDialog } from "./token-dialog.tsx";
import { Toolbar } from "./toolbar.tsx";
import { UploadReport } from "./upload-report.tsx";
import { Welcome } from "./welcome.tsx";

export function App() {
  useSignalEffect(() => {
    document.title = [shown.value?.part.path, project.value, "behavior-projector"].filter(Boolean).join(" · ");
  });
  return (
    <>
      <Header />
      <UploadReport />
      {shown.value ? (
        <div class="workspace">
          <PartList shown={shown.value} />
          <main>
            <Toolbar shown={shown.value} />
            <Notices shown={shown.value} />
            <div class={`pictures of-${view.value}`}>
              {view.value === "tables" ? <Tables shown={shown.value} /> : <Diagram shown={shown.value} />}
              <RunChart />
            </div>
          </main>
          <aside aria-label="About the part">
            <Panels />
            <Details />
          </aside>
        </div>
      ) : (
        <Welcome />
      )}
      <DropZone />
      <ReplaceDialog />
      <TokenDialog />
    </>
  );
}
