// Opening, dropping and saving files.

interface Door {
  /** How many of a text's first bytes tell whether it is a log. */
  headLength: number;
  isLog: (head: Uint8Array) => boolean;
  /** Gets the files, or why there are none. */
  receive: (files: File[] | string) => void;
}

const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
let openDoor: Door | undefined;

/** `receive` gets what the user opens or drops, and any log that they paste. */
export function acceptFiles(
  headLength: number,
  isLog: Door["isLog"],
  receive: Door["receive"],
): void {
  openDoor = { headLength, isLog, receive };
  const open = async (given: File[] | Promise<File[]>) => {
    try {
      receive(await given);
    } catch (error) {
      receive(error instanceof Error ? error.message : String(error));
    }
  };
  picker.addEventListener("change", () => {
    if (picker.files?.length) void open([...picker.files]);
    picker.value = "";
  });
  // Ahead of the editors, which would insert the file at the pointer.
  for (const type of ["dragover", "drop"] as const) {
    const take = (event: DragEvent) => {
      if (event.dataTransfer?.types.includes("Files") !== true) return;
      event.preventDefault();
      event.stopPropagation();
      if (type === "drop") void open(droppedFiles(event.dataTransfer));
    };
    addEventListener(type, take, { capture: true });
  }
}

/** Whether the text is a log, which is then imported and does not go into the editor. */
export function takePastedLog(text: string): boolean {
  if (!openDoor?.isLog(new TextEncoder().encode(text.slice(0, openDoor.headLength)))) return false;
  openDoor.receive([new File([text], "the pasted log")]);
  return true;
}

export function pickFiles(): void {
  picker.click();
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}

/** A folder stands for the files that are directly in it. */
async function droppedFiles({ items, files }: DataTransfer): Promise<File[]> {
  const folder = items.length === 1 ? items[0]?.webkitGetAsEntry() : undefined;
  if (!folder?.isDirectory) return [...files];
  const reader = (folder as FileSystemDirectoryEntry).createReader();
  const entries: FileSystemEntry[] = [];
  // A browser gives them a hundred at a time.
  for (let count = -1; count < entries.length;) {
    count = entries.length;
    entries.push(...(await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader))));
  }
  const modules = entries.filter((it) => it.isFile && /\.(ll|bc)$/.test(it.name));
  if (modules.length === 0) throw new Error(`${folder.name} has no .ll file`);
  const read = (entry: FileSystemFileEntry) => new Promise<File>(entry.file.bind(entry));
  return Promise.all((modules as FileSystemFileEntry[]).map(read));
}
