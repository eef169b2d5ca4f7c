import { InputError, checkFileSize } from "alphafield";

/** A complaint about a file names it, as the command's does. */
export async function about<Result>(file: File | undefined, step: () => Promise<Result>): Promise<Result> {
  try {
    return await step();
  } catch (error) {
    throw file && error instanceof InputError ? new InputError(`${file.name}: ${error.message}`) : error;
  }
}

export async function bytesOf(file: File): Promise<Uint8Array> {
  checkFileSize(file.size);
  const content = await file.arrayBuffer().catch(() => {
    throw new InputError("it cannot be read: it is a folder, or has changed since it was opened");
  });
  return new Uint8Array(content);
}

/** A large result goes from thread to thread in this form, which is never copied. */
export const asBlob = (value: unknown): Blob => new Blob([JSON.stringify(value)]);
