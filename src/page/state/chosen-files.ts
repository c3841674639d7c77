/** The files of one model. */
export interface ChosenModel {
  /** What the page calls them. */
  name: string;
  files: File[];
}

const isSysml = ({ name }: { name: string }): boolean => /\.sysml(\.gz)?$/i.test(name);

/** All SysML files are one model, and any other file is one by itself. */
export function modelsIn(files: readonly File[]): ChosenModel[] {
  const sysml = files.filter(isSysml);
  const alone = sysml.length > 1 ? files.filter((file) => !isSysml(file)) : files;
  const together = sysml.length > 1 ? [{ name: `${sysml.length} SysML files`, files: sysml }] : [];
  return [...together, ...alone.map((file) => ({ name: file.name, files: [file] }))];
}

/** The dropped files, and the SysML files within the dropped folders, which are named by their paths. */
export async function droppedFiles({ files, items }: DataTransfer): Promise<File[]> {
  // A browser empties the transfer as soon as the event is over.
  const entries = [...items].filter(({ kind }) => kind === "file").map((item) => item.webkitGetAsEntry());
  const found = [...files].map(async (file, index) => {
    const entry = entries[index];
    const within = entry?.isDirectory ? await sysmlIn(entry) : [];
    return within.length > 0 ? within : [file];
  });
  return (await Promise.all(found)).flat();
}

async function sysmlIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    if (!isSysml(entry)) return [];
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  // Each call gives some of the entries, and the last gives none.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return files;
    const own = some.filter(({ name }) => !/^(\..*|node_modules|site-packages)$/.test(name));
    files.push(...(await Promise.all(own.map(sysmlIn))).flat());
  }
}
