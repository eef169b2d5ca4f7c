// All that needs a file system. "#store" resolves to this in Node, and to absent.ts in a browser.

export { Folder } from "./folder.ts";
export { checkPurpose, readManifest } from "./manifest.ts";
export { readWith } from "./read.ts";
export { digest } from "./record.ts";
