export { plotSweep } from "./sweep.ts";
