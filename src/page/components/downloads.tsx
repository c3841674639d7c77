import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { type Download, downloads, save } from "../state/downloads.ts";
import { Icon } from "./icon.tsx";

export function Downloads() {
  const menu = useRef<HTMLDivElement>(null);
  const failure = useSignal("");
  function forgetFailure(): void {
    failure.value = "";
  }
  async function choose(download: Download): Promise<void> {
    try {
      await save(download);
      menu.current?.hidePopover();
    } catch (thrown) {
      failure.value = (thrown as Error).message;
    }
  }
  const groups = Object.entries(downloads.value).filter(([, offered]) => offered.length > 0);
  return (
    <>
      <button type="button" class="download" popovertarget="downloads">
        Download <Icon name="down" />
      </button>
      <div ref={menu} id="downloads" class="menu" popover="auto" onToggle={forgetFailure}>
        {groups.map(([heading, offered]) => (
          <fieldset key={heading}>
            <legend>{heading}</legend>
            {offered.map((download) => (
              <button key={download.title} type="button" onClick={() => choose(download)}>
                {download.title}
              </button>
            ))}
          </fieldset>
        ))}
        <p class="error" role="alert">
          {failure.value}
        </p>
      </div>
    </>
  );
}
