/** Bad input, or a job that is refused. The message names the place and the cure. */
export class InputError extends Error {
  override name = "InputError";
}

/** A folder of results lacks pieces that this call is not to compute. */
export class Incomplete extends InputError {
  constructor(
    message: string,
    readonly missingShards: number[],
  ) {
    super(message);
  }
}

/** Runs `step`, and puts `place` in front of any complaint about the input. */
export function at<T>(place: string | undefined, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw placed(place, error);
  }
}

export const placed = (place: string | undefined, error: unknown): unknown =>
  place && error instanceof InputError && !(error instanceof Incomplete)
    ? new InputError(`${place}: ${error.message}`)
    : error;
