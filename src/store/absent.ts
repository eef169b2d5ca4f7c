import { InputError } from "../errors.ts";

throw new InputError("a browser has no folders or paths: leave out `out`, and give `models` as a list");
