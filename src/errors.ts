/** Bad input, or a job that is refused. The message names the place and the cure. */
export class InputError extends Error {
  override name = "InputError";
}

/** Runs `step`, and puts `place` in front of any complaint about the input. */
export function at<T>(place: string | undefined, step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (place && error instanceof InputError) throw new InputError(`${place}: ${error.message}`);
    throw error;
  }
}
