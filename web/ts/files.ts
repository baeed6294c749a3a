// Opening, dropping and saving files.

type Receiver = (files: Uint8Array[] | string) => void;

const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });

/** `receive` gets the UTF-8 bytes of the files that the user opens or drops, or why it does not. */
export function acceptFiles(limit: number, receive: Receiver): void {
  const open = (files: FileList | null) => {
    readAll([...(files ?? [])], limit).then(receive, (error: unknown) => {
      receive(error instanceof Error ? error.message : String(error));
    });
  };
  picker.addEventListener("change", () => {
    open(picker.files);
    picker.value = "";
  });
  // Ahead of the editors, which would insert the file at the pointer.
  for (const type of ["dragover", "drop"] as const) {
    const take = (event: DragEvent) => {
      if (event.dataTransfer?.types.includes("Files") !== true) return;
      event.preventDefault();
      event.stopPropagation();
      if (type === "drop") open(event.dataTransfer.files);
    };
    addEventListener(type, take, { capture: true });
  }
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

async function readAll(files: File[], limit: number): Promise<Uint8Array[]> {
  if (files.length > 2) throw new Error("open one file, or two to compare");
  const large = files.find((file) => file.size > limit);
  if (large) throw new Error(`${large.name} is larger than ${String(limit >> 20)} MB`);
  return Promise.all(files.map(async (file) => asUtf8(new Uint8Array(await file.arrayBuffer()))));
}

/** PowerShell's `>` writes UTF-16. Anything else stays bytes, since IR need not be UTF-8. */
function asUtf8(bytes: Uint8Array): Uint8Array {
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  return encoding ? new TextEncoder().encode(new TextDecoder(encoding).decode(bytes)) : bytes;
}
